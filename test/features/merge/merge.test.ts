import { describe, expect, test } from 'vitest'
import { reportCheck, reportStatus } from '../../../sandbox/ci.js'
import { BOT } from '../../../sandbox/model.js'
import { parseConfig } from '../../../src/engine/config.js'
import { deliveryFor, timeLeftToShare } from '../../../src/hosts/server/intake.js'
import { runJobOn } from '../../support/job.js'
import { isMerged, MERGE, noteOn, startMerging } from '../../support/merge.js'
import { GATE, REVIEW, statusOf } from '../../support/review.js'

const CONFIG = '.github/plimsoll.yml'
const MILESTONE = `${MERGE}release: { milestones: { main: v2.0 } }\n`
const flags = (...names: string[]) =>
  `package main\n\nimport "flag"\n\nfunc main() {\n${names.map((name) => `\tflag.String("${name}", "", "")\n`).join('')}}\n`
const isMergeCall = (request) => request.method === 'PUT'

/** Does that once, just before GitHub takes the first request that matches. */
function before(sandbox, matches: (request) => boolean, act: () => unknown) {
  sandbox.network.fault = (request) => {
    if (!matches(request)) return undefined
    sandbox.network.fault = () => undefined
    act()
  }
}

test('the last approval merges in eight requests, and the comment says so', async () => {
  const { pull, approve, clock, say, repo } = await startMerging()
  repo.createLabel('ada', 'approved')
  await say(pull, 'rosa', '/lgtm')
  expect(isMerged(pull)).toBe(false)
  clock.advance(20_000)
  const calls = await approve()
  expect(calls.findIndex((call) => call.startsWith('PUT'))).toBeLessThan(8)
  expect(repo.git.show('main').message).toBe('Mend the hull (#1)')
  expect(noteOn(pull)).toBe('**Merged.**')
})

test('it waits for CI, says why once, and merges when a re-run passes', async () => {
  const { pull, approve, ci, recheck } = await startMerging()
  await ci('unit')
  await approve()
  expect(noteOn(pull)).toBe('It will merge when its checks have passed.')
  await ci('unit', 'failure')
  expect(noteOn(pull)).toMatch(/^\*\*Not merged.\*\* `unit` failed/)
  pull.repo.rerun('maya', pull.check(GATE)!)
  const calls = [...(await ci('lint', 'success')), ...(await recheck())]
  expect(calls.filter((call) => String(call).includes('/comments'))).toEqual([])
  expect(pull.comments.filter(({ by }) => by === BOT)).toHaveLength(1)
  await ci('unit', 'success')
  expect(isMerged(pull)).toBe(true)
})

test.each<[string, (bot: any) => unknown, RegExp]>([
  ['a conflict', ({ repo }) => repo.push('maya', { 'a.txt': 'b\n' }), /conflicts with `main`/],
  ['a failed status', ({ repo, pull }) => reportStatus(repo, pull.headSha, 'cla', 'error'), /`cla` failed/],
  [
    'a failure behind a hundred checks',
    ({ repo, pull, sandbox }) =>
      sandbox.daysAgo(0, () => {
        for (let n = 0; n < 150; n++) reportCheck(repo, pull.headSha, `job ${n}`, n === 0 ? 'timed_out' : 'success')
      }),
    /`job 0` failed/,
  ],
  [
    'a workflow that has no job yet',
    ({ repo, pull }) => repo.workflowRuns.push({ id: 1, workflow: 'CI', event: 'pull_request', headSha: pull.headSha }),
    /when its checks have passed/,
  ],
  [
    "branch protection's check",
    ({ repo }) => (repo.protection = { classic: { contexts: ['unit'], enforcement_level: 'everyone' } }),
    /Nothing has come yet from `unit`/,
  ],
  ["a ruleset's check", ({ repo }) => (repo.protection = { rulesets: [['e2e']] }), /from `e2e`/],
  ['a required review', ({ pull }) => (pull.reviewDecision = 'REVIEW_REQUIRED'), /requires an approving review/],
  ['any other rule', ({ pull }) => (pull.mergeStateStatus = 'BLOCKED'), /does not allow it yet/],
  ['a branch that is behind', ({ pull }) => (pull.mergeStateStatus = 'BEHIND'), /up to date/],
  ['unknown mergeability', ({ pull }) => (pull.mergeStateStatus = 'UNKNOWN'), /once GitHub has found/],
  ['a method that is not allowed', ({ repo }) => (repo.mergeMethods = ['merge']), /squash method is not allowed/],
  ['a missing permission', ({ repo }) => repo.withheld.add('contents'), /needs write access to contents/],
])('%s stops it, and is explained', async (_, arrange, note) => {
  const bot = await startMerging()
  arrange(bot)
  await bot.approve()
  expect([isMerged(bot.pull), noteOn(bot.pull)]).toEqual([false, expect.stringMatching(note)])
})

