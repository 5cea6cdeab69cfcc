import { groupBy } from '../core/grouping.js'

/** Tells what became of a file's lines, in linear time, by the lines that each side has exactly once. */
export class LineMap {
  readonly #base: readonly string[]
  readonly #inBase: ReadonlyMap<string, readonly number[]>
  readonly #inHead: ReadonlyMap<string, readonly number[]>
  readonly #head: readonly string[]

  constructor(base: string, head: string) {
    this.#base = linesOf(base)
    this.#head = linesOf(head)
    this.#inBase = indexesByText(this.#base)
    this.#inHead = indexesByText(this.#head)
  }

  /** Whether the head has fewer lines like this one of the base. */
  isDeleted(line: number): boolean {
    const text = this.#base[line - 1] ?? ''
    return (this.#inHead.get(text)?.length ?? 0) < (this.#inBase.get(text)?.length ?? 0)
  }

  /** The head's line for one of the base: the same line, or the one that took its place. */
  atHead(line: number): number {
    for (let from = Math.min(line, this.#base.length) - 1; from >= 0; from--) {
      const text = this.#base[from] ?? ''
      const [to, ...others] = this.#inHead.get(text)?.slice(0, 2) ?? []
      if (text !== '' && to !== undefined && others.length === 0 && this.#inBase.get(text)?.length === 1) {
        return this.#follow(from, to, line)
      }
    }
    return this.#follow(0, 0, line)
  }

  #follow(from: number, to: number, line: number): number {
    let step = 0
    while (from + step < line - 1 && this.#base[from + step] === this.#head[to + step]) step++
    return Math.max(1, Math.min(to + step + 1, this.#head.length))
  }
}

function linesOf(text: string): string[] {
  return text
    .trimEnd()
    .split(/\r\n?|\n/)
    .map((line) => line.trim())
}

function indexesByText(lines: readonly string[]): Map<string, number[]> {
  return groupBy(lines.keys(), (at) => lines[at] ?? '')
}
