import { posix } from 'node:path'
import { globMatcher } from '../../../core/glob.js'
import type { FileRequest } from '../../../core/source.js'
import type { Located } from '../../formats/schema/located.js'
import { isOpenApi, mentionsOpenApi } from '../../formats/schema/openapi.js'
import { fileOf, MAX_FILES, MAX_ROUNDS, References } from '../../formats/schema/references.js'
import { parseYaml, scalarAt, type YamlNode } from '../../formats/yaml.js'
import type { Change } from '../../rule.js'
import { possibleCopies, unlessMalformed } from '../copies.js'
import { mayBeFragment } from '../glances.js'
import { isUnreadable, isWanted, peekAll, SCHEMA_FILE, type SchemaFile } from './schema-files.js'

/** One side of a document, with the files that it refers to. */
export interface Loaded {
  readonly root: Located
  readonly references: References
  /** The references that lead nowhere, less those into a file that went unread. */
  readonly dangling: readonly Located[]
}

export interface Document {
  readonly path: string
  readonly base: Loaded | undefined
  readonly head: Loaded | undefined
}

const API_PATH = /(openapi|swagger)[^/]*$|(^|\/)((openapi|swagger)[^/]*\/|(apis?|specs?)[/.])/i
const ROOT_NAMES = ['openapi', 'swagger', 'api'].flatMap((stem) =>
  ['yaml', 'yml', 'json'].map((end) => `${stem}.${end}`),
)
const MAX_OTHER_ROOTS = 50

/** The documents that a change edits, directly or through a file that they refer to, and the files that went unread. */
export async function changedDocuments(change: Change): Promise<{ documents: Document[]; unread: SchemaFile[] }> {
  const candidates = await peekAll(change)
  const files = new Files(change)
  const documents: Document[] = []
  const unread: SchemaFile[] = []
  const others: SchemaFile[] = []
  const judging = candidates.map(async (candidate): Promise<Document | undefined> => {
    const { file } = candidate
    if (!isWanted(candidate, mentionsOpenApi, API_PATH)) return void others.push(candidate)
    const [versions] = await change.versions([file], (text) => parseYaml(text)[0])
    if (!versions) return void unread.push(candidate)
    const [base, head] = await Promise.all([
      files.load({ side: 'base', path: file.previousPath ?? file.path }, versions.base),
      files.load({ side: 'head', path: file.path }, versions.head),
    ])
    return { path: file.path, base, head }
  })
  for (const document of await Promise.all(judging)) if (document) documents.push(document)

  const reached = new Set(documents.flatMap(pathsOf))
  const fragments = others.filter((other) => !reached.has(other.file.path) && isFragment(other))
  for (const document of await documentsUsing(change, files, fragments)) documents.push(document)
  for (const document of documents) await listUnread(change, files, document)
  return { documents, unread: [...unread, ...others.filter(({ head }) => isUnreadable(head))] }
}

function isFragment({ base }: SchemaFile): boolean {
  return typeof base === 'string' && mayBeFragment(base)
}

/** A fragment does not say which document uses it. Usual names in the directories above cost least, so they come first. */
async function documentsUsing(change: Change, files: Files, fragments: readonly SchemaFile[]): Promise<Document[]> {
  const directories = new Set<string>()
  for (const { file } of fragments) {
    let directory = file.previousPath ?? file.path
    do directory = posix.dirname(directory)
    while (directories.size < directories.add(directory).size)
  }
  const usual = new Set([...directories].flatMap((directory) => ROOT_NAMES.map((name) => posix.join(directory, name))))
  const documents = await documentsAmong(change, files, [...usual])
  const reached = new Set(documents.flatMap(pathsOf))
  if (fragments.every(({ file }) => reached.has(file.previousPath ?? file.path))) return documents

  const others = (await change.untouchedPaths())
    .filter((path) => SCHEMA_FILE.test(path) && !usual.has(path) && !reached.has(path))
    .map((path) => ({ path, rank: 2 * Number(directories.has(posix.dirname(path))) + Number(API_PATH.test(path)) }))
    .filter(({ rank }) => rank > 0)
    // A document lies above its fragments, of which there may be many.
    .sort((a, b) => b.rank - a.rank || a.path.split('/').length - b.path.split('/').length)
  const paths = others.slice(0, MAX_OTHER_ROOTS).map(({ path }) => path)
  return [...documents, ...(await documentsAmong(change, files, paths))]
}