test('it looks again while GitHub works out whether it can merge', async () => {
  const { pull, approve, sandbox } = await startMerging()
  pull.mergeStateStatus = 'UNKNOWN'
  let looks = 0
  before(
    sandbox,
    ({ body }) => /MergeStates/.test(body.query) && ++looks === 2,
    () => (pull.mergeStateStatus = undefined),
  )
  await approve()
  expect(isMerged(pull)).toBe(true)
})

describe('just after a push', () => {
  test('CI has some seconds to show itself', async () => {
    const { pull, repo, clock, approve } = await startMerging()
    const sleep = clock.sleep.bind(clock)
    clock.sleep = (ms) => {
      reportCheck(repo, pull.headSha, 'unit')
      return sleep(ms)
    }
    await approve()
    expect([isMerged(pull), noteOn(pull)]).toEqual([false, 'It will merge when its checks have passed.'])
  })

  test('a command does not wait for those seconds', async () => {
    const { pull, clock, pending, attempt, deliver } = await startMerging()
    const start = clock.now()
    pull.comment('rosa', '/lgtm\n/approve')
    await attempt(pending.shift())
    expect([clock.now() - start, isMerged(pull)]).toEqual([0, false])
    await deliver()
    expect(isMerged(pull)).toBe(true)
  })

  test('they start again when it is made ready, whichever event comes next', async () => {
    const { pull, sandbox, clock, approve, pending, attempt } = await startMerging()
    pull.setDraft('pat', true)
    await approve()
    clock.advance(60_000)
    sandbox.now = () => clock.now()
    pull.setDraft('pat', false)
    await attempt(pending.shift())
    await attempt({ ...pending.find(({ delay }) => delay), delay: 0 })
    expect(isMerged(pull)).toBe(false)
  })

  test('and five minutes where the base has checks', async () => {
    const { pull, repo, clock, approve, deliver } = await startMerging()
    reportCheck(repo, repo.git.resolve('main')!, 'unit', 'success')
    await approve()
    expect([isMerged(pull), noteOn(pull)]).toEqual([false, expect.stringMatching(/No check has started/)])
    clock.advance(310_000)
    repo.rerun('maya', pull.check(GATE)!)
    await deliver()
    expect(isMerged(pull)).toBe(true)
  })
})

