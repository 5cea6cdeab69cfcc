import { posix } from 'node:path'
import { globMatcher } from '../../../core/glob.js'
import { code } from '../../../core/text.js'
import { type Located, textOf } from '../../formats/schema/located.js'
import { isOpenApi, mentionsOpenApi } from '../../formats/schema/openapi.js'
import { References } from '../../formats/schema/references.js'
import { parseYaml, type YamlNode } from '../../formats/yaml.js'
import type { Change } from '../../rule.js'
import type { FileRequest } from '../../source.js'
import { type Candidate, isUnreadable, isWanted, peekAll } from './candidates.js'

/** One side of a document, with the files that it refers to. */
export interface Loaded {
  readonly root: Located
  readonly references: References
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
const FRAGMENT =
  /\b(properties|responses|schema|allOf|oneOf|anyOf|enum|ref)["']?\s*:|\btype["']?\s*:\s*["']?(object|array|string|integer|number|boolean)\b/
const MANIFEST = /^(apiVersion|jobs):/m

/** The documents that a change edits, directly or through a file that they refer to, and the files that went unread. */
export async function changedDocuments(change: Change): Promise<{ documents: Document[]; unread: Candidate[] }> {
  const candidates = await peekAll(change)
  const files = new Files(change)
  const documents: Document[] = []
  const unread: Candidate[] = []
  const others: Candidate[] = []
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
  for (const document of await documentsAbove(change, files, fragments)) documents.push(document)
  for (const document of documents) await listBroken(change, files, document)
  return { documents, unread: [...unread, ...others.filter(({ head }) => isUnreadable(head))] }
}

function isFragment({ base }: Candidate): boolean {
  return typeof base === 'string' && FRAGMENT.test(base) && !MANIFEST.test(base)
}

/** A fragment does not say which document uses it, so look for one by its usual names in the directories above. */
async function documentsAbove(change: Change, files: Files, fragments: readonly Candidate[]): Promise<Document[]> {
  const changed = new Set(change.files.flatMap(({ path, previousPath }) => [path, previousPath ?? path]))
  const isIgnored = globMatcher(change.settings.ignore ?? [])
  const directories = new Set<string>()
  for (const { file } of fragments) {
    let directory = file.previousPath ?? file.path
    do directory = posix.dirname(directory)
    while (directories.size < directories.add(directory).size)
  }
  const paths = [...directories].flatMap((directory) => ROOT_NAMES.map((name) => posix.join(directory, name)))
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

function pathsOf({ base, head }: Document): string[] {
  return [base, head].flatMap((side) => [...(side?.references.files.keys() ?? [])])
}

async function listBroken(change: Change, files: Files, document: Document): Promise<void> {
  for (const side of ['head', 'base'] as const) {
    const references = document[side]?.references
    if (!references?.broken) continue
    // A file that is there and cannot be read is the better thing to name.
    const faulty = [...references.files.keys()].map((path) => ({ side, path })).find((file) => files.isFaulty(file))
    if (faulty) await change.read(faulty, (text) => parseYaml(text))
    const { path, line } = references.broken
    const subject = side === 'head' ? 'Its reference' : 'Before the change, its reference'
    change.skip(path, `${subject} ${code(textOf(references.broken) ?? '')} at line ${line} could not be resolved.`)
    return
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
    return { root, references: await References.of(root, (other) => this.parse({ side, path: other })) }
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
