import { expect, test } from 'vitest'
import { ROTTEN, STALE } from '../support/backlog.js'
import { plimsoll } from '../support/cli.js'
import { repliesOn, startStory } from '../support/story.js'

test('a backlog ages, those who answer are spared, and a closed issue can be reopened by anyone', async () => {
  const { sandbox, repo, settled } = await startStory({
    config: 'lifecycle:\n  enabled: true\n',
    history: (ship, github) => {
      github.daysAgo(100, () => {
        ship.openIssue('rita', { title: 'The bell is too quiet' })
        ship.openIssue('rita', { title: 'The winch jams' })
        ship.openPull('omar', { title: 'Oil the winch', files: { 'oil.txt': 'drip\n' } })
      })
      ship.openIssue('rita', { title: 'Paint it blue' })
    },
  })
  const [forgotten, answered, pushed, markedByHand] = repo.items as any[]
  const labels = () => repo.items.map((item) => item.labelNames)
  async function aMonthLater() {
    await settled()
    sandbox.age(31)
    const env = { ...sandbox.cliEnv('maya'), PLIMSOLL_WRITES_PER_MINUTE: '0' }
    expect(await plimsoll(['sweep', 'acme/ship', '--apply'], { env })).toMatchObject({ code: 0, stderr: '' })
  }

  // The server sweeps as it starts.
  await sandbox.until(() => pushed.labelNames.includes(STALE))
  expect(labels()).toEqual([[STALE], [STALE], [STALE], []])
  expect(repliesOn(forgotten)).toEqual([expect.stringContaining('in 30 days')])

  answered.comment('omar', 'It jammed again today.')
  pushed.push('omar', { 'oil.txt': 'drip drip\n' })
  markedByHand.comment('tom', 'Nobody wants blue.\n/lifecycle stale')
  await aMonthLater()
  expect(labels()).toEqual([[ROTTEN], [], [], [ROTTEN]])

  await aMonthLater()
  expect(repo.items.map((item) => item.state)).toEqual(['closed', 'open', 'open', 'closed'])

  forgotten.comment('omar', 'I cannot hear it either.\n/reopen')
  await aMonthLater()
  expect([forgotten.state, forgotten.labelNames]).toEqual(['open', []])
})
