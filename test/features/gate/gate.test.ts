import { describe, expect, test } from 'vitest'
import { describeRequest } from '../../../sandbox/exchange.js'
import { isWorkInProgress } from '../../../src/features/gate/inputs.js'
import { startBot } from '../../support/bot.js'
import { GATE, gateOf, REVIEW, startReview } from '../../support/review.js'

const plain = () => startReview(undefined, { config: 'gate: true' })
const runOn = (repo, sha) => repo.checkRuns.findLast((run) => run.name === GATE && run.headSha === sha)

test('there is none unless the config asks', async () => {
  const { pull, say } = await startReview(undefined, { config: '' })
  await say(pull, 'tom', '/hold')
  expect(pull.check(GATE)).toBeUndefined()
})

test.each([
  ['WIP', true],
  ['[WIP] Mend', true],
  ['wip: mend', true],
  ['🚧 WIP mend', true],
  ['[release-1.2] WIP: mend', true],
  ['[release-1.2][WIP] Mend', true],
  ['🚧 [api] [v2] - (wip) mend', true],
  ['[release-1.2] Mend the WIP check', false],
  ['[]'.repeat(128), false],
  ['[api, WIP] Mend', true],
  ['(api) WIP: mend', true],
  [':bug: WIP: mend', true],
  ['[mend the WIP check] Again', false],
  ['fix(board): WIP limit is ignored', false],
  ['WIP-123: mend', false],
  ['Wipe the deck', false],
  ['Mend the WIP check', false],
  ['wip_limit is ignored', false],
])('the title %j holds it: %s', (title, holds) => expect(isWorkInProgress(title)).toBe(holds))

test.each<[string, (pull) => unknown, (pull) => unknown]>([
  ['a hold', (pull) => pull.comment('tom', '/hold'), (pull) => pull.comment('tom', '/unhold')],
  [
    'a label by hand',
    (pull) => pull.addLabel('tom', 'Do-Not-Merge/legal'),
    (pull) => pull.removeLabel('tom', 'do-not-merge/legal'),
  ],
  [
    "another bot's label",
    (pull) => pull.addLabel('cla[bot]', 'do-not-merge'),
    (pull) => pull.removeLabel('cla[bot]', 'do-not-merge'),
  ],
  ['a title', (pull) => pull.retitle('pat', 'WIP: mend'), (pull) => pull.retitle('pat', 'Mend')],
  ['/retitle', (pull) => pull.comment('pat', '/retitle [WIP] mend'), (pull) => pull.comment('pat', '/retitle Mend')],
  ['a draft', (pull) => pull.setDraft('pat', true), (pull) => pull.setDraft('pat', false)],
])('%s fails it until that is undone', async (_, act, undo) => {
  const { pull, deliver } = await plain()
  const seen = [gateOf(pull)]
  for (const step of [act, undo]) {
    step(pull)
    await deliver()
    seen.push(gateOf(pull))
  }
  expect(seen).toEqual(['success', 'failure', 'success'])
})

test('it lists all that is missing', async () => {
  const config = 'review: { enabled: true, requireLabels: [lgtm, approved, qa] }\nreleaseNotes: { required: true }'
  const { pull, say } = await startReview({ 'api/a.txt': 'a' }, { config })
  pull.setDraft('pat', true)
  pull.addLabel('other[bot]', 'lgtm')
  await say(pull, 'tom', '/hold')
  expect(`${pull.check(GATE)?.title}\n\n${pull.check(GATE)?.summary}`).toMatchSnapshot()
})

test("another bot's lgtm and approved are left on, and do not pass it", async () => {
  const { pull, deliver } = await startReview()
  for (const label of ['lgtm', 'approved']) pull.addLabel('other[bot]', label)
  await deliver()
  expect([pull.labelNames, gateOf(pull)]).toEqual([['approved', 'lgtm'], 'failure'])
  expect(pull.check(GATE)?.summary).toContain('nobody who may give it')
})

test("a required label takes triage, and the repository's names hold", async () => {
  const config =
    'review: { enabled: true, requireLabels: [lgtm, area/hull] }\nlabels: { names: { lgtm: ship-it, do-not-merge/hold: paused } }'
  const { pull, say } = await startReview(undefined, { config })
  await say(pull, 'rex', '/lgtm\n/area hull')
  expect([pull.labelNames, gateOf(pull)]).toEqual([['ship-it'], 'failure'])
  await say(pull, 'tom', '/area hull')
  expect(gateOf(pull)).toBe('success')
  await say(pull, 'tom', '/hold')
  expect([pull.labelNames, gateOf(pull)]).toEqual([['area/hull', 'paused', 'ship-it'], 'failure'])
})

test('a release note passes it in the same run', async () => {
  const { pull, deliver } = await startReview(undefined, { config: 'releaseNotes: { required: true }' })
  expect(pull.check(GATE)?.title).toBe('#1 needs a release note')
  pull.editBody('pat', '```release-note\nMends the hull.\n```')
  await deliver()
  expect(gateOf(pull)).toBe('success')
})

