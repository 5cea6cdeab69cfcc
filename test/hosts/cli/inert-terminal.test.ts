import { expect, test } from 'vitest'
import { plimsoll } from '../../support/cli.js'
import { useBacklogs } from '../../support/sweep.js'

const newBacklog = useBacklogs()

test.each([
  ['sweep'],
  ['sweep --explain 1'],
  ['rollover --from v1 --to v2'],
  ['rollover --from v1 --to v2 --format json'],
  ['burndown --milestone v1'],
  ['burndown --milestone v1 --format html'],
  ['burndown --milestone v1 --format=json'],
])('%s prints no title that a runner would obey', async (line) => {
  const { sandbox, repo } = newBacklog('lifecycle: { exempt: { milestones: false } }')
  const title = '::error::a ##[error]b'
  for (const name of ['v1', 'v2']) repo.createMilestone('maya', name)
  sandbox.daysAgo(100, () => repo.openIssue('rita', { title, milestone: 'v1' }))
  const [command, ...flags] = line.split(' ')
  const { code, stdout, stderr } = await plimsoll([command, repo.fullName, ...flags], { env: sandbox.cliEnv('maya') })
  expect([code, stdout.includes('[error]')]).toEqual([0, true])
  expect(stdout + stderr).not.toMatch(/^\s*::|##\[/m)
  const values = line.includes('json') ? JSON.stringify(JSON.parse(stdout)) : stdout.replaceAll('\u200b', '')
  expect(values).toContain(title)
})

test('JSON escapes what would drive a terminal, and parses to the same title', async () => {
  const { sandbox, repo } = newBacklog('')
  const title = 'a\u202eb\u009bc'
  repo.createMilestone('maya', 'v1')
  repo.openIssue('rita', { title, milestone: 'v1' })
  const args = ['burndown', repo.fullName, '--milestone', 'v1', '--format', 'json']
  const { stdout } = await plimsoll(args, { env: sandbox.cliEnv('maya') })
  expect(stdout).not.toMatch(/[\u202e\u009b]/)
  expect(JSON.stringify(JSON.parse(stdout))).toContain(title)
})

test('nor does an error', async () => {
  expect((await plimsoll(['##[error]'])).stderr).toContain("unknown command '##\u200b[error]'")
})