/** Those of the files that are documents, and that refer to a changed file. */
async function documentsAmong(change: Change, files: Files, paths: readonly string[]): Promise<Document[]> {
  const changed = new Set(change.files.flatMap(({ path, previousPath }) => [path, previousPath ?? path]))
  const isIgnored = globMatcher(change.settings.ignore ?? [])
  const loading = paths
    .filter((path) => !changed.has(path) && !isIgnored(path))
    .map(async (path): Promise<Document[]> => {
      const text = await change.peek({ side: 'head', path })
      if (typeof text !== 'string' || !mentionsOpenApi(text)) return []
      const node = await files.parse({ side: 'head', path })
      const [base, head] = await Promise.all([
        files.load({ side: 'base', path }, node),
        files.load({ side: 'head', path }, node),
      ])
      return pathsOf({ path, base, head }).some((used) => changed.has(used)) ? [{ path, base, head }] : []
    })
  return (await Promise.all(loading)).flat()
}

export function pathsOf({ base, head }: Document): string[] {
  return [base, head].flatMap((side) => [...(side?.references.files.keys() ?? [])])
}

/** A reference that leads nowhere hides only what it stands for. A file that is there and goes unread is skipped. */
async function listUnread(change: Change, files: Files, document: Document): Promise<void> {
  for (const side of ['head', 'base'] as const) {
    const references = document[side]?.references
    const faulty = [...(references?.files.keys() ?? [])].filter((path) => files.isFaulty({ side, path }))
    for (const path of faulty) await change.read({ side, path }, (text) => parseYaml(text))
    if (references?.isPastLimit) {
      change.skip(document.path, `It refers to over ${MAX_FILES} files, or to files over ${MAX_ROUNDS} deep.`)
    }
  }
}

/** The untouched documents with one of these titles. Stop asking once the copy is found. */
export async function* untouchedDocuments(
  change: Change,
  deleted: readonly string[],
  titles: ReadonlySet<string>,
): AsyncGenerator<Loaded> {
  const files = new Files(change)
  for await (const { path, text } of possibleCopies(change, { deleted, format: SCHEMA_FILE, likely: API_PATH })) {
    const node = mentionsOpenApi(text) ? unlessMalformed(() => parseYaml(text)[0]) : undefined
    if (!node || !titles.has(scalarAt(node, 'info', 'title')?.text ?? '')) continue
    const loaded = await files.load({ side: 'head', path }, node)
    if (loaded) yield loaded
  }
}

/** Parses each file that documents refer to once, and reports nothing: it may yet prove not to be needed. */
class Files {
  readonly #parsed = new Map<string, Promise<YamlNode | undefined>>()
  readonly #faulty = new Set<string>()

  constructor(private readonly change: Change) {}

  async load({ side, path }: FileRequest, node: YamlNode | undefined): Promise<Loaded | undefined> {
    if (!node || !isOpenApi(node)) return undefined
    const root = { node, path, line: node.line, name: '' }
    const references = await References.of(root, (other) => this.parse({ side, path: other }))
    const broken = references.isPastLimit ? [] : [...references.broken.values()]
    const dangling = broken.filter((reference) => !this.isFaulty({ side, path: fileOf(reference) ?? '' }))
    return { root, references, dangling }
  }

  parse(request: FileRequest): Promise<YamlNode | undefined> {
    const key = `${request.side}:${request.path}`
    const parsed =
      this.#parsed.get(key) ??
      this.change.peek(request).then((content) => {
        try {
          if (typeof content === 'string') return parseYaml(content)[0]
        } catch {
          // Reading it again through `change.read` lists it with the reason.
        }
        if (content !== null) this.#faulty.add(key)
        return undefined
      })
    this.#parsed.set(key, parsed)
    return parsed
  }

  isFaulty({ side, path }: FileRequest): boolean {
    return this.#faulty.has(`${side}:${path}`)
  }
}
