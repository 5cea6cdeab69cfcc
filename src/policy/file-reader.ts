import { messageOf } from '../core/errors.js'
import {
  type ChangedFile,
  type ChangeSource,
  type FileContent,
  type FileRequest,
  MAX_FILE_BYTES,
  TOO_LARGE,
} from '../core/source.js'
import { code } from '../core/text.js'
import { BatchedSource } from './batched-source.js'
import { FormatError } from './formats/format-error.js'
import { isCrowdedOut } from './limits.js'
import type { Skipped } from './report.js'
import type { Parser, Versions } from './rule.js'

type Reading<Parsed> = { parsed: Parsed | undefined } | 'skipped'

/** The versions that a changed file has. */
export function sidesOf({ path, previousPath = path, status }: ChangedFile): FileRequest[] {
  return [
    ...(status === 'removed' ? [] : [{ side: 'head', path } as const]),
    ...(status === 'added' ? [] : [{ side: 'base', path: previousPath } as const]),
  ]
}

/** Reads and parses files for the rules, and keeps the list of those that could not be. */
export class FileReader {
  readonly #source: BatchedSource
  readonly #reasons = new Map<string, string>()
  /** By side and path, the name that each changed file is listed under. */
  readonly #changed = new Map<string, string>()

  constructor(source: ChangeSource) {
    for (const { path, previousPath = path } of source.files) {
      this.#changed.set(`head:${path}`, path).set(`base:${previousPath}`, path)
    }
    this.#source = new BatchedSource(source)
  }

  get skipped(): Skipped[] {
    return Array.from(this.#reasons, ([path, reason]) => ({ path, reason }))
  }

  /** A file is listed once, with its first reason. */
  skip(path: string, reason: string): 'skipped' {
    if (!this.#reasons.has(path)) this.#reasons.set(path, reason)
    return 'skipped'
  }

  async versions<Parsed>(files: readonly ChangedFile[], parse: Parser<Parsed>): Promise<Versions<Parsed>[]> {
    const absent = { parsed: undefined }
    const all = files.map(async ({ path, previousPath, status }) => {
      // The head goes first, so that a fault on both sides is reported where it can be mended.
      const [head, base] = await Promise.all([
        status === 'removed' ? absent : this.read({ side: 'head', path }, parse),
        status === 'added' ? absent : this.read({ side: 'base', path: previousPath ?? path }, parse, path),
      ])
      return head === 'skipped' || base === 'skipped' ? [] : [{ path, base: base.parsed, head: head.parsed }]
    })
    return (await Promise.all(all)).flat()
  }

  async peek(request: FileRequest): Promise<FileContent> {
    const content = await this.#source.read(request)
    const changed = this.#changed.get(`${request.side}:${request.path}`)
    if (changed !== undefined && isCrowdedOut(content)) this.skip(changed, `It was not checked: ${content.unreadable}.`)
    if (typeof content !== 'string') return content
    return Buffer.byteLength(content) > MAX_FILE_BYTES ? { unreadable: TOO_LARGE } : content.replace(/^\uFEFF/, '')
  }

  async read<Parsed>(request: FileRequest, parse: Parser<Parsed>, listedAs = request.path): Promise<Reading<Parsed>> {
    const content = await this.peek(request)
    if (content === null) return { parsed: undefined }

    const subject = request.side === 'head' ? 'It' : 'Its version before the change'
    if (typeof content !== 'string') {
      return this.skip(listedAs, `${subject} could not be read: ${code(content.unreadable)}.`)
    }
    try {
      return { parsed: parse(content, request.path) }
    } catch (error) {
      const place = error instanceof FormatError ? ` at line ${error.line}` : ''
      return this.skip(listedAs, `${subject} could not be parsed${place}: ${code(messageOf(error))}.`)
    }
  }
}
