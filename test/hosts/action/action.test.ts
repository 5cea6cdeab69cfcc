import { execFileSync } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest'
import { Sandbox } from '../../../sandbox/sandbox.js'
import { ACTIONS, runStep, type Trigger, triggerOf } from '../../../sandbox/workflow.js'
import { runAction } from '../../../src/hosts/action/run.js'
import { isAtMostDaily } from '../../../src/hosts/action/schedule.js'

const CONFIG = '.github/plimsoll.yml'
const ENFORCED = 'compatibility: { enforce: true, kubernetes: { oldest: 1.29 } }'
const [HOURLY, DAILY] = ['17 * * * *', '47 3 * * *'].map((schedule) => ({ name: 'schedule', payload: { schedule } }))
const DISPATCH = { name: 'workflow_dispatch', payload: {} }
const goMod = (minor: number) => `module ship\n\nrequire k8s.io/apiserver v0.${minor}.1\n`

let sandbox: Sandbox
let bundle: string
beforeAll(async () => {
  sandbox = await Sandbox.start()
  // Away from any node_modules, as on a runner.
  bundle = join(sandbox.directory, 'index.mjs')
  execFileSync('npm', ['run', '--silent', 'build:action', '--', bundle])
}, 60_000)
afterEach(() => {
  sandbox.network.fault = () => undefined
})
afterAll(() => sandbox.stop())

/** As `runStep`, without the cost of a new process. */
async function runHere(repository: string, { name, payload }: Trigger, variables: object) {
  const env = {
    GITHUB_API_URL: sandbox.url,
    GITHUB_REPOSITORY: repository,
    GITHUB_EVENT_NAME: name,
    GITHUB_EVENT_PATH: join(sandbox.directory, 'event.json'),
    INPUT_TOKEN: sandbox.cliEnv(ACTIONS).GITHUB_TOKEN,
    PLIMSOLL_WRITES_PER_MINUTE: '0',
    ...variables,
  }
  writeFileSync(env.GITHUB_EVENT_PATH, JSON.stringify(payload))
  const from = sandbox.requests.length
  const step = { code: 0, log: '', summary: '', result: null }
  await runAction(
    {
      getInput: (input) => env[`INPUT_${input.toUpperCase()}`] ?? '',
      setOutput: (_, json) => (step.result = JSON.parse(json)),
      setFailed: (message) => Object.assign(step, { code: 1, log: `${step.log}${message}\n` }),
      addSummary: async (markdown) => (step.summary = `${markdown}\n`),
    },
    env,
  )
  return { ...step, requests: sandbox.requests.slice(from).map(({ call }) => call) }
}

function start(config = '') {
  const repo = sandbox.createRepository(`acme/ship${sandbox.repositories.length}`, {
    roles: { maya: 'write', tom: 'triage', rosa: 'read' },
    labels: ['priority/backlog', 'priority/important-soon'],
    files: { [CONFIG]: config, 'go.mod': goMod(29) },
  })
  const run = (trigger: Trigger, env = {}) => runHere(repo.fullName, trigger, env)
  return {
    repo,
    run,
    runBundle: (trigger: Trigger, env = {}) => runStep(sandbox, repo, bundle, trigger, env),
    on: (act: () => unknown, env = {}) => run(triggerOf(sandbox, act), env),
    issue: (days = 1, title = 'It leaks', ...labels: string[]) =>
      sandbox.daysAgo(days, () => repo.openIssue('rita', { title, labels })),
    pull: () => repo.openPull('rita', { title: 'Update', files: { 'go.mod': goMod(30) } }),
  }
}

test('from cold, a priority that displaces another takes four requests, and a plain comment none', async () => {
  const { on, runBundle, issue } = start()
  const item = issue(1, 'It leaks', 'priority/backlog')
  const step = await runBundle(triggerOf(sandbox, () => item.comment('tom', '/priority important-soon')))
  expect([step.code, step.requests.length, item.labelNames]).toEqual([0, 4, ['priority/important-soon']])
  expect(step.summary).toBe('- #1: added `priority/important-soon`\n- #1: took off `priority/backlog`\n')
  expect((await on(() => issue().comment('sam', 'Me too.'))).requests).toEqual([])
})

test('the summary lists every write, and of none that did not happen', async () => {
  const { on, pull } = start('gate: true')
  const opened = pull()
  const { summary } = await on(() =>
    opened.comment('maya', '/retitle Oil it\n/assign @maya @stranger\n/cc @maya\n/hold\n/remove-kind bug'),
  )
  for (const write of [
    'set the title to `Oil it`',
    'assigned `maya`\n',
    'requested a review from `maya`',
    'created the label `do-not-merge/hold`',
    'set the commit status plimsoll/merge-gate to failure',
  ]) {
    expect(summary).toContain(`- #1: ${write}`)
  }
  expect(summary).not.toContain('took off')
})

