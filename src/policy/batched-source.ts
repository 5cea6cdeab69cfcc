import { setImmediate } from 'node:timers/promises'
import type { ChangeSource, FileContent, FileRequest } from '../core/source.js'

/** The source itself failed. That says nothing about the change, so it ends the check. */
export class SourceFailure extends Error {
  override readonly name = 'SourceFailure'
}

/** Asks for each file once, and for all that the rules are waiting on together: a round may cost a request. */
export class BatchedSource {
  readonly #contents = new Map<string, Promise<FileContent>>()
  #nextRound: { readonly requests: FileRequest[]; readonly answers: Promise<FileContent[]> } | undefined

  constructor(private readonly source: ChangeSource) {}

  read(request: FileRequest): Promise<FileContent> {
    const key = `${request.side}:${request.path}`
    const content = this.#contents.get(key) ?? this.#enqueue(request)
    this.#contents.set(key, content)
    return content
  }

  async #enqueue(request: FileRequest): Promise<FileContent> {
    if (!this.#nextRound) {
      const requests: FileRequest[] = []
      this.#nextRound = { requests, answers: this.#send(requests) }
    }
    const index = this.#nextRound.requests.push(request) - 1
    return (await this.#nextRound.answers)[index] ?? null
  }

  async #send(requests: readonly FileRequest[]): Promise<FileContent[]> {
    // By the event loop's next turn, every rule has run as far as it can.
    await setImmediate()
    this.#nextRound = undefined
    try {
      const answers = await this.source.read(requests)
      if (answers.length === requests.length) return answers
      throw new TypeError(`the source gave ${answers.length} answers to ${requests.length} requests`)
    } catch (cause) {
      throw new SourceFailure('the source failed', { cause })
    }
  }
}
