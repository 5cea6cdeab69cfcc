import { expect, test } from 'vitest'
import { BOT } from '../../../sandbox/model.js'
import { DAY } from '../../../src/core/clock.js'
import { plimsoll } from '../../support/cli.js'
import { useBacklogs } from '../../support/sweep.js'

const BLOCKER = 'priority/critical-urgent'
const newBacklog = useBacklogs()
const numbers = (items) => items.map(({ number }) => number)

function start(config?: string) {
  const { sandbox, repo, requests } = newBacklog(config)
  const ago = <T>(days: number, act: () => T) => sandbox.daysAgo(days, act)
  const [milestone] = ['v1.13', 'v1.14'].map((title) => ago(30, () => repo.createMilestone('maya', title)))
  const run = (...flags: string[]) =>
    plimsoll(['burndown', repo.fullName, '--milestone', 'v1.13', ...flags], { env: sandbox.cliEnv('maya') })
  const usual = { title: 'It leaks', milestone: 'v1.13' }
  return {
    sandbox,
    repo,
    requests,
    ago,
    milestone: milestone!,
    run,
    json: async () => JSON.parse((await run('--format', 'json')).stdout),
    issue: (labels: string[] = [], more = {}) => ago(20, () => repo.openIssue('rita', { ...usual, labels, ...more })),
    pull: (labels: string[] = [], more = {}, days = 20) =>
      ago(days, () => repo.openPull('rita', { ...usual, labels, files: { [`f${repo.items.length}`]: 'x' }, ...more })),
  }
}

test('describes a blocker, under the name that the repository gives the label', async () => {
  const { repo, issue, pull, ago, json, run, milestone } = start(`labels: { names: { ${BLOCKER}: [P0, urgent] } }`)
  milestone.dueOn = Date.parse('2040-05-06T07:00:00Z')
  const blocker = issue(['p0'])
  ago(12, () => blocker.close('maya'))
  ago(9, () => blocker.reopen('maya'))
  ago(8, () => blocker.assign('maya', 'maya'))
  ago(1, () => blocker.comment('ci[bot]', 'Still failing.'))
  const fix = pull([], { body: 'Fixes #1', milestone: undefined })
  const forgotten = issue(['Urgent'], { milestone: undefined })
  issue(['P0'], { milestone: 'v1.14' })

  const report = await json()
  expect(report).toMatchObject({
    repository: repo.fullName,
    dueOn: '2040-05-06',
    milestoneUrl: `${repo.url}/milestone/1`,
  })
  expect(report.blockers).toEqual([
    {
      number: 1,
      type: 'issue',
      title: 'It leaks',
      url: `${repo.url}/issues/1`,
      state: 'open',
      author: 'rita',
      owners: ['maya'],
      createdAt: expect.any(String),
      lastActivityAt: expect.any(String),
      ageDays: 20,
      idleDays: 8,
      milestone: 'v1.13',
      backports: [],
      reopenedAt: expect.stringContaining(new Date(Date.now() - 9 * DAY).toISOString().slice(0, 10)),
      blockedBy: [],
      blockedByPrivate: 0,
      openSubIssues: 0,
      linkedPulls: [{ number: fix.number, type: 'pull', title: 'It leaks', url: `${repo.url}/pull/2`, state: 'open' }],
    },
  ])
  expect([numbers(report.unscheduled), report.byPriority]).toEqual([
    [forgotten.number],
    [{ name: 'P0', open: 1, closed: 0 }],
  ])
  expect((await run()).code).toBe(0)
  expect(await run('--fail-on-blockers')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Not ready to ship.'),
  })
})

test('a blocker in no milestone fails the run too, and a breaking change does not', async () => {
  const { issue, pull, run } = start('release: { blockers: [showstopper] }')
  pull(['skew/breaking', BLOCKER])
  expect((await run('--fail-on-blockers')).code).toBe(0)
  issue(['showstopper'], { milestone: undefined })
  expect((await run('--fail-on-blockers')).code).toBe(1)
})

test('finds the loose ends, and counts by priority and SIG', async () => {
  const { issue, pull, ago, json } = start('robots: [helper]')
  const raw = issue(['sig/node', 'sig/storage'])
  ago(1, () => raw.comment('helper', 'Ping.'))
  const owned = issue(['priority/backlog', 'priority/important-soon', 'sig/storage'])
  ago(2, () => owned.assign('maya', 'maya'))
  const change = pull()
  ago(3, () => issue(['priority/backlog']).close('maya'))

  const { unassigned, untriaged, quiet, byPriority, bySig } = await json()
  expect([unassigned, untriaged, quiet].map(numbers)).toEqual([[1], [1], [1, change.number]])
  expect([byPriority, bySig].map((rows) => rows.map(({ name, open, closed }) => `${name} ${open} ${closed}`))).toEqual([
    ['important-soon 1 0', 'backlog 0 1', 'null 2 0'],
    ['storage 2 0', 'node 1 0', 'null 1 1'],
  ])
})

test('lists the breaking changes that this release has or will have', async () => {
  const { repo, pull, ago, json } = start()
  repo.push('maya', { old: 'x' }, 'release-1.12')
  const merged = (days: number, more = {}, label = 'skew/breaking') => {
    const change = pull([label], more, days + 1)
    ago(days, () => change.merge('maya'))
    return change
  }
  const none = { milestone: undefined }
  const expected = [pull(['skew/breaking']), merged(5), merged(5, none)]
  merged(40, none).comment('sam', 'This was in the last release.')
  merged(5, { ...none, base: 'release-1.12' })
  merged(5, { milestone: 'v1.14' })
  merged(5, {}, 'skew/accepted')
  pull(['skew/breaking']).close('maya')
  pull(['skew/breaking'], none)

  const { breaking } = await json()
  expect(numbers(breaking)).toEqual(numbers(expected))
  expect(breaking.map(({ state, inMilestone }) => `${state} ${inMilestone}`)).toEqual([
    'open true',
    'merged true',
    'merged false',
  ])
})