test('a run that a rate limit cuts short still lists its writes', async () => {
  const { on, issue } = start()
  const item = issue(1, 'It leaks', 'priority/backlog')
  sandbox.network.fault = ({ method }) =>
    method === 'DELETE' ? { status: 429, headers: { 'retry-after': '900' } } : undefined
  const { code, summary } = await on(() => item.comment('tom', '/priority important-soon'))
  expect([code, summary]).toEqual([1, expect.stringMatching(/added `priority\/important-soon`\n- Failed: /)])
})

test('an emoji in a verdict stays out of its status', async () => {
  const { repo, on, pull } = start('gate: true')
  const opened = pull()
  repo.createLabel('maya', 'do-not-merge/🚧')
  await on(() => opened.addLabel('maya', 'do-not-merge/🚧'))
  expect(repo.statuses.at(-1)).toMatchObject({ state: 'failure', description: expect.stringContaining('merge/\ufffd') })
})

test('/burndown keeps one comment', async () => {
  const { repo, on, issue } = start()
  repo.createMilestone('maya', 'v2.0')
  const tracker = issue(1, 'Release v2.0', 'release-blocker')
  await on(() => tracker.comment('tom', '/milestone v2.0\n/burndown'))
  sandbox.daysAgo(0, () => tracker.removeLabel('tom', 'release-blocker'))
  expect((await on(() => tracker.comment('tom', '/burndown'))).code).toBe(0)
  expect(tracker.comments.filter(({ by }) => by === ACTIONS).map(({ body }) => body)).toEqual([
    expect.stringContaining('Nothing blocks the release'),
  ])
})

test('with enforce, a pull request gets a status beside its check, which an acceptance turns', async () => {
  const { repo, runBundle, on, pull } = start(ENFORCED)
  let opened
  const trigger = triggerOf(sandbox, () => (opened = pull()))
  const step = await runBundle({ ...trigger, name: 'pull_request_target' })
  expect(step).toMatchObject({ code: 0, result: { findings: [{ path: 'go.mod', severity: 'breaking' }], skipped: [] } })
  expect(step.summary).toContain('`go.mod:3`')
  await on(() => opened.comment('maya', '/skew-accept 1.29 is dropped'))
  await on(() => opened.push('rita', { a: 'a' }))
  expect(repo.statuses.map(({ context, state }) => `${String(context)} ${String(state)}`)).toEqual(
    ['failure', 'success', 'success'].map((state) => `plimsoll/compatible ${state}`),
  )
})

test("the bundle holds Python's parser, and the grammar's licence", async () => {
  const files = { 'pyproject.toml': '[project]\nname = "ship"\n', 'ship.py': 'def hoist(): ...\n' }
  const repo = sandbox.createRepository('acme/python', { files })
  const trigger = triggerOf(sandbox, () => repo.openPull('rita', { title: 'Update', files: { 'ship.py': '' } }))
  const step = await runStep(sandbox, repo, bundle, { ...trigger, name: 'pull_request_target' })
  expect(step.result).toMatchObject({ findings: [{ rule: 'api', path: 'ship.py' }], skipped: [] })
  expect(/tree-sitter-python\.wasm\s+The MIT License/.test(readFileSync(bundle, 'utf8'))).toBe(true)
})

test('a schedule checks a pull request once, and again when its verdict is out of date', async () => {
  const { repo, run, pull } = start('labels: { require: kind }')
  const opened = pull()
  const checked = async () => ((await run(HOURLY)).result as any).checked
  expect([await checked(), opened.labelNames, await checked()]).toEqual([[1], ['needs-kind', 'skew/notice'], []])
  opened.removeLabel('maya', 'needs-kind')
  repo.push('maya', { [CONFIG]: `${ENFORCED}\nlabels: { require: kind }` })
  expect([await checked(), opened.labelNames, await checked()]).toEqual([[1], ['skew/breaking'], []])
})