test('what does not concern it costs nothing more, and an unchanged verdict is not published again', async () => {
  const { repo, pull, say, deliver } = await startReview()
  await say(pull, 'pat', '/area deck')
  pull.comment('pat', '/area hull')
  expect(await deliver()).toHaveLength(1)
  const { length } = repo.checkRuns
  pull.retitle('pat', 'Mend the whole hull')
  await deliver()
  expect(repo.checkRuns).toHaveLength(length)
})

test('a base that is rewound brings unreviewed lines into the diff, and the recheck finds that', async () => {
  const { repo, say, deliver, recheck } = await startReview()
  repo.push('ada', { 'docs/x': 'a\nb\nc\n' })
  const good = repo.git.resolve('main')!
  repo.push('ada', { 'docs/x': 'bad\nb\nc\n' })
  const pull = repo.openPull('pat', { title: 'Mend', files: { 'docs/x': 'bad\nb\nmended\n' } })
  await deliver()
  await say(pull, 'dora', '/lgtm\n/approve')
  expect(gateOf(pull)).toBe('success')
  repo.git.setRef('refs/heads/main', good)
  Object.assign(pull, { baseSha: good, files: repo.git.changes(good, pull.headSha) })
  await recheck()
  expect(gateOf(pull)).toBe('failure')
})

describe('it fails closed', () => {
  test.each([/compare/, /graphql/, /GET .*check-runs/])('when %s is refused', async (call) => {
    const { sandbox, pull, say, deliver } = await startReview()
    await say(pull, 'dora', '/lgtm\n/approve')
    pull.push('pat', {})
    sandbox.network.fault = (request) => (call.test(describeRequest(request)) ? { status: 403 } : undefined)
    await deliver()
    expect(gateOf(pull)).toBe('failure')
  })

  test('or else says that it could not', async () => {
    const { sandbox, pull, say } = await plain()
    sandbox.network.failOnce(/POST .*check-runs/, { status: 422 })
    expect(await say(pull, 'tom', '/hold')).toEqual([expect.stringMatching(/merge gate update .* did not go through/)])
  })

  test('when an attempt was cut off between the label and the gate', async () => {
    const { pull, pending, attempt } = await plain()
    pull.comment('tom', '/close\n/reopen\n/hold')
    pull.addLabel('plimsoll[bot]', 'do-not-merge/hold')
    await attempt(pending[0], { isRepeat: true })
    expect(gateOf(pull)).toBe('failure')
  })
})

describe('with an invalid config', () => {
  const CONFIG = '.github/plimsoll.yml'

  test.each(['labels: maybe', 'reveiw: { enabled: true }'])('%j fails it until the repair', async (config) => {
    const { repo, pull, recheck } = await startReview(undefined, { config })
    expect([gateOf(pull), await recheck()]).toEqual(['failure', []])
    repo.push('ada', { [CONFIG]: 'labels: { size: false }' })
    await recheck()
    expect([gateOf(pull), pull.check('plimsoll/compatibility')?.conclusion]).toEqual(['success', 'success'])
  })

  test("a bot's repair is not approved by whoever pushed to it", async () => {
    const { repo, deliver } = await startBot({ config: 'gate: maybe' })
    const pull = repo.openPull('copilot-swe-agent[bot]', { title: 'Repair', files: { [CONFIG]: 'gate: false' } })
    pull.push('maya', { [CONFIG]: 'gate: true' })
    const after = async (login) => (pull.review(login, '', 'approved'), await deliver(), gateOf(pull))
    expect([await after('maya'), await after('ada')]).toEqual(['failure', 'success'])
  })

  test('no review passes it', async () => {
    const { pull, deliver } = await startReview(undefined, { config: 'gate: maybe' })
    pull.review('ada', '', 'approved')
    await deliver()
    expect(pull.check(GATE)).toMatchObject({ conclusion: 'failure', summary: expect.stringContaining(CONFIG) })
  })

  test("a repair waits for a writer's approval of its head", async () => {
    const { pull, deliver } = await startReview({ [CONFIG]: 'gate: true' }, { config: 'gate: maybe' })
    const after = async (act) => (act(), await deliver(), gateOf(pull))
    expect(await after(() => pull.review('tom', '', 'approved'))).toBe('failure')
    expect(await after(() => pull.review('maya', '', 'approved'))).toBe('success')
    expect(await after(() => pull.dismissReview('ada', pull.reviews[1]!))).toBe('failure')
    expect(await after(() => pull.review('maya', '', 'approved'))).toBe('success')
    expect(await after(() => pull.push('pat', { [CONFIG]: 'gate: false' }))).toBe('failure')
  })
})

