import { describe, expect, test } from 'vitest'
import { BOT } from '../../../sandbox/model.js'
import { HOLD } from '../../../src/core/labels.js'
import { decide } from '../../framework/commands/decide.js'
import { GATE, gateOf, OWNERS_FILES, REVIEW, startReview } from '../../support/review.js'

async function passing(...args: Parameters<typeof startReview>) {
  const story = await startReview(...args)
  await story.say(story.pull, 'dora', '/lgtm\n/approve')
  expect(gateOf(story.pull)).toBe('success')
  return story
}

test('a login in OWNERS counts only as a collaborator or a member', async () => {
  const { repo, pull, say, recheck } = await startReview(undefined, { files: { OWNERS: 'approvers: [gone]' } })
  expect(await say(pull, 'gone', '/lgtm\n/approve\n/hold')).toEqual([expect.stringContaining('only for collaborators')])
  expect(pull.labelNames).toEqual([])
  repo.owner.members.push('gone')
  await recheck()
  await say(pull, 'gone', '/lgtm\n/approve')
  expect(gateOf(pull)).toBe('success')
  repo.owner.members.pop()
  await recheck()
  expect([pull.labelNames, gateOf(pull)]).toEqual([[], 'failure'])
})

describe('a file whose approvers have all lost access', () => {
  const sealed = (names: string) => `options: { no_parent_owners: true }\napprovers: [${names}]`

  test.each([
    ['rosa', 'gone', 'rosa', ['approve']],
    ['rosa', 'gone', 'maya', []],
    ['left', 'gone', 'maya', ['approve']],
    ['left', 'gone', 'tom', []],
    ['left', 'gone', 'gone', []],
    ['rosa', 'gone, abe', 'rosa', []],
    ['rosa', 'mel, gone', 'rosa', []],
  ])('under %s, with the approvers %s, /approve by %s gives %j', async (root, names, login, requests) => {
    const files = { OWNERS: `approvers: [${root}]`, 'api/OWNERS': sealed(names) }
    expect((await decide(login, '/approve', { config: REVIEW, files, change: { 'api/a': 'a' } })).requests).toEqual(
      requests,
    )
  })

  test('goes to the owners above, until one of them is back', async () => {
    const { repo, pull, say, recheck } = await startReview({ 'api/OWNERS': sealed('dora') })
    repo.grant('ada', 'abe', null)
    await recheck()
    await say(pull, 'rosa', '/approve')
    await say(pull, 'maya', '/lgtm')
    expect([gateOf(pull), await recheck()]).toEqual(['success', []])
    repo.roles.abe = 'read'
    await recheck()
    expect([pull.labelNames, gateOf(pull)]).toEqual([['lgtm'], 'failure'])
  })
})

test.each([
  ['rosa', 'writers: [dora, dan, Rosa]', []],
  ['rosa', 'writers: [dora, dan]\n  abe: [rosa]', []],
  ['rosa', 'writers: [dora, rex]', ['approved']],
])('%s approving the aliases %j gives %j', async (login, aliases, labels) => {
  const { pull, say } = await startReview({ OWNERS_ALIASES: `aliases:\n  ${aliases}\n` })
  const replies = await say(pull, login, '/approve')
  expect([pull.labelNames, replies.some((reply) => reply.includes('adds you'))]).toEqual([labels, labels.length === 0])
})

test.each([
  ['abe', []],
  ['abe, rosa', ['approve']],
])('rosa approving the repair of an alias that had %j, and has her: %j', async (before, requests) => {
  const files = { OWNERS: 'approvers: [rosa]', OWNERS_ALIASES: `aliases:\n  api: [${before}\n` }
  const change = { OWNERS_ALIASES: 'aliases:\n  api: [abe, rosa]\n' }
  expect((await decide('rosa', '/approve', { config: REVIEW, files, change })).requests).toEqual(requests)
})

