import { spawn } from 'node:child_process'
import { text } from 'node:stream/consumers'
import type { Item } from '../sandbox/item.js'
import { BOT } from '../sandbox/model.js'
import { Sandbox } from '../sandbox/sandbox.js'
import type { Burndown } from '../src/features/burndown/report.js'
import type { Figure } from './figure.js'
import { peakMegabytes, REPORT_PEAK } from './memory.js'
import { BUILT_CLI } from './rig.js'

/** Each costs the sandbox several runs of git. A prime, so that pull requests fall in every group. */
const ONE_PULL_IN = 23
const LABELS = ['priority/critical-urgent', 'priority/important-soon', 'priority/backlog']

/** Half of the milestone's items are open, and `others` more have left it. */
async function burndownOf(size: number, others: number): Promise<{ figures: Figure[]; ms: number }> {
  const sandbox = await Sandbox.start()
  try {
    const repo = sandbox.createRepository('acme/ship', { labels: LABELS })
    sandbox.daysAgo(100, () => repo.createMilestone('maya', 'v1.13'))
    for (let index = 0; index < size + others; index++) {
      const details = { title: `Item ${index}`, labels: LABELS.slice(index % 3).slice(0, 1), milestone: 'v1.13' }
      const item = sandbox.daysAgo(
        90 - (index % 30),
        (): Item =>
          index % ONE_PULL_IN
            ? repo.openIssue('ana', details)
            : repo.openPull('ana', { ...details, files: { a: 'a' } }),
      )
      sandbox.daysAgo(50, () => item.comment('sam', 'It still happens. '.repeat(10)))
      sandbox.daysAgo(40 - (index % 40), () => {
        if (index >= size) item.setMilestone('maya', null)
        else if (index % 2) item.close('maya')
        else item.comment('ci[bot]', 'The tests failed.')
      })
      if (index >= size) sandbox.daysAgo(0, () => item.close('maya'))
    }

    sandbox.network.latencyMs = 20
    const args = [...REPORT_PEAK, BUILT_CLI, 'burndown', repo.fullName, '--milestone', 'v1.13', '--format', 'json']
    const start = performance.now()
    const child = spawn(process.execPath, args, { env: sandbox.cliEnv(BOT) })
    const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr)])
    const ms = performance.now() - start

    const { open, closed, series } = JSON.parse(stdout) as Burndown
    const miscounted = [open, closed, series.at(-1)?.open ?? 0].reduce((sum, n) => sum + Math.abs(n - size / 2), 0)
    const reads = sandbox.requests.filter(({ kind }) => kind === 'read').length
    const of = `${size.toLocaleString('en')} items, ${others.toLocaleString('en')} others:`
    const figures: Figure[] = [
      { name: `${of} miscounted`, value: miscounted, unit: 'items', budget: 0 },
      { name: `${of} reads`, value: reads, unit: 'requests', budget: (30 * size) / 1000 + others / 100 },
      { name: `${of} peak memory`, value: peakMegabytes(stderr), unit: 'MB' },
      { name: `${of} time`, value: ms, unit: 'ms' },
    ]
    return { figures, ms }
  } finally {
    await sandbox.stop()
  }
}

/** One report by the built command line. */
export async function burndown(): Promise<Figure[]> {
  const [alone, small, large] = [await burndownOf(1000, 0), await burndownOf(1000, 500), await burndownOf(10_000, 5000)]
  return [
    ...[alone, small, large].flatMap(({ figures }) => figures),
    { name: 'Time at ten times the size', value: large.ms / small.ms, unit: 'times', budget: 12 },
  ]
}
