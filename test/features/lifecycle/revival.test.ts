import { expect, test } from 'vitest'
import { BOT } from '../../../sandbox/model.js'
import { withRecord } from '../../../src/features/lifecycle/steps.js'
import { STALE } from '../../support/backlog.js'
import { startBot } from '../../support/bot.js'

const WAITING = 'triage/needs-information'

async function start(lifecycle = 'enabled: true') {
  const config = `robots: [old-robot]\nlifecycle: { waiting: {}, ${lifecycle} }`
  const bot = await startBot({ config, labels: [STALE, WAITING] })
  const marked = (label: string) => {
    const item = bot.sandbox.daysAgo(9, () => bot.repo.openIssue('rita', { title: 'It leaks' }))
    bot.sandbox.daysAgo(5, () => item.addLabel(BOT, label))
    return item
  }
  return { ...bot, marked }
}

test("a person's act takes the stale label off, and the author's answer the waiting label", async () => {
  const { marked, deliver } = await start()
  const items = [STALE, STALE, WAITING, WAITING].map(marked) as any[]
  items[0].comment('omar', 'Still here.')
  items[1].retitle('rita', 'It still leaks')
  items[2].comment('rita', 'On 1.30.')
  items[3].comment('omar', 'On 1.30.')
  await deliver()
  expect(items.map(({ labelNames }) => labelNames)).toEqual([[], [], [], [WAITING]])
})

test('what cannot revive costs no request', async () => {
  const { marked, issue, deliver, say } = await start()
  await say(issue(), 'omar', '/retest reads the config.')
  const item = marked(STALE)
  item.comment('ci[bot]', 'Built.')
  item.comment('old-robot', 'Idle.')
  item.comment('maya', withRecord('rotten', undefined, 'Quiet.'))
  item.editBody('rita', 'It leaks a lot.')
  issue().comment('omar', 'Me too.')
  issue().addLabel('maya', STALE)
  expect([await deliver(), item.labelNames]).toEqual([[], [STALE]])
})

test('the label stays after the command that set it, a late event, a close, or without `enabled`', async () => {
  const { marked, issue, deliver, say } = await start()
  const [commanded, late, closed] = [issue(), marked(STALE), marked(STALE)]
  await say(commanded, 'tom', 'Nothing for weeks.\n/lifecycle stale')
  late.comment('omar', 'Still here.')
  late.removeLabel('maya', STALE)
  late.addLabel('maya', STALE)
  closed.comment('omar', 'Still here.')
  closed.close(BOT)
  await deliver()
  const off = await start('enabled: false')
  const unswept = off.marked(STALE)
  await off.say(unswept, 'omar', 'Still here.')
  expect([commanded, late, closed, unswept].map(({ labelNames }) => labelNames)).toEqual(Array(4).fill([STALE]))
})

test('anyone may reopen what a sweep closed for want of an answer, and nothing else with that label', async () => {
  const { marked, say } = await start()
  const states: string[] = []
  for (const writer of [BOT, 'omar']) {
    const item = marked(WAITING)
    item.comment(writer, withRecord('closeWaiting', undefined, 'Closing.'))
    item.close(BOT)
    await say(item, 'omar', '/reopen')
    states.push(item.state)
  }
  expect(states).toEqual(['open', 'closed'])
})

test("a push takes the stale label off, and the author's push the waiting label", async () => {
  const { sandbox, repo, deliver } = await start()
  const pulls = [STALE, WAITING].map((label) => {
    const pull = sandbox.daysAgo(9, () => repo.openPull('rita', { title: 'Caulk', files: { a: label } }))
    sandbox.daysAgo(5, () => pull.addLabel(BOT, label))
    pull.push('rita', { b: 'b' })
    return pull
  })
  await deliver()
  expect(pulls.map(({ labelNames }) => labelNames)).toEqual([[], []])
})

test("a sweep's close that was undone does not let anyone undo a maintainer's", async () => {
  const { marked, say } = await start()
  const item = marked(WAITING)
  item.comment(BOT, withRecord('closeWaiting', undefined, 'Closing.'))
  const states: string[] = []
  for (const closer of [BOT, 'maya']) {
    item.close(closer)
    await say(item, 'omar', '/reopen')
    states.push(item.state)
  }
  expect(states).toEqual(['open', 'closed'])

  const byButton = marked(WAITING)
  byButton.comment(BOT, withRecord('closeWaiting', undefined, 'Closing.'))
  byButton.close(BOT)
  byButton.reopen('maya')
  byButton.close('maya')
  await say(byButton, 'omar', '/reopen')
  expect(byButton.state).toBe('closed')
})

test('revival follows the `enabled` of the kind of item', async () => {
  const left: string[][] = []
  for (const keys of ['issues: { enabled: true }', 'pulls: { enabled: true }']) {
    const { marked, say } = await start(keys)
    const item = marked(STALE)
    await say(item, 'omar', 'Still here.')
    left.push(item.labelNames)
  }
  expect(left).toEqual([[], [STALE]])
})

test('marking a pull request ready, or asking for a review, takes the stale label off', async () => {
  const { sandbox, repo, deliver } = await start()
  const pulls = ['a', 'b', 'c'].map((a) => {
    const pull = sandbox.daysAgo(9, () => repo.openPull('rita', { title: 'Caulk', files: { a }, draft: true }))
    sandbox.daysAgo(5, () => pull.addLabel(BOT, STALE))
    return pull
  })
  pulls[0].setDraft('rita', false)
  pulls[1].requestReview('rita', 'maya')
  pulls[2].requestReview('ci[bot]', 'maya')
  await deliver()
  expect(pulls.map(({ labelNames }) => labelNames.includes(STALE))).toEqual([false, false, true])
})

test('a pull request revives the issue that it fixes, and none that it only mentions', async () => {
  const { repo, marked, deliver } = await start()
  const issues = [marked(STALE), marked(STALE), marked(STALE)]
  const pull = repo.openPull('omar', { title: 'Caulk', body: 'Fixes #1. See #2 and #3.', files: { a: 'a' } })
  await deliver()
  expect(issues.map(({ labelNames }) => labelNames)).toEqual([[], [STALE], [STALE]])
  pull.editBody('omar', 'Fixes #1, closes #2, and fixes acme/boat#3.')
  await deliver()
  expect(issues.map(({ labelNames }) => labelNames)).toEqual([[], [], [STALE]])
})
