const KEPT = 100

/** Keeps only the last values made. The comparison needs a type's members briefly, and a library has a great many. */
export class Recent {
  readonly #values = new Map<() => unknown, unknown>()

  /** `make` must give the same answer whenever it runs. */
  keep<Value>(make: () => Value): () => Value {
    return () => {
      if (!this.#values.has(make)) {
        const value = make()
        if (this.#values.size >= KEPT) this.#values.clear()
        this.#values.set(make, value)
      }
      return this.#values.get(make) as Value
    }
  }
}
