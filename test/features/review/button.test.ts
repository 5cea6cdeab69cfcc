import { expect, test } from 'vitest'
import { gateOf, OWNERS_FILES, startReview, statusOf } from '../../support/review.js'
import { repliesOn } from '../../support/story.js'

const BOTH = ['approved', 'lgtm']
const CONFIG = '.github/plimsoll.yml'
const OFF = 'review: { enabled: true, button: false }'

async function start(options = {}) {
  const story = await startReview(undefined, options)
  const { sandbox, pull, deliver } = story
  const press = (login, state: any = 'approved', body = '') => (sandbox.nextSecond(), pull.review(login, body, state))
  const after = async (act: () => unknown) => (sandbox.nextSecond(), act(), await deliver(), pull.labelNames)
  return { ...story, press, after }
}
type Story = Awaited<ReturnType<typeof start>>

test.each([
  ['an approver', 'dora', BOTH, undefined],
  ['a reviewer', 'rex', ['lgtm'], undefined],
  ['a writer', 'maya', ['lgtm'], undefined],
  ['the owner of another directory', 'abe', [], undefined],
  ['an outsider', 'sam', [], undefined],
  ['a bot', 'helper[bot]', [], undefined],
  ['an approver, with the button off,', 'dora', [], OFF],
  [
    'one who may only approve',
    'dora',
    ['approved'],
    'review: { enabled: true }\ncommands: { lgtm: { allow: [admin] } }',
  ],
  ['an approver, with /approve off,', 'dora', ['lgtm'], 'review: { enabled: true }\ncommands: { approve: false }'],
])('an Approve from %s counts as far as they may, and draws no reply', async (_, login, labels, config) => {
  const { pull, press, after, recheck } = await start({ config })
  expect(await after(() => press(login))).toEqual(labels)
  expect([gateOf(pull), repliesOn(pull).length, await recheck()]).toEqual([
    labels === BOTH ? 'success' : 'failure',
    1,
    [],
  ])
})

test('one whose webhook is lost is made good by the recheck, once', async () => {
  const { pull, press, pending, recheck } = await start()
  press('dora')
  pending.length = 0
  expect([await recheck(), gateOf(pull), await recheck()]).toEqual([[1], 'success', []])
})

test.each<[string, (story: Story) => unknown]>([
  ['a push', ({ pull }) => pull.push('pat', { 'docs/a.md': 'b\n' })],
  ['a new base', ({ repo, pull }) => (repo.push('ada', { v: '1' }, 'release-1'), pull.retarget('pat', 'release-1'))],
])('it does not count if %s comes before it is read', async (_, act) => {
  const story = await start()
  expect(await story.after(() => (story.press('dora'), act(story)))).toEqual([])
})

test('like the commands, it outlives a clean rebase, and a push takes lgtm but not the approval', async () => {
  const { repo, pull, press, after } = await start()
  await after(() => press('dora'))
  expect(await after(() => (repo.push('ada', { other: 'x' }), pull.rebase('pat')))).toEqual(BOTH)
  expect(await after(() => pull.push('pat', { 'docs/a.md': 'b\n' }))).toEqual(['approved'])
  expect(await after(() => pull.push('pat', { 'docs/new.md': 'b\n' }))).toEqual([])
  expect(await after(() => press('dora'))).toEqual(BOTH)
})