describe('what comes first stops it, though its webhook has not arrived', () => {
  test.each<[string, (bot: any) => unknown, boolean]>([
    ['/hold', ({ pull }) => pull.comment('tom', '/hold'), false],
    ['/hold in a review', ({ pull }) => pull.review('tom', '/hold', 'commented'), false],
    ['/lgtm cancel in a review', ({ pull }) => pull.review('rex', '/lgtm cancel', 'commented'), false],
    ["but not a stranger's review", ({ pull }) => pull.review('sam', '/hold', 'commented'), true],
    ['/hold in the description', ({ pull }) => (pull.body = '/hold'), false],
    ['/close', ({ pull }) => pull.comment('pat', '/close'), false],
    ['/lgtm cancel', ({ pull }) => pull.comment('rex', '/lgtm cancel'), false],
    ['/approve cancel', ({ pull }) => pull.comment('rosa', '/approve cancel'), false],
    ['a request for changes', ({ pull }) => pull.review('rosa', '', 'changes_requested'), false],
    ['a push', ({ pull }) => pull.push('pat', { 'a.txt': 'other\n' }), false],
    ['a new owner', ({ repo }) => repo.push('ada', { OWNERS: 'approvers: [abe]\n' }), false],
    [
      'a freeze',
      ({ repo }) =>
        repo.push('ada', { [CONFIG]: `${MERGE}release: { freeze: [{ branches: main, milestone: v2.0 }] }` }),
      false,
    ],
    ['merging turned off', ({ repo }) => repo.push('ada', { [CONFIG]: REVIEW }), false],
    ["but not a stranger's /hold", ({ pull }) => pull.comment('sam', '/hold\n/lgtm cancel\n/close'), true],
    ['nor a hold that was lifted', ({ pull }) => ['/hold', '/unhold'].map((body) => pull.comment('tom', body)), true],
  ])('%s', async (_, act, merges) => {
    const bot = await startMerging()
    await bot.ci('unit')
    await bot.approve()
    before(
      bot.sandbox,
      ({ body }) => /MergeStates/.test(body.query),
      () => [act(bot), bot.pending.splice(0)],
    )
    await bot.ci('unit', 'success')
    expect(isMerged(bot.pull)).toBe(merges)
  })

  test('a hold in a review stops nothing once it has been lifted', async () => {
    const { pull, approve, say } = await startMerging()
    pull.review('tom', '/hold', 'commented')
    await approve()
    expect(isMerged(pull)).toBe(false)
    await say(pull, 'tom', '/unhold')
    expect(isMerged(pull)).toBe(true)
  })

  test('a push at the last moment is not merged', async () => {
    const { pull, sandbox, approve } = await startMerging()
    before(sandbox, isMergeCall, () => pull.push('pat', { 'a.txt': 'other\n' }))
    await approve()
    expect(isMerged(pull)).toBe(false)
  })

  test('a merge that failed is not repeated over a hold', async () => {
    const { pull, sandbox, approve } = await startMerging()
    sandbox.network.fault = (request) => {
      if (!isMergeCall(request) || pull.comments.at(-1)?.by === 'tom') return undefined
      pull.comment('tom', '/hold')
      return { status: 502 }
    }
    await approve()
    expect([isMerged(pull), pull.labelNames]).toEqual([false, expect.arrayContaining(['do-not-merge/hold'])])
  })
})

test('a note never vouches for a comment that someone has edited', async () => {
  const { pull, approve, ci, pending } = await startMerging()
  await ci('unit')
  await approve()
  pull.editComment('maya', statusOf(pull), `${statusOf(pull).body} `)
  pending.splice(0)
  await ci('unit', 'success')
  expect([isMerged(pull), statusOf(pull).edit?.by]).toEqual([false, 'maya'])
})

describe('compatibility', () => {
  const breaking = { files: { 'main.go': flags('root', 'keel') }, change: { 'main.go': flags('root') } }

  test('a break waits to be accepted without enforce, even once its label is gone', async () => {
    const { pull, approve, say, deliver } = await startMerging(breaking)
    pull.removeLabel('tom', 'skew/breaking')
    await deliver()
    await approve()
    expect([isMerged(pull), noteOn(pull)]).toEqual([false, expect.stringMatching(/skew-accept/)])
    await say(pull, 'maya', '/skew-accept It was deprecated.')
    expect(isMerged(pull)).toBe(true)
  })

  test.each<[string, (run: any) => unknown]>([
    ['missing', (run) => (run.name = 'other')],
    ['outdated', (run) => (run.externalId = 'v1 pull 1 0123456789ab')],
    ['not checked', (run) => Object.assign(run, { externalId: 'v1 pull 1', conclusion: 'neutral' })],
  ])('a check that is %s blocks until it has been made again', async (_, spoil) => {
    const { pull, pending, attempt, deliver } = await startMerging()
    spoil(pull.check('plimsoll/compatibility'))
    pull.comment('rosa', '/lgtm\n/approve')
    await attempt(pending.shift())
    expect([isMerged(pull), noteOn(pull)]).toEqual([false, expect.stringMatching(/no current verdict/)])
    await deliver()
    expect(isMerged(pull)).toBe(true)
  })
})

