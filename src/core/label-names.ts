/** Labels go by their standard names here; the executor writes the repository's own. */
export interface LabelsEffect {
  readonly kind: 'labels'
  readonly add: readonly string[]
  readonly remove: readonly string[]
  /** Prefixes, such as `priority/`, under which only the labels in `add` may remain. */
  readonly only?: readonly string[]
}

/**
 * The one place where `labels.names` applies. A label's key is its standard name in lower case: features
 * compare keys, and only the executor and messages use the repository's spelling.
 */
export class LabelNames {
  readonly #keys = new Map<string, string>()
  readonly #spellings = new Map<string, readonly string[]>()

  constructor(names: Readonly<Record<string, readonly string[]>> = {}) {
    for (const [standard, own] of Object.entries(names)) {
      this.#spellings.set(standard.toLowerCase(), own)
      for (const name of own) this.#keys.set(name.toLowerCase(), standard.toLowerCase())
    }
  }

  key(label: string): string {
    const name = label.toLowerCase()
    return this.#keys.get(name) ?? name
  }

  has(labels: readonly string[], ...wanted: string[]): boolean {
    return wanted.some((name) => labels.some((label) => this.key(label) === this.key(name)))
  }

  /** Whether the label is one of a family such as `priority/`. */
  isUnder(label: string, prefix: string): boolean {
    return this.key(label).startsWith(prefix.toLowerCase())
  }

  isRemovedBy({ add, remove, only = [] }: LabelsEffect, label: string): boolean {
    return !this.has(add, label) && (this.has(remove, label) || only.some((prefix) => this.isUnder(label, prefix)))
  }

  /** The name to write. */
  spelling(label: string): string {
    return this.#spellings.get(this.key(label))?.[0] ?? label
  }

  /** Every name under which an item may carry it. */
  allSpellings(label: string): string[] {
    return [...new Set([label, this.key(label), ...(this.#spellings.get(this.key(label)) ?? [])])]
  }

  /** Whether the repository calls it something else, so that an item may carry it under several names. */
  isRenamed(label: string): boolean {
    return this.#spellings.has(this.key(label))
  }
}
