import { expect, test } from 'vitest'
import { BOT } from '../../sandbox/model.js'
import { STALE } from '../support/backlog.js'
import { startBot } from '../support/bot.js'
import { plimsoll } from '../support/cli.js'

test.each([
  ['maya', 0],
  ['tom', 2],
])("rollovers under %s's token revive nothing, while a move by hand does", async (login, comments) => {
  const config = 'lifecycle: { enabled: true }'
  const { sandbox, repo, deliver } = await startBot({ config, labels: [STALE], milestones: ['v1', 'v2', 'v3'] })
  const open = (milestone: string) =>
    sandbox.daysAgo(200, () => repo.openIssue('rita', { title: 'It leaks', milestone }))
  const [rolled, unmarked, byHand] = [open('v1'), open('v1'), open('v3')]
  for (const issue of [rolled, byHand]) sandbox.daysAgo(5, () => issue.addLabel(BOT, STALE))
  const env = { ...sandbox.cliEnv(login), PLIMSOLL_WRITES_PER_MINUTE: '0' }
  const run = (command: string, ...flags: string[]) => plimsoll([command, repo.fullName, ...flags], { env })

  await run('rollover', '--from', 'v1', '--to', 'v2', '--apply')
  await deliver()
  await run('rollover', '--from', 'v2', '--to', 'v3', '--apply')
  byHand.setMilestone(login, 'v2')
  await deliver()
  expect([rolled.milestone?.title, rolled.labelNames, byHand.labelNames]).toEqual(['v3', [STALE], []])
  expect([rolled.comments.length, unmarked.comments.length]).toEqual([comments, 0])
  expect(JSON.parse((await run('sweep', '--format', 'json')).stdout).actions).toEqual([])
})