test('a shared head waits until the other closes', async () => {
  const { repo, pull, approve, deliver } = await startMerging()
  const twin = repo.openPull('pat', { title: 'The same', head: pull.headSha })
  await deliver()
  for (const each of [twin, pull]) await approve(each)
  expect([isMerged(pull), isMerged(twin)]).toEqual([false, false])
  twin.close('pat')
  await deliver()
  expect(isMerged(pull)).toBe(true)
})

test('a stack merges from the bottom, each on its own verdict', async () => {
  const { repo, pull, approve, deliver } = await startMerging({ config: MERGE.replace('squash', 'merge') })
  repo.git.setRef(`refs/heads/${pull.headRef}`, pull.headSha)
  const top = repo.openPull('pat', { title: 'Paint it', base: pull.headRef, files: { 'b.txt': 'b\n' } })
  for (const each of [pull, top]) each.joinStack('pat', [pull, top])
  await deliver()
  await approve(top)
  expect([isMerged(pull), isMerged(top), noteOn(top)]).toEqual([false, false, expect.stringMatching(/below it/)])
  await approve()
  expect([isMerged(pull), isMerged(top)]).toEqual([true, true])
})

describe('a merge queue', () => {
  async function startQueued() {
    const bot = await startMerging()
    bot.repo.hasMergeQueue = true
    await bot.approve()
    expect([bot.pull.queued?.by, isMerged(bot.pull), noteOn(bot.pull)]).toEqual([
      BOT,
      false,
      'It is in the merge queue.',
    ])
    return bot
  }

  test.each<[string, (bot: any) => unknown]>([
    ['a push', ({ pull }) => pull.push('pat', { 'a.txt': 'other\n' })],
    ['a failed check', ({ ci }) => ci('unit', 'failure')],
    [
      'a freeze',
      ({ repo }) =>
        repo.push('ada', { [CONFIG]: `${MERGE}release: { freeze: [{ branches: main, milestone: v2.0 }] }` }),
    ],
  ])('%s takes the entry back', async (_, act) => {
    const bot = await startQueued()
    await act(bot)
    await bot.recheck()
    expect(bot.pull.queued).toBeUndefined()
  })

  test('a hold takes it back until it is lifted', async () => {
    const { pull, say } = await startQueued()
    await say(pull, 'tom', '/hold')
    expect([pull.queued, noteOn(pull)]).toEqual([undefined, ''])
    await say(pull, 'tom', '/unhold')
    expect(pull.queued).toBeDefined()
  })

  test('what it threw out stays out until the gate is run again', async () => {
    const bot = await startQueued()
    const { pull, repo, sandbox, ci, deliver } = bot
    pull.dequeue('github-merge-queue[bot]', 'failed_checks')
    await ci('unit', 'success')
    await runJobOn('merge', bot)
    expect([pull.queued, noteOn(pull)]).toEqual([undefined, expect.stringMatching(/taken out.*failed_checks/)])
    sandbox.nextSecond()
    repo.rerun('maya', pull.check(GATE)!)
    await deliver()
    expect(pull.queued).toBeDefined()
  })
})

