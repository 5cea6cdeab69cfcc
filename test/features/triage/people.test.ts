import fc from 'fast-check'
import { expect, test } from 'vitest'
import { HOUR } from '../../../src/core/clock.js'
import { namesIn } from '../../../src/features/triage/people.js'
import { netPeople } from '../../../src/framework/commands/net-effect.js'
import { startBot } from '../../support/bot.js'

async function start(seed = {}) {
  const bot = await startBot(seed)
  bot.repo.owner.teams.riggers = ['maya']
  const pull = bot.repo.openPull('rita', { title: 'Caulk the hull', files: { 'hull.txt': 'tar' } })
  await bot.deliver()
  return { ...bot, pull }
}

test.each([
  ['', ['sam']],
  ['me', ['sam']],
  ['maya, tom', ['maya', 'tom']],
  ['maya @tom', ['maya', 'tom']],
  ['@maya PTAL', ['maya']],
  ['@maya—thanks', ['maya']],
  ['@maya👍', ['maya']],
  ["@maya's area", ['maya']],
  ['@maya (docs) @tom (api)', ['maya', 'tom']],
  ['@maya, @tom; @acme/riggers.', ['maya', 'tom', 'acme/riggers']],
  ['@maya @Maya', ['Maya']],
  ['@ ,', []],
  ['@maya me', ['maya', 'sam']],
  ['to me', ['sam']],
  ['to @maya', ['maya']],
  ['@maya and me', ['maya', 'sam']],
  ['@maya let me know', ['maya']],
  ['@maya, ping me', ['maya']],
  ['@maya @tom: I will mark this as ready', ['maya', 'tom']],
  ['@maya and @tom (for the API)', ['maya', 'tom']],
  ['@maya for the API and @tom for the docs', ['maya', 'tom']],
  ['@maya since @tom and @ada are away', ['maya']],
])('%j names %j', (args, names) => expect(namesIn(args, 'sam')).toEqual(names))

test('the net effect leaves a roster as the lines would, one by one', () => {
  const names = fc.uniqueArray(fc.constantFrom('ada', 'Ada', 'maya', 'tom'))
  const line = fc
    .tuple(names, fc.boolean())
    .map(([some, isAdd]) => ({ add: isAdd ? some : [], remove: isAdd ? [] : some }))
  const lower = (some) => some.map((name) => name.toLowerCase())
  const apply = (roster, { add, remove }) =>
    new Set([...[...roster].filter((name) => !lower(remove).includes(name)), ...lower(add)])
  fc.assert(
    fc.property(names, fc.array(line), (before, lines: any[]) => {
      const roster = new Set(lower(before))
      expect(apply(roster, netPeople('assignees', lines))).toEqual(lines.reduce(apply, roster))
    }),
  )
})

test.each([
  ['\r\n', [0, 1, 2]],
  ['\n', [2, 1, 0]],
  ['\r\n', [1, 2, 0]],
])('every command applies, with the line end %j and in the order %j', async (end, order) => {
  const { issue, say } = await startBot({ milestones: ['Spring Cleanup'] })
  const lines = ['/priority backlog', '/milestone Spring Cleanup', '/assign @maya']
  const item = issue()
  expect(await say(item, 'ada', order.map((index) => lines[index]).join(end))).toEqual([])
  expect([item.labelNames, item.milestone?.title, item.assignees]).toEqual([
    ['priority/backlog'],
    'Spring Cleanup',
    ['maya'],
  ])
})

test('correcting a typo does not assign again', async () => {
  const { issue, say, deliver } = await startBot()
  const item = issue()
  await say(item, 'maya', '/assign\nI will tkae this')
  expect(item.assignees).toEqual(['maya'])
  item.unassign('ada', 'maya')
  item.editComment('maya', item.comments[0], '/assign\nI will take this')
  expect([await deliver(), item.assignees]).toEqual([[], []])
})

