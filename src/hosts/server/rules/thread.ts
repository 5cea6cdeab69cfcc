import { once } from 'node:events'
import { setImmediate } from 'node:timers/promises'
import { Worker } from 'node:worker_threads'
import type { ChangeSource, FileContent } from '../../../core/source.js'
import type { Inspection } from '../../../policy/report.js'
import type { Settings } from '../../../policy/settings.js'
import type { FromThread, Question, ToThread } from './messages.js'

const ENTRY = import.meta.url.endsWith('.ts') ? 'from-source.mjs' : 'main.js'
const WATCH_MS = 100
const CHARACTERS_A_MESSAGE = 1_000_000

/** The rules ran out of time or memory. */
export class PastLimits extends Error {
  override readonly name = 'PastLimits'
}

/** A worker thread that runs the rules on one change at a time. After a rejection it is only fit to be stopped. */
export class RuleThread {
  readonly #worker: Worker
  readonly #ready: Promise<unknown>

  constructor(heapMb: number) {
    const options = { resourceLimits: { maxOldGenerationSizeMb: heapMb, maxYoungGenerationSizeMb: 16 } }
    this.#worker = new Worker(new URL(ENTRY, import.meta.url), options)
    // One that comes between two changes, or after a rejection, must not end the process.
    this.#worker.on('error', () => {})
    this.#ready = once(this.#worker, 'message')
  }

  /** `watch` is told now and then how long the rules have worked, waits for GitHub aside. It throws to end the run. */
  async run(source: ChangeSource, settings: Settings, watch: (busyMs: number) => void): Promise<Inspection> {
    const worker = this.#worker
    await this.#ready
    const busyMs = stopwatch(worker)
    const over = new AbortController()
    try {
      return await new Promise<Inspection>((resolve, reject) => {
        const look = async (): Promise<void> => watch(busyMs())
        const timer = setInterval(() => void look().catch(reject), WATCH_MS)
        const onMessage = (message: FromThread): void => {
          if (message.kind === 'done') resolve(message.inspection)
          else if (message.kind !== 'ready') this.#answer(message, source).catch(reject)
        }
        const onError = (error: NodeJS.ErrnoException): void =>
          reject(error.code === 'ERR_WORKER_OUT_OF_MEMORY' ? new PastLimits('out of memory') : error)
        worker.on('message', onMessage).on('error', onError)
        over.signal.addEventListener('abort', () => {
          clearInterval(timer)
          worker.off('message', onMessage).off('error', onError)
        })
        const { files, unlisted, messages } = source
        this.#send({
          kind: 'start',
          request: { files, unlisted, messages, settings, canList: source.list !== undefined },
        })
      })
    } finally {
      over.abort()
    }
  }

  async stop(): Promise<void> {
    await this.#worker.terminate()
  }

  async #answer({ id, ...question }: Question & { id: number }, source: ChangeSource): Promise<void> {
    const answer = question.kind === 'read' ? await source.read(question.requests) : await source.list?.()
    let part: FileContent[] = []
    let characters = 0
    for (const content of answer ?? []) {
      part.push(content)
      characters += typeof content === 'string' ? content.length : 0
      if (characters < CHARACTERS_A_MESSAGE) continue
      this.#send({ kind: 'answer', id, part, isLast: false })
      part = []
      characters = 0
      await setImmediate()
    }
    this.#send({ kind: 'answer', id, part, isLast: true })
  }

  #send(message: ToThread): void {
    this.#worker.postMessage(message)
  }
}

/** Node gives no CPU time for a thread. The process's keeps a crowded machine from counting against the change. */
function stopwatch({ performance }: Worker): () => number {
  const [loop, cpu] = [performance.eventLoopUtilization(), process.cpuUsage()]
  return () => {
    const { user, system } = process.cpuUsage(cpu)
    return Math.min(performance.eventLoopUtilization(loop).active, (user + system) / 1000)
  }
}