test('approvers who would all join an alias are told how to go about it', async () => {
  const setting = {
    files: { OWNERS: 'approvers: [rosa, abe]' },
    change: { OWNERS_ALIASES: 'aliases: { leads: [rosa, abe] }' },
  }
  const replies = [expect.stringContaining('separate pull requests')]
  expect(await decide('rosa', '/approve', { config: REVIEW, ...setting })).toMatchObject({ replies, requests: [] })
})

test.each([
  ['', ['approved']],
  ['  one: [rosa]\n', []],
])(
  'rosa, dropped from an alias since the branch was cut, approves a change that ends in %j: %j',
  async (end, labels) => {
    const aliases = (one: string, two: string) => `aliases:\n  one: [${one}]\n  x: [q]\n  y: [q]\n  two: [${two}]\n`
    const files = { OWNERS: 'approvers: [rosa]', OWNERS_ALIASES: aliases('rosa, dan', 'dora') }
    const { repo, pull, say } = await startReview(
      { OWNERS_ALIASES: aliases('rosa, dan', 'dora, rex') + end },
      { files },
    )
    repo.push('ada', { OWNERS_ALIASES: aliases('dan', 'dora') })
    await say(pull, 'rosa', '/approve')
    expect(pull.labelNames).toEqual(labels)
  },
)

test('an approval of the aliases does not cover the approver joining one later', async () => {
  const { pull, say, deliver } = await startReview({ OWNERS_ALIASES: 'aliases: { writers: [dora] }' })
  await say(pull, 'rosa', '/approve')
  pull.push('pat', { OWNERS_ALIASES: 'aliases: { writers: [rosa] }' })
  await deliver()
  expect(pull.labelNames).toEqual([])
})

test('a refused lookup on one pull request does not keep another from its recheck', async () => {
  const { sandbox, repo, pull, deliver, recheck } = await passing()
  const other = repo.openPull('pat', { title: 'Other', files: { z: 'z' } })
  other.review('sam', 'No.', 'changes_requested')
  await deliver()
  repo.push('ada', { 'docs/OWNERS': 'approvers: [dan]' })
  sandbox.network.fault = ({ url }) => (url.pathname.includes('collaborators/sam') ? { status: 403 } : undefined)
  expect([(await recheck()).toSorted((a, b) => a - b), gateOf(pull)]).toEqual([[1, 2], 'failure'])
})

describe('a request for changes', () => {
  test('fails the gate only from someone who could approve', async () => {
    const { pull, deliver } = await passing()
    for (const login of ['sam', 'rex', 'abe', 'maya']) pull.review(login, 'No.', 'changes_requested')
    await deliver()
    expect(gateOf(pull)).toBe('success')
    pull.review('rosa', 'No.', 'changes_requested')
    pull.review('rosa', 'Still no.')
    await deliver()
    expect(pull.check(GATE)).toMatchObject({
      conclusion: 'failure',
      summary: expect.stringContaining('`rosa` has requested'),
    })
  })

  test.each<[string, (pull) => unknown]>([
    ['approving', (pull) => pull.review('rosa', '', 'approved')],
    ['/approve', (pull) => pull.comment('rosa', '/approve')],
    ['dismissal', (pull) => pull.dismissReview('ada', pull.reviews[0])],
  ])('ends with %s', async (_, end) => {
    const { sandbox, pull, deliver, recheck } = await passing()
    pull.review('rosa', 'No.', 'changes_requested')
    await deliver()
    sandbox.nextSecond()
    end(pull)
    await deliver()
    expect([gateOf(pull), await recheck()]).toEqual(['success', []])
  })

  test('stands again once the command that withdrew it is cancelled', async () => {
    const { sandbox, pull, say } = await passing()
    pull.review('rosa', 'No.', 'changes_requested')
    const after = async (body) => (sandbox.nextSecond(), await say(pull, 'rosa', body), gateOf(pull))
    expect([await after('/approve'), await after('/approve cancel')]).toEqual(['success', 'failure'])
  })

  test('is not buried by a hundred other reviews', async () => {
    const { sandbox, pull, deliver } = await passing()
    sandbox.daysAgo(0, () => Array.from({ length: 100 }, () => pull.review('sam', '', 'approved')))
    pull.review('rosa', 'No.', 'changes_requested')
    await deliver()
    expect(gateOf(pull)).toBe('failure')
  })
})

