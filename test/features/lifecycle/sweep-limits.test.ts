import { expect, test } from 'vitest'
import { SILENT } from '../../../src/core/log.js'
import { loadConfig } from '../../../src/engine/config.js'
import { sweep as runSweep } from '../../../src/features/lifecycle/sweep.js'
import { errorLines } from '../../../src/features/lifecycle/sweep-report.js'
import { RateLimit } from '../../../src/github/client/rate-limit.js'
import { Gateway } from '../../../src/github/gateway.js'
import { createClient, parseRepository } from '../../../src/hosts/shared/repository.js'
import { STALE } from '../../support/backlog.js'
import { fakeClock } from '../../support/clock.js'
import { useBacklogs } from '../../support/sweep.js'

const newBacklog = useBacklogs()
const limitHeaders = (remaining: number, resetAt: number) => ({
  'x-ratelimit-limit': '1000',
  'x-ratelimit-remaining': String(remaining),
  'x-ratelimit-reset': String(Math.round(resetAt / 1000)),
})

test('a page that times out is halved, and the size that worked is kept', async () => {
  const { sandbox, idle, sweep } = newBacklog()
  const issues = Array.from({ length: 30 }, () => idle(100))
  const sizes: number[] = []
  sandbox.network.fault = ({ body }: any) => {
    const { size, n5 } = body.variables ?? {}
    if (size) sizes.push(size)
    return size > 13 || n5 ? { status: 502 } : undefined
  }
  expect((await sweep()).code).toBe(0)
  expect(sizes).toEqual([50, 25, 13, 13, 13, 13])
  expect(issues.filter((issue) => issue.labelNames.includes(STALE))).toHaveLength(30)
})

test('a sweep stops short of the rate limit, between items, and says what it put off', async () => {
  const { sandbox, idle, sweep } = newBacklog()
  const issues = Array.from({ length: 25 }, () => idle(100))
  sandbox.network.failOnce(/POST .*issues\/3\/comments/, {
    status: 410,
    headers: limitHeaders(199, Date.now() + 3_000_000),
  })
  const { code, stdout, stderr } = await sweep(['--apply', '--format', 'json'])
  expect([code, JSON.parse(stdout).deferred, stderr]).toEqual([1, 15, expect.stringContaining('rate limit')])
  expect(issues.filter((issue) => issue.comments.length !== issue.labels.length)).toEqual([])
})

test('a reset that is near is waited for, and no headers mean no limit', async () => {
  const [clock, rateLimit] = [fakeClock(), new RateLimit()]
  rateLimit.observe(new Headers())
  expect(await rateLimit.hasSpare(clock)).toBe(true)
  rateLimit.observe(new Headers(limitHeaders(10, clock.now() + 60_000)))
  expect([await rateLimit.hasSpare(clock), clock.slept]).toEqual([true, [60_000]])
})

test('with issues turned off, only pull requests are swept', async () => {
  const { sandbox, repo, idle, sweep } = newBacklog()
  const items = [idle(100), sandbox.daysAgo(100, () => repo.openPull('rita', { title: 'Caulk', files: { a: 'a' } }))]
  repo.hasIssues = false
  expect([(await sweep()).code, items.map((item) => item.labelNames)]).toEqual([0, [[], [STALE]]])
})

test('an item that GitHub always cuts off is named, and those after it are swept', async () => {
  const { sandbox, repo, idle } = newBacklog()
  const issues = [idle(100), idle(100), idle(100)]
  sandbox.network.fault = ({ body }: any) =>
    body.query?.includes('OpenIssues') && !body.variables.after ? { status: 502 } : undefined
  const [clock, env] = [fakeClock(Date.now()), sandbox.cliEnv('maya')]
  const repository = new Gateway(0, clock).openInBulk(
    createClient(env.GITHUB_TOKEN, env),
    parseRepository(repo.fullName),
  )
  const report = await runSweep(repository, {
    apply: true,
    loadConfig: () => loadConfig(repository.reader),
    clock,
    log: SILENT,
  })
  expect(errorLines(report)).toEqual([expect.stringContaining('GitHub cut off #1')])
  expect(issues.map(({ labelNames }) => labelNames)).toEqual([[], [STALE], [STALE]])
})

test('a list that GitHub refuses does not keep the other from being swept', async () => {
  const { sandbox, idle, sweep } = newBacklog()
  const issue = idle(100)
  sandbox.network.fault = ({ body }: any) => (body.query?.includes('OpenPulls') ? { status: 403 } : undefined)
  expect(await sweep()).toMatchObject({ code: 1, stderr: expect.stringContaining('could not be listed') })
  expect(issue.labelNames).toEqual([STALE])
})
