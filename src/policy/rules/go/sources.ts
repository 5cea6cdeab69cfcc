import { groupBy } from '../../../core/grouping.js'
import type { ChangedFile } from '../../../core/source.js'
import { Declarations } from '../../formats/go/declarations.js'
import { type Decoder, decodersOf } from '../../formats/go/decoders.js'
import { flagsOf, type GoFlags } from '../../formats/go/flags.js'
import { type GoGate, gatesOf } from '../../formats/go/gates.js'
import { type GoMetrics, metricsOf } from '../../formats/go/metrics.js'
import { type GoStruct, structsOf } from '../../formats/go/structs.js'
import { GoSyntax } from '../../formats/go/syntax.js'
import { GoValues, type Value } from '../../formats/go/values.js'
import type { Change, Versions } from '../../rule.js'

/** All that the rules ask of a Go file. Its tree, which is far larger, is not kept. */
export interface GoFile {
  readonly flags: GoFlags
  readonly gates: readonly GoGate[]
  readonly metrics: GoMetrics
  readonly constants: ReadonlyMap<string, Value>
  readonly structs: readonly GoStruct[]
  readonly decoders: ReadonlyMap<string, readonly Decoder[]>
  readonly imports: ReadonlyMap<string, string>
}

/** One changed file, with the path that it had at the base. */
export type GoVersions<Parsed = GoFile> = Versions<Parsed> & { readonly basePath: string }

/** A top-level name, and the directories that its package may be in, likeliest first. */
export interface GoName {
  readonly name: string
  readonly directories: readonly string[]
}

const MAX_UNTOUCHED = 200
const GENERATED = /^[ \t/*]*Code generated\b/m
const NEVER_BUILT = /^\/\/(go:build| \+build) (ignore|mage|tools)\b/m

const shared = new WeakMap<Change['allFiles'], Promise<GoSources>>()

/** A change's Go files. The rules share one of these, so that no file is parsed twice. */
export class GoSources {
  readonly #parsed = new Map<string, GoFile | Error>()
  readonly #files: ReadonlyMap<string, ChangedFile>

  private constructor(
    private readonly change: Change,
    /** The files that could be read. */
    readonly texts: readonly GoVersions<string>[],
  ) {
    this.#files = new Map(change.files.map((file) => [file.path, file]))
  }

  static of(change: Change): Promise<GoSources> {
    const sources = shared.get(change.allFiles) ?? GoSources.#read(change)
    shared.set(change.allFiles, sources)
    return sources
  }

  static async #read(change: Change): Promise<GoSources> {
    // A change that only adds files can remove nothing.
    const files = change.files.some(({ status }) => status !== 'added') ? change.files : []
    const previous = new Map(files.map(({ path, previousPath }) => [path, previousPath]))
    const texts = (await change.versions(files, (text) => text)).map((file) => ({
      ...file,
      basePath: previous.get(file.path) ?? file.path,
    }))
    return new GoSources(change, texts)
  }

  /**
   * Parses the files of which either side passes `canMatter`. `isComplete` is false if one that the head has was skipped,
   * since whatever seems gone may be in there.
   */
  async parse(canMatter: (text: string) => boolean): Promise<{ files: GoVersions[]; isComplete: boolean }> {
    const wanted = this.texts.filter(
      // What moves into a file that newly becomes generated is still there, so the base decides.
      ({ base, head }) => isShipped(base ?? head ?? '') && [base, head].some((text) => text && canMatter(text)),
    )
    const listed = wanted.flatMap(({ path }) => this.#files.get(path) ?? [])
    const files = (await this.change.versions(listed, (text) => this.#parse(text))).map((file) => ({
      ...file,
      basePath: this.#files.get(file.path)?.previousPath ?? file.path,
    }))
    return { files, isComplete: !lacksAHead(this.change.files, this.texts) && !lacksAHead(listed, files) }
  }

  /**
   * The untouched files of these names' packages in which `namesIn` finds one of them, each the same on both sides.
   * One that does not parse is left out.
   */
  async untouched(wanted: readonly GoName[], namesIn: (text: string) => readonly string[]): Promise<GoVersions[]> {
    if (wanted.length === 0) return []
    const sources = (await this.change.untouchedPaths()).filter((path) => path.endsWith('.go'))
    const packages = groupBy(sources, packageOf)
    const homes = groupBy(wanted, ({ directories }) => directories.find((each) => packages.has(each)) ?? '/')
    const paths = [...homes.keys()].flatMap((directory) => packages.get(directory) ?? []).slice(0, MAX_UNTOUCHED)
    const reading = paths.map(async (path): Promise<GoVersions[]> => {
      const text = await this.change.peek({ side: 'head', path })
      if (typeof text !== 'string') return []
      const names = new Set(homes.get(packageOf(path))?.map(({ name }) => name))
      const parsed = namesIn(text).some((name) => names.has(name)) && this.#attempt(text)
      return !parsed || parsed instanceof Error ? [] : [{ path, basePath: path, base: parsed, head: parsed }]
    })
    return (await Promise.all(reading)).flat()
  }

  #attempt(text: string): GoFile | Error {
    const parsed = this.#parsed.get(text) ?? attempt(text)
    this.#parsed.set(text, parsed)
    return parsed
  }

  #parse(text: string): GoFile {
    const parsed = this.#attempt(text)
    if (parsed instanceof Error) throw parsed
    return parsed
  }
}

function attempt(text: string): GoFile | Error {
  try {
    const go = new GoSyntax(text)
    const declarations = new Declarations(go)
    const values = new GoValues(go, declarations)
    return {
      flags: flagsOf(go, declarations, values),
      gates: gatesOf(go, values),
      metrics: metricsOf(go, declarations, values),
      constants: values.constants(),
      structs: structsOf(go),
      decoders: decodersOf(go),
      imports: go.imports,
    }
  } catch (error) {
    if (error instanceof Error) return error
    throw error
  }
}

function isShipped(text: string): boolean {
  const header = text.slice(0, Math.max(0, text.search(/^package\s/m)))
  return !GENERATED.test(header) && !NEVER_BUILT.test(header)
}

function lacksAHead(asked: readonly ChangedFile[], got: readonly { readonly path: string }[]): boolean {
  const paths = new Set(got.map(({ path }) => path))
  return asked.some(({ path, status }) => status !== 'removed' && !paths.has(path))
}

/** The directory of a file's package. */
export function packageOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')))
}

/** The directories that an import path may mean, longest first. How much of it names the module is in go.mod. */
export function importedDirectories(importPath: string): string[] {
  const names = importPath.split('/').slice(-12)
  return names.map((_, index) => names.slice(index).join('/'))
}