test.each([false, true])('a dismissed review takes its commands with it (in its comment: %s)', async (inComment) => {
  const { pull, deliver } = await startReview()
  if (inComment) pull.replyInThread('dora', '/lgtm\n/approve')
  else pull.review('dora', '/lgtm\n/approve', 'approved')
  await deliver()
  expect(gateOf(pull)).toBe('success')
  pull.dismissReview('ada', pull.reviews[0]!)
  await deliver()
  expect([pull.labelNames, gateOf(pull)]).toEqual([[], 'failure'])
})

describe("a bot's pull request", () => {
  test.each<[string, string, (pull) => unknown]>([
    ['pushed to', 'dependabot[bot]', (pull) => pull.push('maya', { b: 'b' })],
    [
      "pushed another's commit to",
      'dependabot[bot]',
      (pull) => {
        const commit = { ref: 'refs/heads/x', parent: pull.headSha, files: { b: 'b' }, by: 'x', at: 0, message: '' }
        pull.moveTo('maya', pull.repo.git.commit(commit))
        pull.timeline.pop()
      },
    ],
    ['asked Copilot for', 'copilot-swe-agent[bot]', (pull) => pull.assign('copilot-swe-agent[bot]', 'maya')],
  ])('takes no lgtm from whoever %s it', async (_, bot, act) => {
    const { repo, say } = await startReview()
    const pull = repo.openPull(bot, { title: 'Bump', files: { a: 'a' } })
    act(pull)
    pull.assign('ada', 'ada')
    expect(await say(pull, 'maya', '/lgtm')).toContainEqual(expect.stringContaining('count as its author'))
    expect(pull.labelNames).toEqual([])
    await say(pull, 'ada', '/lgtm')
    expect(pull.labelNames).toEqual(['lgtm'])
  })

  test.each(['mergify/bp/main/pr-2', 'backport-2-to-main'])(
    "on the branch %s takes no lgtm from the original's author",
    async (branch) => {
      const { repo, say } = await startReview()
      repo.openPull('maya', { title: 'Mend', files: { a: 'a' } })
      const pull = repo.openPull('backporter[bot]', { title: 'Pick', files: { b: 'b' }, branch })
      expect(await say(pull, 'maya', '/lgtm')).toContainEqual(expect.stringContaining('count as its author'))
    },
  )

  test('keeps the lgtm of a reviewer who then rebases it', async () => {
    const { repo, say, deliver } = await startReview()
    const pull = repo.openPull('dependabot[bot]', { title: 'Bump', files: { a: 'a' } })
    await say(pull, 'maya', '/lgtm')
    repo.push('ada', { c: 'c' })
    repo.world.nextSecond()
    pull.rebase('maya')
    await deliver()
    expect(pull.labelNames).toEqual(['lgtm'])
  })

  test("a backport is its original's author's to hold, and not to review", async () => {
    const { repo, say, deliver } = await startReview()
    const original = repo.openPull('rosa', { title: 'Mend', files: { a: 'a' } })
    const pull = repo.openPull(BOT, {
      title: 'Pick',
      files: { b: 'b' },
      branch: `cherry-pick-${original.number}-to-main`,
    })
    await deliver()
    await say(pull, 'sam', '/skew')
    await say(pull, 'rosa', '/lgtm\n/hold\n/retitle Picked')
    expect([pull.labelNames, pull.title]).toEqual([[HOLD], 'Picked'])
    await say(pull, 'rosa', '/unhold')
    expect(pull.labelNames).toEqual([])
  })
})

