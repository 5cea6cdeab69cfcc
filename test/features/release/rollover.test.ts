import { expect, test } from 'vitest'
import { HOUR } from '../../../src/core/clock.js'
import { SILENT } from '../../../src/core/log.js'
import { loadConfig } from '../../../src/engine/config.js'
import { rollover } from '../../../src/features/release/rollover.js'
import { Gateway } from '../../../src/github/gateway.js'
import { milestoneDescriptions } from '../../../src/github/write/milestone-descriptions.js'
import { createClient, parseRepository } from '../../../src/hosts/shared/repository.js'
import { fakeClock } from '../../support/clock.js'
import { useBacklogs } from '../../support/sweep.js'

const newBacklog = useBacklogs()

function newRelease(items: number, writesPerMinute: number) {
  const { sandbox, repo } = newBacklog('')
  const [from, to] = ['v1', 'v2'].map((title) => repo.createMilestone('maya', title))
  const issues = Array.from({ length: items }, () => repo.openIssue('rita', { title: 'It leaks', milestone: 'v1' }))
  const [clock, env] = [fakeClock(), sandbox.cliEnv('maya')]
  const gateway = new Gateway(writesPerMinute, clock)
  const repository = gateway.openInBulk(createClient(env.GITHUB_TOKEN, env), parseRepository(repo.fullName))
  const descriptions = milestoneDescriptions(
    new Gateway(0, clock).connectTo(createClient(env.GITHUB_TOKEN, env), repository.repo),
  )
  return {
    sandbox,
    repo,
    clock,
    issues,
    run: () =>
      rollover(repository, {
        from,
        to,
        descriptions,
        apply: true,
        includeBlockers: false,
        log: SILENT,
        loadConfig: () => loadConfig(repository.reader),
      }),
  }
}

test('moves go at the bulk pace, and an item is read after its wait', async () => {
  const { clock, issues, run } = newRelease(3, 2)
  const sleep = clock.sleep.bind(clock)
  clock.sleep = (ms) => {
    issues[1].close('maya')
    return sleep(ms)
  }
  expect(await run()).toMatchObject({ moved: [{ number: 1 }, { number: 3 }], skipped: [{ number: 2 }] })
  expect(clock.slept).toEqual([30_000, 30_000])
})

test('a write that GitHub holds up starts over from a fresh read', async () => {
  const { sandbox, issues, run } = newRelease(1, 60)
  sandbox.network.fault = ({ kind }) => {
    if (kind !== 'write' || issues[0].labels.length > 0) return undefined
    issues[0].addLabel('maya', 'release-blocker')
    return { status: 429, headers: { 'retry-after': '600' } }
  }
  expect(await run()).toMatchObject({ moved: [], failed: [], blockers: [{ number: 1 }] })
})

test('it stops short of the rate limit, and the next run finishes the job', async () => {
  const { sandbox, clock, issues, run } = newRelease(4, 0)
  const reset = String((clock.now() + HOUR) / 1000)
  const headers = { 'x-ratelimit-limit': '1000', 'x-ratelimit-remaining': '199', 'x-ratelimit-reset': reset }
  sandbox.network.failOnce(/PATCH .*issues\/2/, { status: 422, headers })
  expect(await run()).toMatchObject({ moved: [{ number: 1 }], deferred: 2, stoppedBy: 'rate-limit' })
  clock.advance(HOUR)
  await run()
  expect(issues.map(({ milestone }) => milestone?.title)).toEqual(Array(4).fill('v2'))
})

test('a config that breaks during the run stops it', async () => {
  const { sandbox, repo, clock, run } = newRelease(3, 0)
  sandbox.network.fault = ({ body }) => {
    if (!('milestone' in body)) return undefined
    repo.push('maya', { '.github/plimsoll.yml': 'release: { blocker: P0 }' })
    clock.advance(HOUR)
    return undefined
  }
  expect(await run()).toMatchObject({ moved: [{ number: 1 }], deferred: 2, stoppedBy: { problems: [{ line: 1 }] } })
})
