import type { ChangedFile, FileContent } from '../../../core/source.js'
import { code } from '../../../core/text.js'
import { FormatError } from '../../formats/format-error.js'
import type { Change } from '../../rule.js'

export const SCHEMA_FILE = /\.(ya?ml|json)$/i

export interface SchemaFile {
  readonly file: ChangedFile
  readonly base: FileContent
  readonly head: FileContent
}

/** Both sides of every file that a rule may want, in one round and with nothing reported. */
export function peekAll(change: Change): Promise<SchemaFile[]> {
  const all = change.files.map(async (file): Promise<SchemaFile> => {
    const [head, base] = await Promise.all([
      file.status === 'removed' ? null : change.peek({ side: 'head', path: file.path }),
      file.status === 'added' ? null : change.peek({ side: 'base', path: file.previousPath ?? file.path }),
    ])
    return { file, base, head }
  })
  return Promise.all(all)
}

/** Whether either side looks like a rule's format. Of a file that cannot be read, only the name can tell. */
export function isWanted(
  { file, base, head }: SchemaFile,
  looksRight: (text: string) => boolean,
  names: RegExp,
): boolean {
  const texts = [head, base].filter((content) => typeof content === 'string')
  return texts.some(looksRight) || (texts.length === 0 && names.test(file.path))
}

export function isUnreadable(content: FileContent): boolean {
  return content !== null && typeof content !== 'string'
}

/** The files that could not be judged at the head. What may have moved into one is not called removed. */
export class UnreadFiles {
  readonly #words = new Set<string>()
  readonly #unreadable: SchemaFile | undefined
  #isNeeded = false

  constructor(unread: readonly SchemaFile[]) {
    this.#unreadable = unread.find(({ head }) => isUnreadable(head))
    for (const { head } of unread) {
      if (typeof head !== 'string') continue
      for (const [word] of head.matchAll(/[^\s"',]+/g)) this.#words.add(word.replace(/[:}]$/, '')).add(word)
    }
  }

  mayHold(word: string): boolean {
    if (this.#words.has(word)) return true
    this.#isNeeded = true
    return this.#unreadable !== undefined
  }

  /** An unreadable file that kept a finding back was needed after all, so it is listed as skipped. */
  async listNeeded(change: Change): Promise<void> {
    if (this.#isNeeded && this.#unreadable)
      await change.read({ side: 'head', path: this.#unreadable.file.path }, String)
  }
}

/** The result of a comparison, or undefined when it ran past its budget and the file is listed as skipped. */
export function withinBudget<Result>(change: Change, path: string, compare: () => Result): Result | undefined {
  try {
    return compare()
  } catch (error) {
    // Choices nested through references can outrun the stack before they outrun the budget.
    if (!(error instanceof FormatError || error instanceof RangeError)) throw error
    change.skip(path, `It could not be judged: ${code(error.message)}.`)
    return undefined
  }
}