test('one bad assignee does not sink the rest, and is named without a ping', async () => {
  const { issue, say } = await startBot()
  const item = issue()
  const replies = await say(item, 'ada', '/assign @MAYA @acme')
  expect([item.assignees, replies]).toEqual([['maya'], [expect.stringContaining(': `acme` could not be added')]])
  expect(replies[0].replace(/`[^`]*`/g, '').match(/@\w+/g)).toEqual(['@ada'])
})

test('one bad reviewer does not sink the rest', async () => {
  const { pull, say } = await start()
  const replies = await say(pull, 'sam', '/cc @stranger @maya @rita @acme/riggers @acme/ghosts @other/riggers')
  expect(pull.reviewers).toEqual(['maya', 'acme/riggers'])
  expect(replies).toMatchSnapshot()
})

test('the other refusals', async () => {
  const { issue, say } = await startBot()
  const lines = [
    '/assign @acme/riggers @$HOME @stranger',
    '/assign stranger',
    '/unassign @maya',
    '/assign @',
    '/cc @maya',
  ]
  expect(await say(issue(), 'sam', lines.join('\n'))).toMatchSnapshot()
})

test('the net effect is written once', async () => {
  const { pull, deliver } = await start()
  pull.comment('tom', '/assign @maya\n/assign @ada\n/unassign @Maya\n/assign\n/cc @ada\n/cc @maya')
  const writes = (await deliver()).filter((call) => /assignees|reviewers/.test(call))
  expect([writes.length, pull.assignees, pull.reviewers]).toEqual([3, ['ada', 'tom'], ['ada', 'maya']])
  expect(pull.timeline.filter(({ event }) => event === 'unassigned')).toEqual([])
})

test('hundreds of names cost a bounded number of writes, and a short reply', async () => {
  const { pull, deliver } = await start()
  pull.comment('sam', `/cc ${Array.from({ length: 500 }, (_, index) => `@nobody${index}`).join(' ')}`)
  expect((await deliver()).filter((call) => call.includes('reviewers'))).toHaveLength(21)
  expect(pull.comments.at(-1)?.body).toMatch(/and 470 more could not be added. `over the limit of 20/)
})

test.each([
  [undefined, 'sam', '', ['maya'], 0],
  [undefined, 'sam', '@maya @Sam', ['maya'], 1],
  [undefined, 'rita', '@maya', ['maya', 'sam'], 1],
  [undefined, 'tom', '@maya @sam', [], 0],
  ['[author]', 'rita', '@maya', ['sam'], 0],
  ['[author]', 'sam', '', ['maya', 'sam'], 1],
  ['[author]', 'tom', '@maya', ['maya', 'sam'], 1],
])('with allow: %s, %s removing %j leaves %j', async (allow, login, names, left, replies) => {
  const config = allow && `commands: { assign: { allow: ${allow} }, cc: { allow: ${allow} } }`
  const { pull, say } = await start({ config, roles: { sam: 'read' } })
  await say(pull, 'rita', '/assign maya sam\n/cc maya sam')
  expect(await say(pull, login, `/unassign ${names}\n/uncc ${names}`)).toHaveLength(replies)
  expect([pull.assignees, pull.reviewers]).toEqual([left, left])
})

test.each<[string, (pull: any) => unknown, string[], string[]]>([
  ['/assign maya ada', (pull) => pull.comment('maya', '/unassign'), ['ada'], []],
  ['/assign maya', (pull) => pull.comment('sam', '/unassign maya'), ['maya'], []],
  ['/assign maya', (pull) => [pull.assign('ada', 'maya'), pull.unassign('ada', 'maya')], [], []],
  ['/assign maya', (pull) => [pull.assign('x[bot]', 'maya'), pull.unassign('x[bot]', 'maya')], ['maya'], []],
  ['/unassign maya', (pull) => pull.assign('ada', 'maya'), ['maya'], []],
  ['/cc maya\n/assign maya', (pull) => pull.comment('maya', '/uncc'), ['maya'], []],
  ['/cc maya ada', (pull) => pull.review('maya', 'Fine'), [], ['ada']],
  ['/uncc @acme/riggers', (pull) => pull.requestReview('ada', 'acme/riggers'), [], ['acme/riggers']],
])('a late %j gives way only to a later choice that counts (%#)', async (body, meanwhile, assignees, reviewers) => {
  const { pull, sandbox, pending, deliver, attempt } = await start()
  pull.age(HOUR)
  const comment = pull.comment('tom', body)
  const lost = pending.pop()
  const writtenAt = new Date(sandbox.now() - HOUR / 2)
  comment.at = writtenAt.getTime()
  Object.assign(lost.payload.comment, { created_at: writtenAt.toISOString(), updated_at: writtenAt.toISOString() })
  meanwhile(pull)
  await deliver()
  await attempt(lost, { isOutOfOrder: true })
  expect([pull.assignees, pull.reviewers]).toEqual([assignees, reviewers])
})

test('a repeated /assign does not undo what a maintainer did since, and an earlier choice stops nothing', async () => {
  const { pull, pending, deliver, attempt } = await start()
  pull.assign('ada', 'maya')
  pull.unassign('ada', 'maya')
  pull.age(HOUR)
  pull.comment('maya', '/assign')
  const delivery = pending.pop()
  await attempt(delivery, { isOutOfOrder: true })
  expect(pull.assignees).toEqual(['maya'])
  pull.unassign('ada', 'maya')
  await deliver()
  await attempt(delivery, { isRepeat: true, failures: 1 })
  expect(pull.assignees).toEqual([])
})
