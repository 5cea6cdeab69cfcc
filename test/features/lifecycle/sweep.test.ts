import { Octokit } from '@octokit/rest'
import { expect, test } from 'vitest'
import { MINUTE } from '../../../src/core/clock.js'
import { loadConfig } from '../../../src/engine/config.js'
import { sweep as runSweep } from '../../../src/features/lifecycle/sweep.js'
import { Gateway } from '../../../src/github/gateway.js'
import { ROTTEN, STALE } from '../../support/backlog.js'
import { fakeClock } from '../../support/clock.js'
import { useBacklogs } from '../../support/sweep.js'

const newBacklog = useBacklogs()
const times = <T>(amount: number, make: () => T) => Array.from({ length: amount }, make)
const stateOf = (item) => [item.state, item.labelNames, item.comments.length]
const ignore = () => {}
const log = { debug: ignore, info: ignore, warn: ignore, error: ignore }

/** Sweeps with the pacer on. No wait takes any time, and `meanwhile` happens during each. */
function sweepPaced({ sandbox, repo }, writesPerMinute: number, meanwhile: () => void) {
  const hands = fakeClock(Date.now())
  const clock = { ...hands, sleep: (ms: number) => hands.sleep(ms).then(meanwhile) }
  const client = new Octokit({ auth: sandbox.cliEnv('maya').GITHUB_TOKEN, baseUrl: sandbox.url, log })
  const repository = new Gateway(writesPerMinute, clock).openInBulk(client, { owner: 'acme', name: repo.name })
  return runSweep(repository, { apply: true, loadConfig: () => loadConfig(repository.reader), clock, log })
}

test('R10, R14: one sweep closes 250 due items, each once, as not planned', async () => {
  const { marked, sweep } = newBacklog()
  const issues = times(250, () => marked(ROTTEN, 31))
  await sweep(['--apply', '--limit', '0'])
  expect(issues.map((issue) => [...stateOf(issue), issue.stateReason])).toEqual(
    times(250, () => ['closed', [ROTTEN], 1, 'not_planned']),
  )
})

test('R11: an item that was listed as open, and is closed by now, is left alone', async () => {
  const { sandbox, idle, sweep } = newBacklog()
  const [closed, open] = [idle(200), idle(200)]
  sandbox.network.fault = ({ body }) => {
    if (String(body.query).startsWith('query Items')) closed.close('maya')
    return undefined
  }
  await sweep(['--apply', '--limit', '1'])
  expect([closed, open].map(stateOf)).toEqual([
    ['closed', [], 0],
    ['open', [STALE], 1],
  ])
})

test('R12: a second sweep at once does nothing', async () => {
  const { idle, sweep } = newBacklog()
  const issue = idle(400)
  await sweep()
  expect((await sweep()).stdout).toBe('1 open item: none is due.\n')
  expect(stateOf(issue)).toEqual(['open', [STALE], 1])
})

test('R13: items with nothing due use up no part of the limit, and cost no request of their own', async () => {
  const { idle, marked, sweep, requests } = newBacklog('lifecycle: { limit: 10 }')
  times(40, () => marked(STALE, 1))
  const due = times(5, () => idle(91))
  await sweep()
  expect(due.map(stateOf)).toEqual(times(5, () => ['open', [STALE], 1]))
  // The config, the token's access, a page of issues, one of pull requests, the due items again, and the labels.
  expect([requests('read'), requests('write')]).toEqual([6, 10])
})

test.each([
  [STALE, ''],
  ['state: idle', 'labels: { names: { lifecycle/stale: "state: idle" } }'],
])('R22: a revival really removes the label %s', async (label, config) => {
  const { marked, sweep } = newBacklog(config)
  const issue = marked(label, 10)
  issue.comment('omar', 'Still jams.')
  await sweep()
  expect(issue.labelNames).toEqual([])
})