test('an owner may hold, and lifts only their own hold, which the author cannot', async () => {
  const { pull, say } = await startReview()
  const heldAfter = async (login: string, body: string) => (
    await say(pull, login, body), pull.labelNames.includes(HOLD)
  )
  expect([
    await heldAfter('abe', '/hold'),
    await heldAfter('dora', '/hold'),
    await heldAfter('pat', '/unhold'),
    await heldAfter('dan', '/unhold'),
    await heldAfter('dora', '/unhold'),
    await heldAfter('pat', '/hold'),
    await heldAfter('dora', '/unhold'),
  ]).toEqual([false, true, true, true, false, true, true])
})

test("an owner's hold on top of the author's stays when their file leaves the pull request", async () => {
  const { sandbox, pull, say } = await startReview({ 'docs/a.md': 'a', b: 'b' })
  await say(pull, 'pat', '/hold')
  sandbox.nextSecond()
  await say(pull, 'dora', '/hold')
  pull.push('pat', { 'docs/a.md': null })
  await say(pull, 'pat', '/unhold')
  expect(pull.labelNames).toEqual([HOLD])
})

describe('a stacked pull request', () => {
  async function stacked(config: string, below = {}) {
    const story = await startReview({ 'docs/a.md': 'a', ...below }, { config, files: OWNERS_FILES })
    const { repo, pull: low, deliver } = story
    repo.git.setRef('refs/heads/layer', low.headSha)
    const top = repo.openPull('pat', { title: 'Top', base: 'layer', files: { 'docs/b.md': 'b' } })
    await deliver()
    for (const pull of [low, top]) pull.joinStack('pat', [low, top])
    await deliver()
    return { ...story, low, top }
  }

  test("is under its trunk's freeze", async () => {
    const { top, recheck } = await stacked('release: { freeze: { milestone: v2.0, branches: main } }')
    expect([gateOf(top), await recheck()]).toEqual(['failure', []])
  })

  test("is under its trunk's OWNERS, and keeps its review when the one below merges", async () => {
    const { low, top, say, deliver } = await stacked(REVIEW, { 'docs/OWNERS': 'approvers: [pat, dora]' })
    await say(top, 'pat', '/approve')
    expect(top.labelNames).toEqual([])
    await say(top, 'dora', '/approve\n/lgtm')
    low.merge('ada')
    top.retarget('ada', 'main')
    await deliver()
    expect([top.labelNames, gateOf(top)]).toEqual([['approved', 'lgtm'], 'success'])
  })

  test('follows the one below to another trunk', async () => {
    const { repo, low, top, deliver } = await stacked('release: { freeze: { milestone: v2.0, branches: next } }')
    repo.push('ada', { VERSION: '2' }, 'next')
    low.setMilestone('ada', 'v2.0')
    low.retarget('pat', 'next')
    await deliver()
    expect([gateOf(low), gateOf(top)]).toEqual(['success', 'failure'])
  })

  test("is under its trunk's enforce", async () => {
    const { top, deliver } = await stacked('compatibility: { branches: { main: { enforce: true } } }')
    top.push('pat', { 'go.mod': 'require (' })
    await deliver()
    expect(top.check('plimsoll/compatibility')?.conclusion).toBe('failure')
  })

  test('passes a merge queue only with all that is below it', async () => {
    const { repo, low, top, say, deliver } = await stacked('gate: true')
    const queued = async () => {
      const sha = top.enqueue('ada')
      await deliver()
      return repo.checkRuns.findLast((run) => run.name === GATE && run.headSha === sha)?.title
    }
    expect(await queued()).toBe('Ready to merge')
    await say(low, 'tom', '/hold')
    expect(repo.checkRuns.findLast((run) => run.headSha === top.queued?.head)?.title).toBe('#2 waits for #1 below it')
    expect(await queued()).toBe('#2 waits for #1 below it')
  })
})