describe('after its own merge', () => {
  test('the milestone and a cherry-pick follow in the same run, and once', async () => {
    const { repo, pull, say, pending, attempt, deliver, clock } = await startMerging({ config: MILESTONE })
    clock.advance(20_000)
    repo.push('ada', { 'old.txt': 'old\n' }, 'release-1')
    await say(pull, 'maya', '/cherry-pick release-1')
    pull.comment('rosa', '/lgtm\n/approve')
    await attempt(pending.shift())
    expect([pull.milestone?.title, repo.items.length]).toEqual(['v2.0', 2])
    const { length } = pull.comments
    await deliver()
    expect([repo.items.length, pull.comments.length]).toEqual([2, length])
  })

  test("they follow from GitHub's webhook if the run was cut off", async () => {
    const { pull, deliver } = await startMerging({ config: MILESTONE })
    pull.merge(BOT)
    await deliver()
    expect(pull.milestone?.title).toBe('v2.0')
  })

  test('and from the scheduled pass in the Action, which hears of none', async () => {
    const bot = await startMerging({ config: MILESTONE })
    bot.pull.merge(BOT)
    await runJobOn('merge', bot)
    expect(bot.pull.milestone?.title).toBe('v2.0')
    bot.pull.setMilestone('maya', null)
    await runJobOn('merge', bot)
    expect(bot.pull.milestone).toBeFalsy()
  })

  test('so does the draft release', async () => {
    const bot = await startMerging({ config: `${MERGE}release: { draft: true }\n` })
    await bot.ci('unit')
    await bot.approve()
    bot.sandbox.daysAgo(0, () => reportCheck(bot.repo, bot.pull.headSha, 'unit', 'success'))
    await runJobOn('merge', bot)
    expect(bot.repo.releases).toMatchObject([{ body: expect.stringContaining('Mend the hull') }])
  })

  test('an answer that was lost is no error', async () => {
    const { pull, sandbox, pending, attempt, logs, clock } = await startMerging({ config: MILESTONE })
    clock.advance(20_000)
    sandbox.network.failOnce(/PUT/, { when: 'after' })
    pull.comment('rosa', '/lgtm\n/approve')
    await attempt(pending.shift())
    expect([pull.milestone?.title, noteOn(pull)]).toEqual(['v2.0', '**Merged.**'])
    expect(logs.filter(({ msg }) => /failed/.test(msg))).toEqual([])
  })

  test('a change to the config is noticed', async () => {
    const { approve, say, issue } = await startMerging({ change: { [CONFIG]: `${MERGE}commands: { kind: false }\n` } })
    const bug = issue()
    await approve()
    await say(bug, 'maya', '/kind bug')
    expect(bug.labelNames).toEqual([])
  })
})

describe("other checks' webhooks", () => {
  test('cost nothing where merging is off, and one request for a commit that is not approved', async () => {
    expect(await (await startMerging({ config: REVIEW })).ci('unit', 'success')).toEqual([])
    expect(await (await startMerging()).ci('unit', 'success')).toHaveLength(1)
  })

  test('share a delivery, which waits until no more can join it', async () => {
    const { repo, pull, pending, clock } = await startMerging()
    const stored = (isOn: boolean) =>
      pending.map(({ id, name, payload }) =>
        deliveryFor(id, name, JSON.stringify(payload), BOT, { merging: { has: () => isOn }, clock }),
      )
    for (const name of ['a', 'b']) reportCheck(repo, pull.headSha, name, 'success')
    reportStatus(repo, pull.headSha, 'c', 'success')
    expect(stored(false)).toEqual([undefined, undefined, undefined])
    const [first, ...rest] = stored(true)
    expect(rest.map((each) => each?.id)).toEqual([first!.id, first!.id])
    clock.advance(timeLeftToShare(first!, clock))
    expect(stored(true)[0]?.id).not.toBe(first!.id)
  })
})

test.each([
  ['gate: true\nmerge: { enabled: true }', /merge.enabled needs review.enabled/],
  ['review: { enabled: true, requireLabels: [] }\nmerge: { enabled: true }', /needs lgtm or approved/],
  [`${REVIEW}merge: { enabled: true, method: ff }`, /merge.method/],
])('%j is a config error', (text, message) => {
  expect(parseConfig(CONFIG, text)).toMatchObject({ problems: [{ line: 2, message: expect.stringMatching(message) }] })
})
