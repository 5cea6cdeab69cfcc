import { execFileSync } from 'node:child_process'
import { statSync } from 'node:fs'
import { resolve } from 'node:path'
import { Sandbox } from '../sandbox/sandbox.js'
import { runStep, triggerOf } from '../sandbox/workflow.js'
import { type Figure, percentile, timed } from './figure.js'

const BUNDLE = resolve('dist/action/index.mjs')
const RUNS = 7

/** The bundle, from cold, on one `/priority`. */
export async function action(): Promise<Figure[]> {
  execFileSync('npm', ['run', '--silent', 'build:action'])
  const sandbox = await Sandbox.start()
  try {
    sandbox.network.latencyMs = 20
    const repo = sandbox.createRepository('acme/ship', { roles: { maya: 'triage' }, labels: ['priority/backlog'] })
    const [bare, steps, requests]: [number[], number[], number[]] = [[], [], []]
    for (let run = 0; run < RUNS; run++) {
      const issue = sandbox.daysAgo(1, () => repo.openIssue('ana', { title: 'Volumes fail to mount' }))
      const trigger = triggerOf(sandbox, () => issue.comment('maya', '/priority backlog'))
      bare.push(await timed(async () => execFileSync(process.execPath, ['-e', '0'], { env: {} })))
      steps.push(
        await timed(async () => requests.push((await runStep(sandbox, repo, BUNDLE, trigger)).requests.length)),
      )
      if (issue.labels.length === 0) throw new Error('the command had no effect')
    }
    const floor = percentile(bare, 50)
    return [
      { name: 'The bundle', value: statSync(BUNDLE).size / 1000, unit: 'kB', budget: 5000 },
      { name: '/priority from cold', value: Math.max(...requests), unit: 'requests', budget: 4 },
      { name: 'node -e 0, with no environment', value: floor, unit: 'ms' },
      { name: '/priority from cold', value: percentile(steps, 50), unit: 'ms', budget: 10 * floor + 200 },
    ]
  } finally {
    await sandbox.stop()
  }
}