test('reads long timelines to their ends, and follows a renamed milestone', async () => {
  const { issue, pull, ago, json, milestone } = start()
  milestone.title = 'Next'
  const restless = issue([BLOCKER], { milestone: 'Next' })
  const leaver = pull([], { milestone: 'Next' })
  ago(15, () => leaver.setMilestone('maya', 'v1.14'))
  milestone.title = 'v1.13'
  ago(10, () => {
    for (let round = 0; round < 70; round++) {
      restless.close('maya')
      restless.reopen('maya')
    }
    restless.close('maya')
  })
  ago(5, () => restless.reopen('maya'))
  for (let round = 0; round < 120; round++) ago(1, () => restless.comment(BOT, 'Beep.'))

  const { series, blockers } = await json()
  expect(series.map(({ open }) => open).join('')).toBe('222221111100000111111')
  expect(blockers[0].idleDays).toBe(5)
})

test('a thousand open blockers take at most 30 reads, and a page that is cut off is halved', async () => {
  const { sandbox, issue, requests, json } = start()
  for (let made = 0; made < 1000; made++) issue([BLOCKER])
  expect((await json()).blockers).toHaveLength(1000)
  expect(requests('read')).toBeLessThanOrEqual(30)

  sandbox.network.fault = ({ body }: any) => (body.variables?.size > 50 ? { status: 502 } : undefined)
  expect((await json()).series.at(-1).open).toBe(1000)
}, 60_000)

test('a blocker left in an earlier or closed milestone counts', async () => {
  const { repo, issue, pull, json, run } = start()
  repo.createMilestone('maya', 'v1.9')
  repo.createMilestone('maya', 'Cleanup').state = 'closed'
  issue([BLOCKER], { milestone: 'v1.9' })
  pull([BLOCKER], { milestone: 'Cleanup' })
  issue([BLOCKER], { milestone: 'v1.14' })
  expect((await json()).blockers.map(({ milestone }) => milestone)).toEqual(['v1.9', 'Cleanup'])
  expect(await run('--fail-on-blockers')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('### Blockers left in other milestones (2)'),
  })
})

test('a blocker counts until its fix is on the branch of the release', async () => {
  const { repo, issue, pull, json, run } = start()
  const [base, ask] = ['release-1.13', '/cherry-pick release-1.13']
  function fix(request?: string, by = 'maya', more = {}, labels = [BLOCKER]) {
    const made = pull(labels, { milestone: 'v1.14', ...more })
    if (request) made.comment(by, request)
    return made
  }
  const backportOf = ({ number }) => pull([], { base, body: `Backport of #${number}`, milestone: undefined })
  const merged = (made) => ({ ...made, sha: made.merge('maya', 'squash') })

  merged(fix(ask))
  repo.push('maya', { VERSION: '1.13' }, base)
  const [promised, failed, open, dropped] = [fix(ask), merged(fix(ask)), merged(fix()), merged(fix())]
  const labelled = fix(undefined, 'maya', {}, [BLOCKER, `cherry-pick/${base}`])
  const waiting = backportOf(open)
  backportOf(dropped).close('maya')
  const bug = issue([BLOCKER])
  merged(fix(ask, 'maya', { body: `Fixes #${bug.number}` }, []))
  if (bug.state === 'open') bug.close('maya')
  backportOf(merged(fix(ask))).merge('maya')
  merged(fix(ask, 'stranger'))
  const same = fix(ask)
  merged(same)
  same.comment(
    BOT,
    `<!-- plimsoll:v1 cherry-picks -->\n\`${base}\` already has this change, so there is nothing to pick.`,
  )

  const { blockers } = await json()
  expect(Object.fromEntries(blockers.map(({ number, backports }) => [number, backports]))).toEqual({
    [promised.number]: [{ branch: base, state: 'promised', pull: null }],
    [labelled.number]: [{ branch: base, state: 'promised', pull: null }],
    [failed.number]: [{ branch: base, state: 'failed', pull: null }],
    [open.number]: [{ branch: base, state: 'open', pull: expect.objectContaining({ number: waiting.number }) }],
    [dropped.number]: [{ branch: base, state: 'failed', pull: expect.objectContaining({ state: 'closed' }) }],
    [bug.number]: [{ branch: base, state: 'failed', pull: null }],
  })
  expect(await run('--fail-on-blockers', '--format', 'html')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('Backport promised'),
    stderr: expect.stringContaining('6 blockers awaiting a backport'),
  })
}, 60_000)

test('says so when no blocker label exists', async () => {
  expect(await start('release: { blockers: [showstopper] }').run('--fail-on-blockers')).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/No blocker label exists[^]*No label is called `showstopper`/),
    stderr: expect.stringContaining('No blocker label exists'),
  })
})

test('an empty milestone gives an empty report', async () => {
  const { issue, run, json } = start()
  issue([BLOCKER], { milestone: 'v1.14' })
  expect(await json()).toMatchObject({ open: 0, closed: 0, blockers: [], series: [] })
  expect(await run('--fail-on-blockers')).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(
      /^## `v1.13`: Nothing blocks the release\n\nThe milestone is empty.\n\nAs of .* UTC.\n$/,
    ),
  })
})

test('an unknown milestone and an invalid config are errors', async () => {
  expect(await start().run('--milestone', 'v1.3')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('"v1.13"'),
  })
  expect(await start('release: { blocker: x }').run()).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining('blockers'),
  })
})
