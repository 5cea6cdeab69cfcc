import type { Crd } from '../../formats/schema/crd.js'

/** Finds a CRD's counterpart by name or, where a template decides either name, by kind. */
export class CrdPool {
  readonly #untaken: Set<Crd>
  readonly #byKey = new Map<string, Crd[]>()

  constructor(crds: readonly Crd[]) {
    this.#untaken = new Set(crds)
    for (const crd of crds.toReversed()) {
      for (const key of crd.isNameKnown ? [`name ${crd.name}`, `kind ${crd.kind}`] : [`templated ${crd.kind}`]) {
        if (!this.#byKey.get(key)?.push(crd)) this.#byKey.set(key, [crd])
      }
    }
  }

  get untaken(): Crd[] {
    return [...this.#untaken]
  }

  take({ name, kind, isNameKnown }: Crd): Crd | undefined {
    for (const key of [isNameKnown ? `name ${name}` : `kind ${kind}`, `templated ${kind}`]) {
      const waiting = this.#byKey.get(key) ?? []
      for (let crd = waiting.pop(); crd; crd = waiting.pop()) if (this.#untaken.delete(crd)) return crd
    }
    return undefined
  }
}