test.each<[string, (story: Story) => unknown, string[]]>([
  ['a dismissal', ({ pull }) => pull.dismissReview('ada', pull.reviews[0]!), []],
  ['a request for changes', ({ press }) => press('dora', 'changes_requested'), []],
  [
    'a dismissed request for changes',
    ({ pull, press }) => pull.dismissReview('ada', press('dora', 'changes_requested')),
    [],
  ],
  ['lost access', ({ repo }) => repo.grant('ada', 'dora', null), []],
  ['turning the button off', ({ repo }) => repo.push('ada', { [CONFIG]: OFF }), []],
  ['a deleted status comment', ({ pull }) => pull.deleteComment('ada', statusOf(pull)), []],
  ['an edited one', ({ pull }) => pull.editComment('ada', statusOf(pull), `${statusOf(pull).body}.`), []],
  ['a later comment', ({ press }) => press('dora', 'commented', 'One more thing.'), BOTH],
])('after %s, even unheard, it leaves %j', async (_, act, labels) => {
  const story = await start()
  const { pull, press, after, pending, recheck } = story
  await after(() => press('dora'))
  act(story)
  pending.length = 0
  await recheck()
  expect([pull.labelNames, gateOf(pull), await recheck()]).toEqual([
    labels,
    labels === BOTH ? 'success' : 'failure',
    [],
  ])
})

test.each<[string, (story: Story) => unknown, string[]]>([
  ['/lgtm cancel', ({ pull }) => pull.comment('pat', '/lgtm cancel'), ['approved']],
  ['/approve cancel', ({ pull }) => pull.comment('dora', '/approve cancel'), ['lgtm']],
  ['taking a label off', ({ pull }) => pull.removeLabel('maya', 'lgtm'), ['approved']],
])('%s cancels it for good, though the review stands', async (_, act, labels) => {
  const story = await start()
  await story.after(() => story.press('dora'))
  expect(await story.after(() => act(story))).toEqual(labels)
  expect(await story.after(() => story.press('sam'))).toEqual(labels)
})

test('a command in the review has the last word', async () => {
  const { press, after } = await start()
  expect(await after(() => press('dora', 'approved', '/approve cancel'))).toEqual(['lgtm'])
})

test("when one person's Approve goes, another's still gives lgtm", async () => {
  const { pull, press, after } = await start()
  await after(() => press('dora'))
  await after(() => press('maya'))
  expect(await after(() => pull.dismissReview('ada', pull.reviews[1]!))).toEqual(BOTH)
  expect(await after(() => pull.dismissReview('ada', pull.reviews[0]!))).toEqual([])
})

test("whoever pushed to a bot's pull request gives it nothing", async () => {
  const { sandbox, repo, deliver } = await start()
  const pull = repo.openPull('dependabot[bot]', { title: 'Bump', files: { 'docs/a.md': 'a' } })
  pull.push('dora', { 'docs/b.md': 'b' })
  await deliver()
  sandbox.nextSecond()
  pull.review('dora', '', 'approved')
  await deliver()
  expect(pull.labelNames).toEqual([])
})

test('turning review on counts the approvals that are already there', async () => {
  const { repo, pull, press, after, recheck } = await start({ config: 'gate: true', files: OWNERS_FILES })
  await after(() => press('dora'))
  repo.push('ada', { [CONFIG]: 'review: { enabled: true }' })
  await recheck()
  expect([pull.labelNames, gateOf(pull)]).toEqual([BOTH, 'success'])
})

test('it costs no more requests than the two commands', async () => {
  const [byButton, byComment] = [await start(), await start()]
  byButton.press('dora')
  byComment.pull.comment('dora', '/lgtm\n/approve')
  expect((await byButton.deliver()).length).toBeLessThanOrEqual((await byComment.deliver()).length)
})

test('in the second of a push, it counts only for the commit that it names', async () => {
  const { sandbox, pull, deliver } = await startReview()
  const now = sandbox.now() + 1000
  sandbox.now = () => now
  pull.review('rosa', '', 'approved')
  pull.push('pat', { 'docs/a.md': 'b\n' })
  await deliver()
  expect([gateOf(pull), pull.check('plimsoll/merge-gate')]).toMatchObject([
    'failure',
    { summary: expect.stringContaining('It needs the Approve button or `/approve`') },
  ])
  pull.review('rosa', '', 'approved')
  await deliver()
  expect(gateOf(pull)).toBe('success')
})
