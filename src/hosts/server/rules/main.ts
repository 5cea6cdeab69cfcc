// What a worker thread runs: the rules, on one change at a time. A rejection ends the thread, and is reported so.
import { parentPort } from 'node:worker_threads'
import type { FileContent, FileRequest } from '../../../core/source.js'
import { inspect } from '../../../policy/check.js'
import type { FromThread, InspectionRequest, Question, ToThread } from './messages.js'

const asked = new Map<number, { answer: FileContent[]; resolve: (answer: FileContent[]) => void }>()
let lastId = 0

function send(message: FromThread): void {
  parentPort?.postMessage(message)
}

function ask(question: Question): Promise<FileContent[]> {
  return new Promise((resolve) => {
    asked.set(++lastId, { answer: [], resolve })
    send({ ...question, id: lastId })
  })
}

async function run({ settings, canList, ...change }: InspectionRequest): Promise<void> {
  const read = (requests: readonly FileRequest[]): Promise<FileContent[]> => ask({ kind: 'read', requests })
  const list = async (): Promise<string[]> => (await ask({ kind: 'list' })).filter((path) => typeof path === 'string')
  send({ kind: 'done', inspection: await inspect({ ...change, read, list: canList ? list : undefined }, settings) })
}

parentPort?.on('message', (message: ToThread) => {
  if (message.kind === 'start') return void run(message.request)
  const question = asked.get(message.id)
  for (const content of message.part) question?.answer.push(content)
  if (!message.isLast) return
  asked.delete(message.id)
  question?.resolve(question.answer)
})
send({ kind: 'ready' })
