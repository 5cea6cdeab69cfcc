import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { text } from 'node:stream/consumers'
import type { Item } from '../sandbox/item.js'
import { BOT } from '../sandbox/model.js'
import { Sandbox } from '../sandbox/sandbox.js'
import { type Figure, timed } from './figure.js'
import { peakMegabytes, REPORT_PEAK } from './memory.js'
import { BUILT_CLI } from './rig.js'

const [STALE, ROTTEN] = ['lifecycle/stale', 'lifecycle/rotten']
/** Each costs the sandbox several runs of git. A prime, so that pull requests fall in every group. */
const ONE_PULL_IN = 23

interface Group {
  readonly percent: number
  /** Days ago, and what happened then. */
  readonly history: readonly (readonly [number, (item: Item) => unknown])[]
  /** The item's state and labels after the sweep. */
  readonly expected: string
}

const comment = (by: string) => (item: Item) => item.comment(by, 'It still happens. '.repeat(10))
const label = (name: string) => (item: Item) => item.addLabel(BOT, name)

const DUE: readonly Group[] = [
  { percent: 5, history: [[120, comment('sam')]], expected: `open ${STALE}` },
  {
    percent: 1,
    history: [
      [120, comment('sam')],
      [3, comment('ci[bot]')],
    ],
    expected: `open ${STALE}`,
  },
  { percent: 2, history: [[40, label(STALE)]], expected: `open ${ROTTEN}` },
  { percent: 1, history: [[40, label(ROTTEN)]], expected: `closed ${ROTTEN}` },
  {
    percent: 1,
    history: [
      [10, label(STALE)],
      [5, comment('sam')],
    ],
    expected: 'open ',
  },
]
const NOT_DUE: readonly Group[] = [
  { percent: 2, history: [[200, label('lifecycle/frozen')]], expected: 'open lifecycle/frozen' },
  { percent: 2, history: [[20, label(STALE)]], expected: `open ${STALE}` },
  {
    percent: 86,
    history: [
      [200, comment('sue')],
      [30, comment('sam')],
    ],
    expected: 'open ',
  },
]
const HUNDRED = [...DUE, ...NOT_DUE].flatMap((group) => Array.from({ length: group.percent }, () => group))

async function sweepOf(size: number): Promise<Figure[]> {
  const sandbox = await Sandbox.start()
  try {
    const repo = sandbox.createRepository('acme/ship', { labels: [STALE, ROTTEN] })
    const groups = Array.from({ length: size / HUNDRED.length }, () => HUNDRED).flat()
    const seeded = groups.map((group, index) => {
      const details = { title: `Item ${index}`, files: { [`${index}.txt`]: 'text' } }
      const item = sandbox.daysAgo(400, () =>
        index % ONE_PULL_IN ? repo.openIssue('ana', details) : repo.openPull('ana', details),
      )
      for (const [days, act] of group.history) sandbox.daysAgo(days, () => act(item))
      return { item, group }
    })

    const env = { ...sandbox.cliEnv(BOT), PLIMSOLL_WRITES_PER_MINUTE: '0' }
    const args = [...REPORT_PEAK, BUILT_CLI, 'sweep', repo.fullName, '--apply', '--limit', '0']
    sandbox.network.latencyMs = 20
    const child = spawn(process.execPath, args, { env, stdio: ['ignore', 'ignore', 'pipe'] })
    const stderr = text(child.stderr)
    const ms = await timed(() => once(child, 'close'))

    const astray = seeded.filter(({ item, group }) => `${item.state} ${item.labelNames.join()}` !== group.expected)
    const missed = astray.filter(({ group }) => DUE.includes(group)).length
    const requests = (kind: string): number => sandbox.requests.filter((request) => request.kind === kind).length
    const of = `${size.toLocaleString('en')} items:`
    return [
      { name: `${of} missed`, value: missed, unit: 'items', budget: 0 },
      { name: `${of} wrongly changed`, value: astray.length - missed, unit: 'items', budget: 0 },
      { name: `${of} reads`, value: requests('read'), unit: 'requests', budget: (43 * size) / 1000 },
      { name: `${of} writes`, value: requests('write'), unit: 'requests', budget: (3 * size) / 10 },
      { name: `${of} peak memory`, value: peakMegabytes(await stderr), unit: 'MB', budget: 170 },
      { name: `${of} time`, value: ms, unit: 'ms' },
    ]
  } finally {
    await sandbox.stop()
  }
}

/** One sweep of a backlog of which a tenth is due, by the built command line. */
export async function sweep(): Promise<Figure[]> {
  return [...(await sweepOf(1000)), ...(await sweepOf(10_000))]
}
