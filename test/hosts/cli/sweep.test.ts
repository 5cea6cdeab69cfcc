import { expect, test } from 'vitest'
import { ROTTEN, STALE } from '../../support/backlog.js'
import { plimsoll } from '../../support/cli.js'
import { useBacklogs } from '../../support/sweep.js'

const newBacklog = useBacklogs()

test('a preview shows a table, longest-waiting first, and writes nothing', async () => {
  const { sandbox, idle, marked, sweep, requests } = newBacklog()
  idle(95, 'Put off')
  idle(200, 'A title\nof two lines \u001b[31mthat goes on for far too long')
  idle(3)
  marked(STALE, 60)
  marked(ROTTEN, 70)
  const answered = marked(STALE, 9)
  sandbox.daysAgo(2, () => answered.comment('omar', 'Still jams.'))

  const { code, stdout, stderr } = await sweep(['--limit', '3'])
  expect([code, stderr, requests('write')]).toEqual([0, '', 0])
  expect(stdout.replace(/\d+ [A-Z][a-z]+ \d{4}/g, 'DATE')).toMatchSnapshot()
})

test("the JSON says what was done, under the config's ceiling", async () => {
  const { idle, sweep } = newBacklog('lifecycle: { limit: 1 }')
  const issues = [idle(100), idle(200), idle(1)]
  const { stdout } = await sweep(['--apply', '--format', 'json'])
  const actions = [
    { number: 2, action: 'stale', reason: expect.stringMatching(/^idle since .*; last person: rita \(opened it\)$/) },
  ]
  expect(JSON.parse(stdout)).toEqual({ applied: true, scanned: 3, deferred: 1, actions })
  expect(issues.map((issue) => issue.labelNames)).toEqual([[], [STALE], []])
})

test('one item that fails is named, the rest go on, and the exit code is 1', async () => {
  const { sandbox, idle, sweep } = newBacklog()
  const issues = [idle(100), idle(100), idle(100)]
  sandbox.network.failOnce(/POST .*issues\/2\/comments/, { status: 410 })
  expect(await sweep()).toEqual({
    code: 1,
    stdout: expect.stringContaining('3 open items: 2 marked stale and 1 failed.'),
    stderr: '#2 failed: GitHub answered 410: Injected fault\n',
  })
  expect(issues.map((issue) => issue.labelNames)).toEqual([[STALE], [], [STALE]])
})

test.each([
  ['lifecycle:\n  closeAfter: [soon, please]\n', ':2: lifecycle.closeAfter must be'],
  ['lifecycle:\n  exempt:\n    label: [keep]\n', ':3: lifecycle.exempt.label is not a known key'],
])('an invalid config stops the sweep, naming file, line and key: %j', async (config, problem) => {
  const { marked, sweep, requests } = newBacklog(config)
  marked(ROTTEN, 40)
  expect(await sweep()).toEqual({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining(`.github/plimsoll.yml${problem}`),
  })
  expect(requests('write')).toBe(0)
})

test('an archived repository is no error', async () => {
  const { repo, idle, sweep, requests } = newBacklog()
  idle(100)
  repo.archived = true
  expect(await sweep()).toEqual({ code: 0, stdout: expect.stringContaining('archived'), stderr: '' })
  expect(requests('write')).toBe(0)
})

test('someone who could comment but not label may only preview', async () => {
  const { idle, sweep, requests } = newBacklog()
  idle(100)
  expect(await sweep([], 'omar')).toMatchObject({ code: 0, stdout: expect.stringContaining('1 would be marked stale') })
  expect(await sweep(['--apply'], 'omar')).toMatchObject({ code: 2, stderr: expect.stringContaining('needs triage') })
  expect(requests('write')).toBe(0)
})

test.each([
  [['ship'], 'OWNER/REPO'],
  [['acme/ship'], 'GITHUB_TOKEN'],
  [['acme/ship', '--limit', '-1'], 'whole number'],
  [['acme/ship', '--format', 'xml'], 'text, json'],
])('sweep %j is a usage error', async (args, cause) => {
  expect(await plimsoll(['sweep', ...args])).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining(cause) })
})
