import { expect, test } from 'vitest'
import { decide } from '../../framework/commands/decide.js'
import { startBot } from '../../support/bot.js'

async function start(config?: string) {
  const bot = await startBot({ config })
  const pull = bot.repo.openPull('rita', { title: 'fix: the hull', files: { 'hull.txt': 'tar' } })
  await bot.deliver()
  return { ...bot, pull }
}

test('titles that are set', async () => {
  const { pull, say } = await start()
  for (const title of [
    'Keep `Case` & <b>tags</b>',
    'Prefixes #12',
    'Fix the leak (#12)',
    '⚓'.repeat(256),
    '🚢'.repeat(256),
  ]) {
    expect([await say(pull, 'rita', `/retitle  ${title}\r\n`), pull.title]).toEqual([[], title])
  }
})

test.each([
  ['rita', '', 'needs a title'],
  ['rita', '\u200b <!-- later -->', 'needs a title'],
  ['rita', 'x'.repeat(257), '257 characters, over the limit of 256'],
  ['tom', 'Caulk, fixes #12', '`fixes #12` in a title would close'],
  ['tom', 'Closes: acme/ship#12', 'would close'],
  ['tom', 'RESOLVED GH-12', 'would close'],
  ['tom', 'fix https://github.com/acme/ship/issues/12', 'would close'],
  ['sam', 'Mine now', 'You may not'],
])('a title that %s may not set (%#)', async (login, title, reason) => {
  const after = await decide(login, `/retitle ${title}`, { change: {} })
  expect(after).toMatchObject({ replies: [expect.stringContaining(reason)], title: 'It leaks' })
})

test("an issue's title closes nothing", async () => {
  expect((await decide('tom', '/retitle The fix #12 leaks')).title).toBe('The fix #12 leaks')
})

test('the last title is written once, and title labels follow in the same run', async () => {
  const { pull, say } = await start('labels: { titles: { kind/bug: [fix], kind/feature: [feat] } }')
  expect(pull.labelNames).toEqual(['kind/bug'])
  await say(pull, 'rita', '/retitle A pump\n/retitle feat: a pump\n/area hull')
  expect([pull.title, pull.labelNames]).toEqual(['feat: a pump', ['area/hull', 'kind/feature']])
  expect(pull.timeline.filter(({ event }) => event === 'renamed')).toHaveLength(1)
})

test.each<[(pull: any) => unknown, string]>([
  [(pull) => pull.retitle('maya', 'Later'), 'Later'],
  [(pull) => pull.comment('rita', '/retitle Later'), 'Later'],
  [(pull) => pull.comment('sam', '/retitle Later'), 'Late'],
])('a late /retitle gives way only to a later choice that counts (%#)', async (meanwhile, title) => {
  const { pull, pending, deliver, attempt } = await start()
  pull.comment('tom', '/retitle Late')
  const lost = pending.pop()
  meanwhile(pull)
  await deliver()
  await attempt(lost, { isOutOfOrder: true })
  expect(pull.title).toBe(title)
})