test('only a daily schedule sweeps, and only previews until sweeps are enabled', async () => {
  const { repo, run, runBundle, issue } = start()
  const item = issue(100, '::error::@all | ##[group]')
  const preview = await runBundle(DAILY)
  expect(preview).toMatchObject({ code: 0, result: { applied: false, actions: [{ number: 1, action: 'stale' }] } })
  expect(preview.summary).toContain('| #1 | stale | `::error::@all \\| ##[group]` |')
  expect(preview.log).not.toMatch(/::|##\[/)
  repo.push('maya', { [CONFIG]: 'lifecycle: { enabled: true }' })
  await run(HOURLY)
  expect(item.labelNames).toEqual([])
  await run(DAILY)
  expect([item.labelNames, item.comments.map(({ by }) => by)]).toEqual([['lifecycle/stale'], [ACTIONS]])
})

test.each([
  ['0 0 * * *', true],
  ['30 1 * * 1', true],
  ['*/30 1 * * *', false],
  ['0 1,13 * * *', false],
  ['0 9-17 * * *', false],
])('the cron %j sweeps: %s', (cron, sweeps) => {
  expect(isAtMostDaily(cron)).toBe(sweeps)
})

test('a dispatched command runs on its own repository', async () => {
  const { run, issue } = start()
  const item = issue(100)
  expect(await run(DISPATCH, { INPUT_COMMAND: 'sweep --apply --limit "5"' })).toMatchObject({
    code: 0,
    result: { applied: true },
  })
  expect(item.labelNames).toEqual(['lifecycle/stale'])
})

test('a re-run does not reply again, nor undo what a person did since', async () => {
  const { run, issue } = start()
  const item = issue()
  const trigger = triggerOf(sandbox, () => item.comment('tom', '/close'))
  await run(trigger)
  item.reopen('maya')
  await run(trigger, { GITHUB_RUN_ATTEMPT: '2' })
  expect([item.state, item.comments.length]).toEqual(['open', 2])
})

test('a team is a refusal that says why, and who may', async () => {
  const { on, issue } = start('commands: { close: { allow: ["team:crew"] } }')
  const item = issue()
  await on(() => item.comment('maya', '/close'))
  expect([item.state, item.comments[1].body]).toEqual([
    'open',
    expect.stringMatching(/token cannot see teams.*the team `crew`/),
  ])
})

test.each([
  [DAILY, { INPUT_TOKEN: '' }, 'the input `token` is empty'],
  [DAILY, { GITHUB_REPOSITORY: 'acme/nope' }, 'no repository acme/nope'],
  [DISPATCH, {}, 'the input `command` is empty'],
  [DISPATCH, { INPUT_COMMAND: 'serve' }, 'must start with sweep'],
  [DISPATCH, { INPUT_COMMAND: 'notes -C . --from a --to b' }, 'takes no -C'],
  [DISPATCH, { INPUT_COMMAND: 'burndown --milestone v1 --format=html' }, 'takes no --format'],
  [DISPATCH, { INPUT_COMMAND: 'burndown --milestone' }, 'argument missing'],
  [DISPATCH, { INPUT_COMMAND: 'rollover --from v1 --to v2' }, 'no milestone "v1"'],
  [DISPATCH, { INPUT_COMMAND: 'sweep other/repo --apply' }, "works only on the workflow's own repository"],
  [DISPATCH, { INPUT_COMMAND: 'sweep --limit "##[x]"' }, 'whole number'],
  [{ name: 'issues', payload: { action: 'opened' } }, {}, 'was not understood'],
])('%j with %j fails with one line', async (trigger, env, cause) => {
  const { code, log } = await start().run(trigger, env)
  expect([code, log.trim().split('\n'), log.includes('##[')]).toEqual([1, [expect.stringContaining(cause)], false])
})

test("a fork's read-only token is named, with what to use instead", async () => {
  const { on, pull } = start(ENFORCED)
  sandbox.network.fault = ({ kind }) => (kind === 'write' ? { status: 403 } : undefined)
  const { code, log } = await on(pull)
  expect([code, log.trim().split('\n')]).toEqual([1, [expect.stringMatching(/read-only.*pull_request_target/)]])
})

test('the gate is a status, passed only by commands that are still there', async () => {
  const { repo, on, pull } = start('review: { enabled: true }')
  repo.createLabel('maya', 'lgtm')
  repo.push('maya', { OWNERS: 'approvers: [rosa]' })
  const gate = () => repo.statuses.findLast(({ context }) => context === 'plimsoll/merge-gate')?.state
  let opened
  await on(() => (opened = pull()))
  expect(gate()).toBe('failure')
  await on(() => opened.comment('rosa', '/approve'))
  await on(() => opened.addLabel('maya', 'lgtm'))
  await on(() => opened.retitle('rita', 'Update it'))
  expect(gate()).toBe('success')

  // Another workflow copies the record to a pull request that rosa never saw.
  let other
  await on(() => (other = repo.openPull('rita', { title: 'Other', files: { 'go.mod': goMod(31) } })))
  other.comment(ACTIONS, opened.comments.find(({ body }) => body.includes('v1 review')).body)
  await on(() => other.comment('maya', '/lgtm'))
  expect([gate(), other.labelNames.includes('approved')]).toEqual(['failure', false])
})

test('a schedule brings up to date a gate that no event could', async () => {
  const { repo, run, pull } = start('gate: true\ncompatibility: { enforce: false }')
  const opened = pull()
  const gateAfter = async () => [((await run(HOURLY)).result as any).checked, repo.statuses.at(-1)?.state]
  expect(await gateAfter()).toEqual([[1], 'success'])
  expect(await gateAfter()).toEqual([[], 'success'])
  opened.addLabel('tom', 'do-not-merge/hold')
  expect(await gateAfter()).toEqual([[1], 'failure'])
})

test('a push of the config rechecks the passing gates first', async () => {
  const { repo, run, on, pull } = start('gate: true')
  const [ready, held] = [pull(), repo.openPull('rita', { title: 'WIP', files: { a: 'a' } })]
  await run(HOURLY)
  const step = await on(() => repo.push('maya', { [CONFIG]: 'release: { freeze: { milestone: v2, branches: main } }' }))
  expect(step.result).toEqual({ checked: [ready.number, held.number] })
  expect(repo.statuses.findLast(({ sha }) => sha === ready.headSha)?.state).toBe('failure')
})

test('a freeze that goes with its whole section lets go of what it alone held', async () => {
  const { repo, run, on, pull } = start('release: { freeze: { milestone: v2, branches: main } }')
  const pulls = [pull(), repo.openPull('rita', { title: 'WIP', files: { a: 'a' } })]
  await run(HOURLY)
  await on(() => repo.push('maya', { [CONFIG]: '' }))
  const gates = pulls.map(({ headSha }) => repo.statuses.findLast(({ sha }) => sha === headSha)?.state)
  expect([gates, (await run(HOURLY)).result]).toEqual([['success', 'failure'], { checked: [] }])
})

test('a burndown gates a release job on any event, and reads GitHub once for its JSON and its summary', async () => {
  const { repo, run, runBundle, issue } = start()
  repo.createMilestone('maya', 'Spring release')
  const blocker = issue(3, '::error::It sinks', 'release-blocker')
  blocker.setMilestone('maya', 'Spring release')
  const command = 'burndown --milestone "Spring release" --fail-on-blockers'
  const gate = (runner) => runner({ name: 'release', payload: {} }, { INPUT_COMMAND: command })

  const blocked = await gate(runBundle)
  expect(blocked).toMatchObject({ code: 1, result: { open: 1, blockers: [{ number: 1 }] } })
  expect(blocked.log.trim()).toMatch(/^::error::Not ready to ship.* 1 open blocker.*$/)
  expect(blocked.summary).toMatch(/Not ready to ship.*`::error::It sinks`.*```mermaid/s)
  expect(blocked.requests.filter((call) => call.includes('/milestones'))).toHaveLength(1)
  blocker.close('maya')
  expect(await gate(run)).toMatchObject({ code: 0, result: { open: 0, closed: 1 } })
})

test("a large burndown's summary keeps its chart, and its result every row", async () => {
  const { repo, run } = start()
  repo.createMilestone('maya', 'v2.0')
  for (let made = 0; made < 230; made++) repo.openIssue('rita', { title: 'It leaks', milestone: 'v2.0' })
  const step = await run(DISPATCH, { INPUT_COMMAND: 'burndown --milestone v2.0' })
  expect(step.summary).toMatch(/### Unassigned \(230\).*And 30 more\..*```mermaid/s)
  expect((step.result as any).unassigned).toHaveLength(230)
})

test('notes are JSON in the result and Markdown in the summary', async () => {
  const { repo, run } = start()
  const pull = repo.openPull('rita', { title: 'Oil', body: '```release-note\nOils the winch.\n```', files: { a: 'a' } })
  const from = pull.baseSha
  pull.merge('maya')
  const step = await run(DISPATCH, { INPUT_COMMAND: `notes --from ${from} --to main` })
  expect(step).toMatchObject({ code: 0, result: { notes: [{ pull: 1, text: 'Oils the winch.' }] } })
  expect(step.summary).toMatch(/^- .*Oils the winch/m)
})

test('under a freeze, a rollover updates the gates of what it moves, and a second run those that it missed', async () => {
  const { repo, run } = start('release: { freeze: { milestone: v1, branches: main } }')
  for (const title of ['v1', 'v2']) repo.createMilestone('maya', title)
  const pulls = ['a', 'b'].map((name) =>
    repo.openPull('rita', { title: name, files: { [name]: name }, milestone: 'v1' }),
  )
  const gates = () => pulls.map(({ headSha }) => repo.statuses.findLast(({ sha }) => sha === headSha)?.state)
  const roll = () => run(DISPATCH, { INPUT_COMMAND: 'rollover --from v1 --to v2 --apply' })
  await run(HOURLY)
  expect(gates()).toEqual(['success', 'success'])

  sandbox.network.failOnce(new RegExp(`POST .*statuses/${pulls[1].headSha}`), { status: 422 })
  const first = await roll()
  expect([first.code, gates()]).toEqual([1, ['failure', 'success']])
  expect(first.result).toMatchObject({ moved: [{ number: 1 }, { number: 2 }] })
  expect(first.summary).toMatchSnapshot()
  expect([(await roll()).code, gates()]).toEqual([0, ['failure', 'failure']])
})