describe('in a merge queue', () => {
  test("the group's commit gets the pull request's verdict, judged afresh", async () => {
    const { repo, pull, say, deliver } = await startReview()
    const queued = async () => {
      const sha = pull.enqueue('ada')
      await deliver()
      return runOn(repo, sha)?.conclusion
    }
    expect(await queued()).toBe('failure')
    await say(pull, 'dora', '/lgtm\n/approve')
    expect(await queued()).toBe('success')
    repo.push('ada', { OWNERS_ALIASES: 'aliases: { writers: [dan] }' })
    expect(await queued()).toBe('failure')
  })

  test('a hold reaches a commit that had passed', async () => {
    const { repo, pull, say } = await plain()
    const sha = pull.enqueue('ada')
    await say(pull, 'sam', 'Nearly there.')
    expect(runOn(repo, sha).conclusion).toBe('success')
    await say(pull, 'tom', '/hold')
    expect(runOn(repo, sha).conclusion).toBe('failure')
  })

  test('a group that names no pull request fails', async () => {
    const { repo, pull, pending, deliver } = await plain()
    const sha = pull.enqueue('ada')
    pending[0].payload.merge_group.head_ref = 'refs/heads/gh-readonly-queue/main/other'
    await deliver()
    expect(runOn(repo, sha)).toMatchObject({ conclusion: 'failure', title: 'This merge group could not be judged' })
  })
})

describe('a second pull request with the same head', () => {
  async function sharedHead() {
    const story = await startReview()
    story.repo.push('ada', { 'docs/OWNERS': 'approvers: [pat]' }, 'scratch')
    const sibling = story.repo.openPull('pat', { title: 'Same head', head: story.pull.headSha, base: 'scratch' })
    await story.deliver()
    await story.say(sibling, 'pat', '/approve')
    await story.say(sibling, 'maya', '/lgtm')
    expect(sibling.labelNames).toEqual(['approved', 'lgtm'])
    return { ...story, sibling }
  }

  test("never passes the first one's gate, and both pass once both are ready", async () => {
    const { repo, pull, say } = await sharedHead()
    expect(repo.checkRuns.filter(({ name, conclusion }) => name === GATE && conclusion === 'success')).toEqual([])
    await say(pull, 'dora', '/lgtm\n/approve')
    expect(gateOf(pull)).toBe('success')
  })

  test.each<[string, (pull) => unknown]>([
    ['closed', (pull) => pull.close('ada')],
    ['closed by command', (pull) => pull.comment('pat', '/close')],
    ['pushed to', (pull) => pull.push('pat', { 'b.md': 'b' })],
  ])('passes once the first is %s', async (_, act) => {
    const { pull, sibling, deliver } = await sharedHead()
    act(pull)
    await deliver()
    expect(gateOf(sibling)).toBe('success')
  })

  test('is held though the other was judged while its hold was being written', async () => {
    const { sandbox, repo, pull, pending, deliver, attempt } = await plain()
    const sibling = repo.openPull('sam', { title: 'Same head', head: pull.headSha, draft: true })
    await deliver()
    sibling.setDraft('sam', false)
    // The first one's failure lands between the second one's reads and its write.
    sandbox.network.fault = (request) => {
      if (/^POST .*check-runs/.test(describeRequest(request)))
        sandbox.daysAgo(0, () => pull.addLabel('tom', 'do-not-merge/hold'))
      return undefined
    }
    await attempt(pending.shift())
    await deliver()
    expect(gateOf(pull)).toBe('failure')
  })

  test('holds nothing once closed, however many there were', async () => {
    const { repo, pull, say, deliver } = await plain()
    const others = Array.from({ length: 22 }, () => repo.openPull('sam', { title: 'WIP', head: pull.headSha }))
    await deliver()
    expect(gateOf(pull)).toBe('failure')
    for (const other of others) other.state = 'closed'
    await say(pull, 'pat', '/skew')
    expect(gateOf(pull)).toBe('success')
  })

  test('counts though its webhook was lost', async () => {
    const { repo, pull, pending, say } = await startReview()
    repo.openPull('sam', { title: 'Same head', head: pull.headSha })
    pending.length = 0
    await say(pull, 'dora', '/lgtm\n/approve')
    expect(gateOf(pull)).toBe('failure')
  })

  test.each([
    [true, 'failure'],
    [false, 'neutral'],
  ])("does not clear the first one's compatibility check, with enforce %s", async (enforce, conclusion) => {
    const module = (go) => ({
      'go.mod': `module example.com/ship\n\ngo ${go}\n`,
      'package.json': `{"name":"ship","engines":{"node":">=${go.slice(2)}"}}`,
    })
    const { repo, deliver } = await startBot({
      config: `${REVIEW}compatibility: { enforce: ${enforce} }`,
      files: module('1.20'),
    })
    const pull = repo.openPull('pat', { title: 'Raise the floor', files: module('1.22') })
    await deliver()
    const { length } = repo.checkRuns
    const { annotations } = pull.check('plimsoll/compatibility')!
    const raised = pull.headSha
    pull.push('pat', { 'b.md': 'b' })
    repo.git.setRef('refs/heads/raised', raised)
    repo.openPull('pat', { title: 'Same head', head: pull.headSha, base: 'raised' })
    await deliver()
    const since = repo.checkRuns.slice(length).filter(({ name }) => name === 'plimsoll/compatibility')
    expect(new Set(since.map((run) => run.conclusion))).toEqual(new Set([conclusion]))
    expect([annotations.length > 0, pull.check('plimsoll/compatibility')?.annotations]).toEqual([true, annotations])
  })
})
