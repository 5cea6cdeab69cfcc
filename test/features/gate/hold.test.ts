import { expect, test } from 'vitest'
import { HOUR } from '../../../src/core/clock.js'
import { HOLD } from '../../../src/core/labels.js'
import { startBot } from '../../support/bot.js'

async function start({ body = '', ...seed }: any = {}) {
  const bot = await startBot(seed)
  const pull = bot.repo.openPull('rita', { title: 'Caulk the hull', body, files: { 'hull.txt': 'tar' } })
  await bot.deliver()
  /** An hour apart: a function acts by hand, and "login: text" comments. */
  async function play(...acts) {
    for (const act of acts) {
      pull.age(HOUR)
      for (const post of [pull, ...pull.comments]) if (post.edit) post.edit = { ...post.edit, at: post.edit.at - HOUR }
      if (typeof act === 'string') pull.comment(...(act.split(/: (.*)/s, 2) as [string, string]))
      else act(pull)
      await bot.deliver()
    }
  }
  return { ...bot, pull, play, isHeld: () => pull.labelNames.includes(HOLD) }
}

test.each(['/hold cancel', '/unhold', '/remove-hold', '/HOLD Cancel, it landed', '/unhold it landed'])(
  'a hold with a reason goes on silently, and %j takes it off',
  async (lift) => {
    const { pull, say, isHeld } = await start()
    expect([await say(pull, 'maya', '/hold until the schema lands'), isHeld()]).toEqual([[], true])
    expect([await say(pull, 'tom', lift), isHeld()]).toEqual([[], false])
  },
)

test('a reason that merely starts like "cancel" holds', async () => {
  const { pull, say, isHeld } = await start()
  await say(pull, 'maya', '/hold cancellation leaks')
  expect(isHeld()).toBe(true)
})

const edit = (by: string, index: number, body: string) => (pull) =>
  pull.editComment(by, pull.comments.filter((comment) => !comment.by.endsWith(']'))[index], body)
const deleteLast = (pull) => {
  const comment = pull.comments.pop()
  pull.timeline.splice(
    pull.timeline.findIndex((entry) => entry.comment === comment),
    1,
  )
}
const chatter = (pull) => {
  for (let sent = 0; sent < 51; sent++) pull.replyInThread('rita', 'Done')
}

test.each<[string, unknown[]]>([
  ['by comment', ['rita: /hold']],
  ['in a review', [(pull) => pull.review('rita', '/hold')]],
  ['by an edit', ['rita: Wait', edit('rita', 0, '/hold')]],
  ['in a comment since corrected', ['rita: /hold\nTpyo', edit('rita', 0, '/hold\nTypo')]],
  ['and a stranger echoed', ['rita: /hold', 'sam: /hold']],
  ["after a maintainer's was lifted", ['maya: /hold', 'maya: /unhold', 'rita: /hold']],
  ["after a maintainer's came off by hand", ['maya: /hold', (pull) => pull.removeLabel('maya', HOLD), 'rita: /hold']],
  ['for the second time', ['rita: /hold', 'rita: /unhold', 'rita: /hold']],
])('the author lifts a hold that they set %s', async (_, acts) => {
  const { pull, play, say, isHeld } = await start()
  await play(...acts, () => expect(isHeld()).toBe(true))
  expect([await say(pull, 'rita', '/unhold'), isHeld()]).toEqual([[], false])
})

test('the author lifts a hold from the body, though they have edited that since', async () => {
  const { play, isHeld } = await start({ body: '/hold' })
  await play((pull) => pull.editBody('rita', 'Now with tar.\n/hold'))
  expect(isHeld()).toBe(true)
  await play('rita: /hold cancel')
  expect(isHeld()).toBe(false)
})

