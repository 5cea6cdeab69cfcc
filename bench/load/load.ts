import { type ChildProcess, fork } from 'node:child_process'
import { once } from 'node:events'
import { setTimeout as delay } from 'node:timers/promises'
import pLimit from 'p-limit'
import { type Figure, percentile, timed } from '../figure.js'
import { BUILT_CLI } from '../rig.js'
import { ServerProcess } from '../server-process.js'
import { COMMAND_EVERY, Sender, type Stage } from './sender.js'

const SCALE = Number(process.env.BENCH_SCALE ?? 1)
const PER_SECOND = 200
const PER_ROUND = 1000 * SCALE
const ROUNDS = 3
const PADDING_BYTES = 10_000
const [FEW, MANY] = [10_000 * SCALE, 100_000 * SCALE]
const BATCH = 2000
const IDLE_MS = 3000

const MEMORY_HOOK = `process.on('message', (collect) => {
  if (collect) { gc(); gc() }
  process.send(process.memoryUsage())
})
process.channel.unref()`
const HOOKED = ['--expose-gc', '--import', `data:text/javascript,${encodeURIComponent(MEMORY_HOOK)}`]

const BARE_PROBOT = `import { Probot, Server } from '${import.meta.resolve('probot')}'
import { pino } from '${import.meta.resolve('pino')}'
const { APP_ID: appId, PRIVATE_KEY: privateKey, WEBHOOK_SECRET: secret, GITHUB_API_URL: baseUrl } = process.env
const log = pino({ level: 'error' })
const address = { host: process.env.HOST, port: Number(process.env.PORT) }
const server = new Server({ Probot: Probot.defaults({ appId, privateKey, secret, baseUrl, log }), log, ...address })
await server.load((app) => app.on('issue_comment', () => {}))
await server.start()`

/** Acknowledgements and memory under a stream of deliveries, beside a Probot app that does nothing with them. */
export async function load(): Promise<Figure[]> {
  return [...(await withPlimsoll(besideProbot)), ...(await withPlimsoll(heapGrowth))]
}

interface Bench {
  readonly stage: Stage
  readonly plimsoll: ServerProcess
  /** Waits until all that was sent has been worked on, and makes sure that each command wrote its label. */
  readonly finish: (sender: Sender) => Promise<void>
}

async function withPlimsoll(measure: (bench: Bench) => Promise<Figure[]>): Promise<Figure[]> {
  const github = fork(new URL('./github.ts', import.meta.url))
  const [stage] = (await once(github, 'message')) as [Stage]
  const env = { ...stage.env, PLIMSOLL_WRITES_PER_MINUTE: '0' }
  const plimsoll = await ServerProcess.launch([...HOOKED, BUILT_CLI, 'serve'], env)
  async function finish({ sent }: Sender): Promise<void> {
    if (!(await plimsoll.drained(60_000))) throw new Error('The queue did not drain.')
    const [written, commands] = [await ask<number>(github, true), Math.ceil(sent / COMMAND_EVERY)]
    if (written !== commands) throw new Error(`${commands} commands wrote ${written} labels.`)
  }
  try {
    return await measure({ stage, plimsoll: await plimsoll.listening(), finish })
  } finally {
    await plimsoll.stop()
    github.disconnect()
    await once(github, 'exit')
  }
}

async function besideProbot({ stage, plimsoll, finish }: Bench): Promise<Figure[]> {
  const probot = await ServerProcess.launch([...HOOKED, '--input-type=module', '-e', BARE_PROBOT], stage.env)
  try {
    await probot.listening('/ping')
    await delay(IDLE_MS)
    const [bareIdle, idle] = [await idleMegabytes(probot), await idleMegabytes(plimsoll)]

    const toProbot = new Sender(stage, probot.url, 'ok', PADDING_BYTES)
    const toPlimsoll = new Sender(stage, plimsoll.url, 'Accepted.', PADDING_BYTES)
    const [bare, ours]: [number[], number[]] = [[], []]
    for (let round = 0; round <= ROUNDS; round++) {
      bare.push(await p95AtSteadyRate(toProbot))
      ours.push(await p95AtSteadyRate(toPlimsoll))
      await finish(toPlimsoll)
    }
    const bestAfterWarmUp = (rounds: number[]): number => Math.min(...rounds.slice(1))
    return [
      { name: 'Bare Probot: acknowledgement, p95', value: bestAfterWarmUp(bare), unit: 'ms' },
      { name: 'Plimsoll: acknowledgement, p95', value: bestAfterWarmUp(ours), unit: 'ms', budget: 25 },
      { name: 'Bare Probot: idle memory', value: bareIdle, unit: 'MB' },
      { name: 'Plimsoll: idle memory', value: idle, unit: 'MB', budget: 2 * bareIdle },
    ]
  } finally {
    await probot.stop()
  }
}

/** Sends by the clock, as GitHub would: a slow answer does not hold back the next delivery. */
async function p95AtSteadyRate(sender: Sender): Promise<number> {
  const times = Array.from({ length: PER_ROUND }, (_, index) =>
    delay((index * 1000) / PER_SECOND).then(() => sender.send()),
  )
  return percentile(await Promise.all(times), 95)
}

async function heapGrowth({ stage, plimsoll, finish }: Bench): Promise<Figure[]> {
  const sender = new Sender(stage, plimsoll.url, 'Accepted.')
  const limit = pLimit(32)
  /** In batches, so that no command waits long enough to count as late. */
  async function sendUpTo(total: number): Promise<void> {
    while (sender.sent < total) {
      await Promise.all(Array.from({ length: Math.min(BATCH, total - sender.sent) }, () => limit(() => sender.send())))
      await finish(sender)
    }
  }
  await sendUpTo(FEW)
  const early = await heapKilobytes(plimsoll)
  const ms = await timed(() => sendUpTo(MANY))
  const late = await heapKilobytes(plimsoll)
  return [
    { name: `Heap after ${FEW.toLocaleString('en')} deliveries`, value: early, unit: 'kB' },
    { name: `Heap after ${MANY.toLocaleString('en')} deliveries`, value: late, unit: 'kB', budget: 1.1 * early },
    { name: 'Deliveries stored and worked on', value: ((MANY - FEW) * 1000) / ms, unit: 'a second' },
  ]
}

async function idleMegabytes({ child }: ServerProcess): Promise<number> {
  return (await ask<NodeJS.MemoryUsage>(child, false)).rss / 2 ** 20
}

async function heapKilobytes({ child }: ServerProcess): Promise<number> {
  return (await ask<NodeJS.MemoryUsage>(child, true)).heapUsed / 1024
}

async function ask<Answer>(child: ChildProcess, question: boolean): Promise<Answer> {
  child.send(question)
  const [answer] = (await once(child, 'message', { signal: AbortSignal.timeout(30_000) })) as [Answer]
  return answer
}
