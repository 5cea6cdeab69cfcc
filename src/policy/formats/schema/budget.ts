import { FormatError } from '../format-error.js'
import type { YamlNode } from '../yaml.js'

/** A step is about one node looked at. */
export const MAX_STEPS = 2_000_000
const CHARACTERS_A_STEP = 16
const PROSE = new Set(['description', 'title', 'example'])

/** Bounds the work on one document, where references and aliases can make a small text stand for a vast schema. */
export class Budget {
  #spent = 0

  spend(steps: number): void {
    this.#spent += steps
    if (this.#spent > MAX_STEPS) throw new FormatError(`comparing it is past the limit of ${MAX_STEPS} steps`, 1)
  }

  /** Pays for handling a text, and returns it. */
  read(text: string): string {
    this.spend(1 + text.length / CHARACTERS_A_STEP)
    return text
  }

  /** A value as text that is the same however it is quoted, and whatever the order of its keys. */
  canonical(node: YamlNode, omitsProse = false): string {
    if (node.kind === 'list')
      return this.read(`[${node.items.map((item) => this.canonical(item, omitsProse)).join(', ')}]`)
    if (node.kind === 'map') {
      const entries = [...node.entries]
        .filter(([key, { value }]) => !(omitsProse && value.kind === 'scalar' && PROSE.has(key)))
        .map(([key, { value }]) => `${key}: ${this.canonical(value, omitsProse)}`)
      return this.read(`{${entries.sort().join(', ')}}`)
    }
    const text = this.read(node.text) || '""'
    if (node.isPlain && /^-?\d+\.0+$/.test(text)) return String(Number(text))
    return node.isPlain && /^(true|false)$/i.test(text) ? text.toLowerCase() : text
  }
}
