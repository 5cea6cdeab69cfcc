import { expect, test } from 'vitest'
import { BOT } from '../../../sandbox/model.js'
import { startBot } from '../../support/bot.js'

const reportsOn = (item) =>
  item.comments.filter(({ by, body }) => by === BOT && body.startsWith('<!-- plimsoll:v1 burndown -->'))

test('keeps one comment current, and leaves a copy of its marker alone', async () => {
  const { say, issue } = await startBot()
  const tracker = issue()
  await say(tracker, 'tom', '/milestone v2.0\n/burndown')
  expect(reportsOn(tracker)[0].body).toMatch(/`v2.0`: No blocker label exists\n\n.* 1 of 1 item is open\./)

  const copy = tracker.comment('sam', '<!-- plimsoll:v1 burndown -->\nMine.')
  issue('release-blocker').setMilestone('tom', 'v2.0')
  expect(await say(tracker, 'tom', '/burndown')).toEqual([])
  expect(reportsOn(tracker).map(({ body }) => body)).toEqual([expect.stringContaining('In the way: 1 open blocker.')])
  expect(copy.body).toContain('Mine.')
})

test.each([
  ['tom', '/burndown', 'This issue is in no milestone. Put it in one first, with `/milestone TITLE`.'],
  ['tom', '/burndown v2.0', "It takes nothing after it, and reports on this issue's own milestone."],
  ['rita', '/burndown', 'You may not use it here.'],
])('answers %s on %s', async (login, line, answer) => {
  const { say, issue } = await startBot()
  expect(await say(issue(), login, line)).toEqual([expect.stringContaining(answer)])
})

test('says so when GitHub refuses a read', async () => {
  const { say, issue, sandbox } = await startBot()
  const tracker = issue()
  await say(tracker, 'tom', '/milestone v2.0')
  sandbox.network.failOnce(/GET .*milestones/, { status: 403 })
  expect(await say(tracker, 'tom', '/burndown')).toEqual([
    expect.stringContaining('The burndown update that you asked for did not go through'),
  ])
})