test.each<[string, unknown[]]>([
  ['set by hand', [(pull) => pull.addLabel('maya', HOLD)]],
  ['set by another bot', [(pull) => pull.addLabel('github-actions[bot]', HOLD)]],
  ['set by comment', ['tom: /hold']],
  ['set in a review', [(pull) => pull.review('maya', '/hold')]],
  ['added to their own', ['rita: /hold', 'maya: /hold']],
  ['added to their own in a thread', ['rita: /hold', (pull) => pull.replyInThread('maya', '/hold')]],
  ['added in a review, 51 reviews ago', ['rita: /hold', (pull) => pull.review('maya', '/hold'), chatter]],
  ['that they then echoed', ['maya: /hold', 'rita: /hold']],
  ['set by hand, that they then echoed', [(pull) => pull.addLabel('maya', HOLD), 'rita: /hold']],
  ['that they failed to lift before', ['rita: /hold', 'maya: /hold', 'rita: /unhold', 'rita: /hold']],
  ["edited into the author's comment", ['rita: Ready', edit('maya', 0, '/hold')]],
  ['edited into the body', [(pull) => pull.editBody('maya', '/hold')]],
  ['edited into an old comment', ['maya: Hm', 'tom: /unhold', 'rita: /hold', edit('maya', 0, '/hold')]],
  [
    'added to their own, in a comment that is gone',
    ['rita: /hold', 'maya: /hold', (pull) => pull.deleteComment('maya', pull.comments[1])],
  ],
  ['added to their own, and edited out', ['rita: /hold', 'maya: /hold', edit('maya', 1, 'Hm')]],
  ['whose comment is gone', ['rita: Ready', 'maya: /hold', deleteLast, 'rita: /hold', edit('rita', 0, '/hold')]],
])("the author cannot lift another's hold %s", async (_, acts) => {
  const { pull, play, say, isHeld } = await start()
  await play(...acts, () => {})
  for (const body of ['/unhold', '/hold\n/hold cancel']) {
    expect(await say(pull, 'rita', body)).toEqual([expect.stringContaining('theirs alone')])
    expect(isHeld()).toBe(true)
  }
})

test("a hold that crossed with the author's outlives its comment", async () => {
  const { pull, play, say, deliver, isHeld } = await start({ config: 'gate: true' })
  const comment = pull.comment('tom', '/hold')
  pull.comment('rita', '/hold')
  await deliver()
  await play(() => pull.deleteComment('tom', comment))
  expect([await say(pull, 'rita', '/unhold'), isHeld()]).toEqual([[expect.stringContaining('theirs alone')], true])
})

test('no other command lifts a hold, under any of its names', async () => {
  const config = `commands: { label: { allow: [anyone] } }
labels: { prefixes: [do-not-merge], names: { ${HOLD}: area/paused } }`
  const { pull, play } = await start({ config })
  await play('maya: /hold')
  await play(`rita: /remove-label ${HOLD}\n/remove-label area/paused\n/remove-do-not-merge hold\n/remove-area paused`)
  expect(pull.labelNames).toEqual(['area/paused'])
})

test("a maintainer's late hold does not give way to the author's /unhold, but to a maintainer's", async () => {
  for (const [login, expected] of [
    ['rita', true],
    ['tom', false],
  ] as const) {
    const { pull, say, pending, attempt, isHeld } = await start()
    pull.comment('maya', '/hold')
    const lost = pending.pop()
    await say(pull, login, '/unhold')
    await attempt(lost, { isOutOfOrder: true })
    expect(isHeld()).toBe(expected)
  }
})

test('`allow` covers the lifting forms, and sets the condition on authors aside', async () => {
  const { pull, say, isHeld } = await start({ config: 'commands: { hold: { allow: [author, admin] } }' })
  await say(pull, 'ada', '/hold')
  expect([await say(pull, 'maya', '/remove-hold'), isHeld()]).toEqual([[expect.stringContaining('may not')], true])
  expect([await say(pull, 'rita', '/unhold'), isHeld()]).toEqual([[], false])
})

test('the refusals', async () => {
  const { pull, issue, say } = await start()
  await say(pull, 'maya', '/hold')
  expect([
    ...(await say(pull, 'rita', '/unhold')),
    ...(await say(pull, 'sam', '/unhold')),
    ...(await say(issue(), 'maya', '/hold')),
  ]).toMatchSnapshot()
})

test("a new title does not lift a maintainer's hold, even where titles set that label", async () => {
  const { play, isHeld } = await start({ config: `labels: { titles: { ${HOLD}: [draft] } }` })
  await play('rita: /retitle draft: tar', 'maya: /hold', 'rita: /unhold', 'rita: /retitle Tar')
  expect(isHeld()).toBe(true)
})