test("a person's comment or reply counts, however much a bot has piled on top", async () => {
  const { sandbox, repo, marked, sweep } = newBacklog()
  const [answered, silent] = [marked(ROTTEN, 40), marked(ROTTEN, 40)]
  const pulls = times(2, () =>
    sandbox.daysAgo(300, () => repo.openPull('rita', { title: 'Oil it', files: { a: 'a' } })),
  )
  sandbox.daysAgo(40, () => pulls.map((pull) => pull.addLabel('maya', ROTTEN)))
  sandbox.daysAgo(35, () => [answered.comment('omar', 'Still jams.'), pulls[0].replyInThread('rita', 'Sorry!')])
  for (let hour = 230; hour > 0; hour--) {
    sandbox.daysAgo(hour / 24, () => {
      for (const issue of [answered, silent]) issue.comment('ci[bot]', 'Built.')
      for (const pull of pulls) pull.review('lint[bot]', 'Linted.')
    })
  }
  await sweep()
  const [revived, closed] = [
    ['open', []],
    ['closed', [ROTTEN]],
  ]
  expect([answered, silent, ...pulls].map((item) => [item.state, item.labelNames])).toEqual([
    revived,
    closed,
    revived,
    closed,
  ])
})

test('people who answer while a sweep is closing are revived instead', async () => {
  const { sandbox, marked, sweep } = newBacklog()
  const [first, ...rest] = times(4, () => marked(ROTTEN, 40))
  sandbox.network.fault = ({ method }) => {
    if (method === 'PATCH') for (const issue of rest) issue.comment('rita', 'Please keep this.')
    return undefined
  }
  await sweep()
  expect([first.state, ...rest.map(stateOf)]).toEqual(['closed', ...times(3, () => ['open', [], 1])])
})

test('an item is read again after a wait for the pacer', async () => {
  const backlog = newBacklog()
  const issues = times(4, () => backlog.idle(100))
  await sweepPaced(backlog, 8, () => issues[3].retitle('rita', 'The winch still jams'))
  expect(issues.map((issue) => issue.labelNames)).toEqual([[STALE], [STALE], [STALE], []])
})

test.each([
  ['is dropped if someone answered meanwhile', true, ['open', [], 2]],
  ['goes ahead otherwise, with no second comment', false, ['closed', [ROTTEN], 1]],
])('a close that a rate limit held up %s', async (_title, isAnswered, expected) => {
  const backlog = newBacklog()
  const issue = backlog.marked(ROTTEN, 40)
  backlog.sandbox.network.failOnce(/^PATCH/, { status: 403, headers: { 'retry-after': String((2 * MINUTE) / 1000) } })
  const { failures } = await sweepPaced(backlog, 60, () => isAnswered && issue.comment('rita', 'Wait!'))
  expect([failures, stateOf(issue)]).toEqual([[], expected])
})

test('a config that breaks during a long sweep stops it', async () => {
  const backlog = newBacklog()
  const issues = times(12, () => backlog.idle(100))
  const { stoppedBy } = await sweepPaced(backlog, 2, () =>
    backlog.repo.push('maya', { '.github/plimsoll.yml': 'oops: 1' }),
  )
  expect(stoppedBy).toMatchObject({ problems: [{ line: 1 }] })
  expect(issues.at(-1)?.comments).toEqual([])
})

test.each([
  [undefined, 1, 'open', STALE],
  [STALE, 1, 'open', ROTTEN],
  [STALE, 2, 'open', ROTTEN],
  [ROTTEN, 1, 'closed', ROTTEN],
])(
  'an item labelled %s, cut off after write %i, is completed with no second comment',
  async (label, writes, state, end) => {
    const { sandbox, idle, marked, sweep } = newBacklog()
    const issue = label ? marked(label, 40) : idle(100)
    let left = writes
    sandbox.network.fault = ({ kind }) => (kind === 'write' && left-- <= 0 ? { status: 403 } : undefined)
    expect((await sweep()).code).toBe(1)
    left = Infinity
    expect((await sweep()).code).toBe(0)
    expect(stateOf(issue)).toEqual([state, [end], 1])
  },
)

test("when the role of a marker's author cannot be read, the item is left as it is", async () => {
  const { sandbox, idle, sweep } = newBacklog()
  const issue = idle(100)
  await sweep()
  sandbox.age(31)
  sandbox.network.failOnce(/permission/, { status: 403 })
  expect([(await sweep()).code, stateOf(issue)]).toEqual([1, ['open', [STALE], 1]])
})

test.each([
  ['comments', [STALE]],
  ['labels', []],
])('an item whose %s are refused uses up the limit only if it had its comment', async (route, labels) => {
  const { sandbox, idle, sweep } = newBacklog()
  const [refused, next] = [idle(200), idle(100)]
  sandbox.network.failOnce(new RegExp(`POST .*issues/${refused.number}/${route}`), { status: 403 })
  expect([(await sweep(['--apply', '--limit', '1'])).code, next.labelNames]).toEqual([1, labels])
})
