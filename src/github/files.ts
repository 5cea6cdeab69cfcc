import { z } from 'zod'
import type { Repo } from '../core/item.js'
import type { FileOrLink } from '../core/links.js'
import { type FileContent, IS_LINK, MAX_FILE_BYTES, TOO_LARGE } from '../policy/source.js'
import type { Connection } from './connection.js'
import { BLOB_FIELDS, blob } from './shapes.js'

const FILES_PER_QUERY = 50
/** Anyone can open a pull request, and a server holds all of its files at once. */
const MOST_BYTES = 64 * 1024 * 1024
const PAST_ALLOWANCE: FileContent = { unreadable: "the change's files are over the limit of 64 MB in all" }

export interface FileAt {
  readonly commit: string
  readonly path: string
}

const LINK_MODE = 0o120000

const entry = z.object({ mode: z.number(), oid: z.string(), object: blob.nullable() }).nullable()
const answer = z.object({ repository: z.record(z.string(), z.object({ file: entry })) })

/** Reads one change's files in batches, within one allowance of memory. */
export class FileFetcher {
  #bytesLeft = MOST_BYTES

  constructor(
    private readonly connection: Connection,
    private readonly repo: Repo,
    private readonly filesPerQuery = FILES_PER_QUERY,
  ) {}

  /** Answers in the order asked. */
  async read(files: readonly FileAt[]): Promise<FileOrLink[]> {
    const contents: FileOrLink[] = []
    for (let start = 0; start < files.length; start += this.filesPerQuery) {
      const batch = files.slice(start, start + this.filesPerQuery)
      contents.push(...(this.#bytesLeft > 0 ? await this.#readBatch(batch) : batch.map(() => PAST_ALLOWANCE)))
    }
    return contents
  }

  async #readBatch(batch: readonly FileAt[]): Promise<FileOrLink[]> {
    // Paths travel as variables, so that no file name can alter the query.
    const aliases = batch.map((_, index) => `f${index}`)
    const variables = Object.fromEntries(
      batch.flatMap(({ commit, path }, index): [string, string][] => [
        [`f${index}At`, commit],
        [`f${index}`, path],
      ]),
    )
    const { repository } = await this.connection.query(queryFor(aliases), { ...variables, ...this.repo }, answer)
    const contents: FileOrLink[] = []
    for (const alias of aliases) contents.push(await this.#contentOf(repository[alias]?.file ?? null))
    return contents
  }

  async #contentOf(found: z.output<typeof entry>): Promise<FileOrLink> {
    const file = found?.object
    if (!found || file?.byteSize === undefined) return null
    if (found.mode === LINK_MODE) return { unreadable: IS_LINK, target: file.text ?? undefined }
    if (file.byteSize > MAX_FILE_BYTES) return { unreadable: TOO_LARGE }
    if (typeof file.text !== 'string') return { unreadable: 'it is not UTF-8 text' }
    this.#bytesLeft -= file.byteSize
    if (this.#bytesLeft < 0) return PAST_ALLOWANCE
    if (!file.isTruncated) return file.text
    // GraphQL cuts a long file short, and its tail would look deleted.
    const { content } = await this.connection.read(
      'GET /repos/{owner}/{repo}/git/blobs/{sha}',
      { sha: found.oid },
      z.object({ content: z.string() }),
    )
    return Buffer.from(content, 'base64').toString()
  }
}

function queryFor(aliases: readonly string[]): string {
  return `query Files($owner: String!, $name: String!, ${aliases.map((alias) => `$${alias}At: GitObjectID!, $${alias}: String!`).join(', ')}) {
    repository(owner: $owner, name: $name) {
      ${aliases.map((alias) => `${alias}: object(oid: $${alias}At) { ... on Commit { file(path: $${alias}) { mode oid object { ${BLOB_FIELDS} } } } }`).join('\n')}
    }
  }`
}
