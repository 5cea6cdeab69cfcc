import { z } from 'zod'
import type { Repo } from '../../core/item.js'
import type { FileOrLink } from '../../core/links.js'
import type { FileAt } from '../../core/repository.js'
import { IS_LINK, MAX_FILE_BYTES, TOO_LARGE } from '../../core/source.js'
import { PAST_ALLOWANCE } from '../../policy/limits.js'
import { type Connection, isTooLong } from '../client/connection.js'
import { BLOB_FIELDS, blob } from '../client/shapes.js'

const FILES_PER_QUERY = 50
/** Anyone can open a pull request, and a server holds all of its files at once. */
const MAX_BYTES = 64 * 1024 * 1024
/** An answer is parsed in one go, and the server answers no webhook meanwhile. */
const MAX_ANSWER_BYTES = 4 * 1024 * 1024
/** Files are grouped well short of that, since JSON's escapes add to a text. */
const MAX_GROUP_BYTES = MAX_ANSWER_BYTES / 2
/** GraphQL cuts a text short near here, and its tail would look deleted. */
const MAX_TEXT_BYTES = 500_000
const SIZE_FIELDS = '... on Blob { byteSize isBinary }'
const NOT_TEXT = { unreadable: 'it is not UTF-8 text' }

export interface ReadOptions {
  /** Told the size of a batch of files, before any large part of it is loaded. It throws to refuse them. */
  readonly beforeLoading?: (bytes: number) => void
}

const LINK_MODE = 0o120000

const entry = z
  .object({ mode: z.number(), oid: z.string(), object: blob.extend({ isBinary: z.boolean().nullish() }).nullable() })
  .nullable()
const answer = z.object({ repository: z.record(z.string(), z.object({ file: entry })) })

type Entry = z.output<typeof entry>

/** A file that may be read, and whose whole text is not here yet. */
interface Unloaded extends FileAt {
  readonly index: number
  readonly oid: string
  readonly bytes: number
  readonly isLink: boolean
}

/** Reads one change's files in batches, within one allowance of memory. */
export class FileFetcher {
  #bytesLeft = MAX_BYTES
  /** The files that count against the allowance. Reading one again is free. */
  readonly #counted = new Set<string>()
  /** Once an answer has been too long, sizes are asked for before texts. */
  #isLarge = false
  #isSpent = false

  constructor(
    private readonly connection: Connection,
    private readonly repo: Repo,
    private readonly filesPerQuery = FILES_PER_QUERY,
  ) {}

  /** Answers in the order asked. */
  async read(files: readonly FileAt[], options: ReadOptions = {}): Promise<FileOrLink[]> {
    const contents: FileOrLink[] = []
    for (let start = 0; start < files.length; start += this.filesPerQuery) {
      contents.push(...(await this.#readBatch(files.slice(start, start + this.filesPerQuery), options)))
    }
    return contents
  }

  async #readBatch(batch: readonly FileAt[], { beforeLoading }: ReadOptions): Promise<FileOrLink[]> {
    if (this.#isSpent && !batch.some((file) => this.#counted.has(keyOf(file)))) {
      return batch.map(() => ({ unreadable: PAST_ALLOWANCE }))
    }
    const withTexts = this.#isLarge ? undefined : await this.#queryTexts(batch)
    this.#isLarge ||= !withTexts
    const entries = withTexts ?? (await this.#query(batch, SIZE_FIELDS))

    const unloaded: Unloaded[] = []
    let total = 0
    const contents = batch.map((file, index): FileOrLink => {
      const found = entries[index]
      const { text, byteSize: bytes, isTruncated, isBinary } = found?.object ?? {}
      if (!found || bytes === undefined) return null
      const isLink = found.mode === LINK_MODE
      if (isLink && withTexts) return { unreadable: IS_LINK, target: text ?? undefined }
      if (bytes > MAX_FILE_BYTES) return { unreadable: TOO_LARGE }
      if (withTexts ? typeof text !== 'string' : isBinary) return NOT_TEXT
      if (!this.#admit(file, bytes)) return { unreadable: PAST_ALLOWANCE }
      total += bytes
      if (typeof text === 'string' && !isTruncated) return text
      unloaded.push({ ...file, index, oid: found.oid, bytes, isLink })
      return NOT_TEXT
    })
    beforeLoading?.(total)

    for (const group of grouped(unloaded)) {
      const texts = group.length > 1 ? await this.#queryTexts(group) : undefined
      for (const [at, { index, oid, isLink }] of group.entries()) {
        const found = texts?.[at]?.object
        const text = found && !found.isTruncated ? found.text : await this.#readBlob(oid)
        contents[index] = isLink ? { unreadable: IS_LINK, target: text ?? undefined } : (text ?? NOT_TEXT)
      }
    }
    return contents
  }

  #admit(file: FileAt, bytes: number): boolean {
    const key = keyOf(file)
    if (this.#counted.has(key)) return true
    if (bytes > this.#bytesLeft) {
      this.#isSpent = true
      return false
    }
    this.#bytesLeft -= bytes
    this.#counted.add(key)
    return true
  }

  /** Undefined if the answer is too long. */
  #queryTexts(batch: readonly FileAt[]): Promise<Entry[] | undefined> {
    return this.#query(batch, BLOB_FIELDS).catch((error: unknown) => {
      if (isTooLong(error)) return undefined
      throw error
    })
  }

  async #query(batch: readonly FileAt[], fields: string): Promise<Entry[]> {
    // Paths travel as variables, so that no file name can alter the query.
    const aliases = batch.map((_, index) => `f${index}`)
    const variables = Object.fromEntries(
      batch.flatMap(({ commit, path }, index): [string, string][] => [
        [`f${index}At`, commit],
        [`f${index}`, path],
      ]),
    )
    const { repository } = await this.connection.query(
      queryFor(aliases, fields),
      { ...variables, ...this.repo },
      answer,
      { maxBytes: MAX_ANSWER_BYTES },
    )
    return aliases.map((alias) => repository[alias]?.file ?? null)
  }

  async #readBlob(sha: string): Promise<string> {
    const route = 'GET /repos/{owner}/{repo}/git/blobs/{sha}'
    const { content } = await this.connection.readLarge(route, { sha }, z.object({ content: z.string() }))
    return Buffer.from(content, 'base64').toString()
  }
}

function keyOf({ commit, path }: FileAt): string {
  return `${commit}:${path}`
}

/** As many as one answer can hold, and a large file alone. */
function grouped(files: readonly Unloaded[]): Unloaded[][] {
  const groups: Unloaded[][] = []
  let room = 0
  for (const file of files.filter(({ bytes }) => bytes <= MAX_TEXT_BYTES)) {
    if (groups.length === 0 || file.bytes > room) {
      groups.push([])
      room = MAX_GROUP_BYTES
    }
    groups.at(-1)?.push(file)
    room -= file.bytes
  }
  return [...groups, ...files.filter(({ bytes }) => bytes > MAX_TEXT_BYTES).map((file) => [file])]
}

function queryFor(aliases: readonly string[], fields: string): string {
  return `query Files($owner: String!, $name: String!, ${aliases.map((alias) => `$${alias}At: GitObjectID!, $${alias}: String!`).join(', ')}) {
    repository(owner: $owner, name: $name) {
      ${aliases.map((alias) => `${alias}: object(oid: $${alias}At) { ... on Commit { file(path: $${alias}) { mode oid object { ${fields} } } } }`).join('\n')}
    }
  }`
}
