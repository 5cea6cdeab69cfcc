import { mkdtempSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { reportCheck } from '../../../sandbox/ci.js'
import { ACTIONS, type Trigger, triggerOf } from '../../../sandbox/workflow.js'
import { runAction } from '../../../src/hosts/action/run.js'
import { startBot } from '../../support/bot.js'
import { plimsoll } from '../../support/cli.js'
import { isMerged, MERGE, noteOn, startMerging } from '../../support/merge.js'

describe('the Action', () => {
  /** An approved pull request whose test is running, beside the Action's own job. */
  async function startAction() {
    const config = `${MERGE}release: { milestones: { main: v2.0 } }\n`
    const { sandbox, repo } = await startBot({ config })
    const pull = sandbox.daysAgo(1, () => repo.openPull('pat', { title: 'Mend it', files: { 'a.txt': 'a\n' } }))
    const { headSha } = pull
    const problems: string[] = []
    async function run({ name, payload }: Trigger) {
      const path = join(mkdtempSync(join(sandbox.directory, 'job-')), 'event.json')
      writeFileSync(path, JSON.stringify(payload))
      const { GITHUB_TOKEN: token, ...env } = sandbox.cliEnv(ACTIONS)
      const toolkit = {
        getInput: (input) => (input === 'token' ? token! : ''),
        setOutput() {},
        setFailed: (problem) => problems.push(problem),
        async addSummary() {},
      }
      const event = { GITHUB_EVENT_NAME: name, GITHUB_EVENT_PATH: path, GITHUB_REPOSITORY: repo.fullName }
      const job = { GITHUB_JOB: 'plimsoll', GITHUB_WORKFLOW: 'Plimsoll', GITHUB_RUN_ID: '7' }
      await runAction(toolkit, { ...env, ...event, ...job, PLIMSOLL_WRITES_PER_MINUTE: '0' })
    }
    const schedule = () => run({ name: 'schedule', payload: { schedule: '17 * * * *' } })
    const own = { id: 7, workflow: 'Plimsoll', event: 'pull_request_target', headSha }
    repo.workflowRuns.push(own)
    reportCheck(repo, headSha, 'plimsoll', undefined, own)
    reportCheck(repo, headSha, 'unit')
    await schedule()
    await run(triggerOf(sandbox, () => pull.comment('maya', '/lgtm\n/approve')))
    expect(noteOn(pull, ACTIONS)).toBe('It will merge when its checks have passed.')
    const { payload } = triggerOf(sandbox, () => reportCheck(repo, headSha, 'unit', 'success'))
    const finished = { ...payload, check_run: undefined, workflow_run: { head_sha: headSha, pull_requests: [] } }
    return { repo, pull, problems, schedule, wake: () => run({ name: 'workflow_run', payload: finished }) }
  }

  test.each(['wake', 'schedule'])(
    'merges on a %s though its own job is running, and sets the milestone',
    async (how) => {
      const action = await startAction()
      await action[how]()
      expect([isMerged(action.pull), action.pull.milestone?.title, action.problems]).toEqual([true, 'v2.0', []])
    },
  )

  test('says that its token cannot add to a merge queue', async () => {
    const { repo, pull, wake } = await startAction()
    repo.hasMergeQueue = true
    await wake()
    expect([pull.queued, noteOn(pull, ACTIONS)]).toEqual([undefined, expect.stringMatching(/token cannot add/)])
  })
})

test('plimsoll queue puts what is ready first, and gives each other one reason', async () => {
  const { sandbox, repo, pull, deliver, approve, say } = await startMerging({ config: 'review: { enabled: true }' })
  const [held, failing, running, ready] = ['held', 'failing', 'running', 'ready\n::stop'].map((title, n) =>
    repo.openPull('pat', { title, files: { [`${n}.txt`]: title } }),
  )
  await deliver()
  for (const each of [held, failing, running, ready]) await approve(each)
  await say(held!, 'tom', '/hold')
  reportCheck(repo, failing!.headSha, 'unit', 'failure')
  reportCheck(repo, running!.headSha, 'unit')

  const [env, from] = [sandbox.cliEnv('sam'), sandbox.requests.length]
  const { stdout } = await plimsoll(['queue', 'acme/ship', '--format', 'json'], { env })
  expect(JSON.parse(stdout).pulls).toEqual([
    { number: ready!.number, ready: true, waitingFor: null },
    { number: running!.number, ready: false, waitingFor: 'unit to finish' },
    { number: failing!.number, ready: false, waitingFor: 'unit to pass' },
    { number: pull.number, ready: false, waitingFor: 'the label lgtm' },
    { number: held!.number, ready: false, waitingFor: 'the gate: it is on hold' },
  ])
  expect(sandbox.requests.length - from).toBe(3)
  const text = (await plimsoll(['queue', 'acme/ship'], { env })).stdout
  expect(text).toMatch(/^#5 +ready ::stop +ready\n#4 +running +waits for unit to finish\n/)
  expect(text).toMatch(/5 open pull requests, 1 ready. Plimsoll will merge none/)
})

test('doctor names what merging lacks', async () => {
  const { sandbox, repo } = await startBot({ config: MERGE })
  async function diagnose(env) {
    const { stdout } = await plimsoll(['doctor', 'acme/ship', '--format', 'json'], { env })
    return JSON.parse(stdout).checks.flatMap(({ check, status, message }) =>
      check === 'merge' ? `${status}: ${message}` : [],
    )
  }
  sandbox.grants = { permissions: { contents: 'write', statuses: 'read', actions: 'read' }, events: ['status'] }
  expect(await diagnose(sandbox.serverEnv())).toEqual(['ok: It is on, and the repository allows the method squash.'])

  sandbox.grants = { permissions: { contents: 'read' }, events: [] }
  repo.mergeMethods = ['merge']
  expect((await diagnose(sandbox.serverEnv())).join('\n')).toMatch(
    /^problem: .* not allow the method squash.\nproblem: .* contents \(write\) and statuses \(read\).\nwarning: .*actions.*\nwarning: .*event status/,
  )
  repo.hasMergeQueue = true
  expect((await diagnose(sandbox.cliEnv('maya'))).join()).toMatch(/cannot add to a merge queue/)
})
