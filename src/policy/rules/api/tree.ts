import type { FileRequest } from '../../../core/source.js'
import type { Change, Parser } from '../../rule.js'

const MAX_FILES = 3000
const MAX_CHARACTERS = 40 * 1024 * 1024

export type Trees = Readonly<Record<FileRequest['side'], Tree>>

/** A file that is there, but cannot be read or parsed. It may hold any name. */
export const UNREADABLE = Symbol('unreadable')

export class PackageTooLarge extends Error {
  override readonly name = 'PackageTooLarge'
}

type Reading = { readonly parsed: unknown; readonly length: number } | { readonly fault: unknown } | undefined
type Cache = Map<Parser<unknown>, Map<string, Promise<Reading>>>

/** The repository's files on one side of a change. A file that the change leaves alone is parsed once for both. */
export class Tree {
  readonly #seen = new Set<string>()
  #characters = 0

  private constructor(
    readonly side: FileRequest['side'],
    private readonly change: Change,
    private readonly cache: Cache,
  ) {}

  static of(change: Change): Trees {
    const cache: Cache = new Map()
    return { base: new Tree('base', change, cache), head: new Tree('head', change, cache) }
  }

  /** The same files, with the limits of one package. */
  forPackage(): Tree {
    return new Tree(this.side, this.change, this.cache)
  }

  /** Every file, tests and ignored ones too. The first call on either side may cost a request. */
  async paths(): Promise<ReadonlySet<string>> {
    return (await this.change.paths(this.side)) ?? new Set()
  }

  isChanged(path: string): boolean {
    return this.change.touchedPaths.has(path)
  }

  /**
   * A file that users' code depends on; undefined if there is none. If the change touches it and it is unreadable, it
   * is listed as skipped. Reads that start together cost one request for each 50. `parser` is the cache's key.
   */
  async parse<Parsed>(path: string, parser: Parser<Parsed>): Promise<Parsed | undefined | typeof UNREADABLE> {
    const parsed = await this.peek(path, parser)
    if (parsed === UNREADABLE && this.isChanged(path)) await this.#report(path, parser)
    return parsed
  }

  /** The same for a file that may turn out not to matter: nothing is reported. */
  async peek<Parsed>(path: string, parser: Parser<Parsed>): Promise<Parsed | undefined | typeof UNREADABLE> {
    const isNew = !this.#seen.has(path)
    if (this.#seen.add(path).size > MAX_FILES) throw new PackageTooLarge(`${MAX_FILES} files`)
    const reading = await this.#read(path, parser)
    if (!reading) return undefined
    if ('fault' in reading) return UNREADABLE
    if (isNew && (this.#characters += reading.length) > MAX_CHARACTERS) throw new PackageTooLarge('40 MB')
    return reading.parsed as Parsed
  }

  /** Refuses too many files before any is read. */
  async parseAll<Parsed>(
    paths: readonly string[],
    parser: Parser<Parsed>,
  ): Promise<Map<string, Parsed | typeof UNREADABLE>> {
    if (paths.length > MAX_FILES) throw new PackageTooLarge(`${MAX_FILES} files`)
    const all = await Promise.all(paths.map(async (path) => [path, await this.parse(path, parser)] as const))
    return new Map(all.flatMap(([path, parsed]) => (parsed === undefined ? [] : [[path, parsed] as const])))
  }

  /** Lists a changed file that cannot be judged for want of another. Values in the reason go through `code`. */
  skip(path: string, reason: string): void {
    this.change.skip(path, reason)
  }

  #read(path: string, parser: Parser<unknown>): Promise<Reading> {
    const side = this.isChanged(path) ? this.side : 'head'
    const readings = this.cache.get(parser) ?? new Map<string, Promise<Reading>>()
    const reading =
      readings.get(`${side}:${path}`) ??
      this.change.peek({ side, path }).then((text): Reading => {
        if (text === null) return undefined
        if (typeof text !== 'string') return { fault: text }
        try {
          return { parsed: parser(text, path), length: text.length }
        } catch (fault) {
          return { fault }
        }
      })
    this.cache.set(parser, readings.set(`${side}:${path}`, reading))
    return reading
  }

  async #report(path: string, parser: Parser<unknown>): Promise<void> {
    const reading = await this.#read(path, parser)
    const fault = reading && 'fault' in reading ? reading.fault : undefined
    // The reader words the reason, without parsing again.
    await this.change.read({ side: this.side, path }, () => {
      throw fault
    })
  }
}
