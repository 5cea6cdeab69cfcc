import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { reportCheck } from '../sandbox/ci.js'
import type { Pull } from '../sandbox/pull.js'
import { Sandbox } from '../sandbox/sandbox.js'
import type { Figure } from './figure.js'
import { BUILT_CLI, type Rig, withWarmServer } from './rig.js'

const FILES = {
  '.github/plimsoll.yml': 'review: { enabled: true }\nmerge: { enabled: true, method: squash }',
  OWNERS: 'approvers: [rosa]',
}
const OPEN_PULLS = 300
const CHECKS = 50

export async function merge(): Promise<Figure[]> {
  return [...(await withWarmServer(merging, FILES)), await queue()]
}

async function merging({ sandbox, repo, settled }: Rig): Promise<Figure[]> {
  repo.roles.rosa = 'read'
  for (const label of ['lgtm', 'approved']) repo.createLabel('maya', label)
  async function open(path: string, conclusion?: string): Promise<Pull> {
    const pull = repo.openPull('ana', { title: 'Update', files: { [path]: 'a' } })
    await sandbox.until(() => pull.check('plimsoll/merge-gate'))
    sandbox.daysAgo(0, () => reportCheck(repo, pull.headSha, 'unit', conclusion))
    pull.comment('rosa', '/lgtm')
    await sandbox.until(() => pull.labelNames.includes('lgtm'))
    await settled()
    return pull
  }
  /** The requests up to the merge, and all of them. */
  async function costOf(pull: Pull, act: () => unknown): Promise<[number, number]> {
    const from = sandbox.requests.length
    act()
    await sandbox.until(() => pull.comments.some(({ body }) => body.endsWith('**Merged.**')))
    await settled()
    const calls = sandbox.requests.slice(from)
    return [calls.findIndex(({ call }) => call.startsWith('PUT ')) + 1, calls.length]
  }

  const green = await open('a.txt', 'success')
  // Past the time that CI is given to start.
  await sandbox.quiet(16_000)
  const [toMerge, inAll] = await costOf(green, () => green.comment('rosa', '/approve'))

  const running = await open('b.txt')
  running.comment('rosa', '/approve')
  await sandbox.until(() => running.labelNames.includes('approved'))
  await sandbox.quiet(16_000)
  const [afterChecks] = await costOf(running, () => {
    for (let n = 1; n < CHECKS; n++) reportCheck(repo, running.headSha, `job ${n}`, 'success')
    reportCheck(repo, running.headSha, 'unit', 'success')
  })
  return [
    { name: 'From the last approval to the merge', value: toMerge, unit: 'requests', budget: 8 },
    { name: 'The same, with all that follows the merge', value: inAll, unit: 'requests' },
    { name: `From ${CHECKS} checks ending at once to the merge`, value: afterChecks, unit: 'requests' },
  ]
}

/** All have their labels, which is the most that can be read. */
async function queue(): Promise<Figure> {
  const sandbox = await Sandbox.start()
  try {
    const repo = sandbox.createRepository('acme/ship', { files: FILES })
    for (let n = 0; n < OPEN_PULLS; n++) {
      repo.openPull('ana', { title: 'Update', labels: ['lgtm', 'approved'], files: { [`${n}.txt`]: 'a' } })
    }
    const args = [BUILT_CLI, 'queue', repo.fullName]
    const { stdout } = await promisify(execFile)(process.execPath, args, { env: sandbox.cliEnv('maya') })
    if (!stdout.includes(`${OPEN_PULLS} open pull requests`)) throw new Error(`queue printed: ${stdout}`)
    const budget = (3 * OPEN_PULLS) / 100 + 5
    return { name: `queue, on ${OPEN_PULLS} pull requests`, value: sandbox.requests.length, unit: 'requests', budget }
  } finally {
    await sandbox.stop()
  }
}
