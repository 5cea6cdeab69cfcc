import { Octokit } from '@octokit/rest'
import { afterEach, beforeEach, expect, test } from 'vitest'
import { BOT } from '../../../sandbox/model.js'
import { Sandbox } from '../../../sandbox/sandbox.js'
import { HOUR, MINUTE, systemClock } from '../../../src/core/clock.js'
import { sweepJob } from '../../../src/features/lifecycle/sweep-job.js'
import { Gateway } from '../../../src/github/gateway.js'
import { Scheduler } from '../../../src/hosts/server/scheduler.js'
import { STALE } from '../../support/backlog.js'
import { fakeClock } from '../../support/clock.js'
import { useNock } from '../../support/nock.js'

const nock = useNock()

const ENABLED = 'lifecycle: { enabled: true, every: 6h, limit: 1 }'
const APP_HOST = 'http://127.0.0.1:9'
const ignore = () => {}

let sandbox: Sandbox
beforeEach(async () => {
  sandbox = await Sandbox.start()
  // Only the list of installations is asked for as the App, which would take a signed token.
  nock(APP_HOST)
    .persist()
    .get(/^\/app\/installations/)
    .reply(200, () => [
      { id: 99, suspended_at: '2026-01-01' },
      ...sandbox.owners.map(({ installation: id }) => ({ id })),
    ])
})
afterEach(async () => {
  nock.cleanAll()
  await sandbox.stop()
})

/** A repository with three idle issues. Returns how many of them are stale. */
function backlog(name: string, config: string) {
  const repo = sandbox.createRepository(name, { labels: [STALE], files: { '.github/plimsoll.yml': config } })
  const issues = sandbox.daysAgo(100, () => ['a', 'b', 'c'].map((title) => repo.openIssue('rita', { title })))
  return () => issues.filter((issue) => issue.labelNames.includes(STALE)).length
}

function schedule(
  clock,
  { jobs = [sweepJob], held = new Set<string>(), writesPerMinute = 0, swept = new Map<string, string>() } = {},
) {
  const logged: string[] = []
  const note = (fields, message) => logged.push(`${fields.repo}: ${message}`)
  const quiet = { debug: ignore, info: ignore, warn: ignore, error: ignore }
  const listeners: any[] = []
  const gateway = new Gateway(writesPerMinute, clock)
  const scheduler = new Scheduler({
    clientFor: async (installation) =>
      installation === undefined
        ? new Octokit({ baseUrl: APP_HOST })
        : new Octokit({
            baseUrl: sandbox.url,
            auth: sandbox.credentials.issue({ login: BOT, installation }),
            log: quiet,
          }),
    gateway,
    jobs,
    self: async () => BOT,
    revisit: async () => {},
    writesPerMinute,
    store: {
      recall: async (name) => swept.get(name),
      remember: async (name, value) => void swept.set(name, value),
      exclusively: async (name, work) => (held.has(name) ? undefined : work()),
      listSetAside: async () => [],
      listen: async (listener) => void listeners.push(listener),
    },
    clock,
    log: { info: ignore, warn: note, error: note },
  })
  const announce = (name: string) => {
    const repo = { owner: 'Acme', name }
    gateway.caches.drop(repo, 'config')
    for (const listener of listeners) listener({ repo, changed: 'config' })
  }
  return { scheduler, gateway, announce, swept, logged, round: () => scheduler.round().then(() => scheduler.idle()) }
}

test('every installation is swept, but only where a valid config asks for it', async () => {
  const configs = {
    'acme/off': '',
    'acme/broken': 'lifecycle: { enabled: true, limt: 1 }',
    'acme/on': ENABLED,
    'other/on': ENABLED,
  }
  const marked = Object.entries(configs).map(([name, config]) => backlog(name, config))
  const visited: string[] = []
  const visit = async ({ repository }) => (visited.push(repository.repo.name), {})
  const urgent = { name: 'urgent', every: () => HOUR, restartsOn: () => [], runsWithoutConfig: true, run: visit }
  const { round, logged } = schedule(fakeClock(Date.now()), { jobs: [sweepJob, urgent] })
  await round()
  expect(visited.sort()).toEqual(['broken', 'off', 'on', 'on'])
  expect(marked.map((count) => count())).toEqual([0, 0, 1, 1])
  expect(logged).toEqual(['acme/broken: a job was skipped: the config is invalid'])
})

test("a change to a parent restarts its children's jobs, and no other repository's", async () => {
  const configs = {
    'acme/policy': '',
    'acme/child': '_extends: policy',
    'other/far': '_extends: acme/child',
    'acme/apart': '',
  }
  for (const [name, config] of Object.entries(configs)) backlog(name, config)
  const visited: string[] = []
  const visit = async ({ repository }) => (visited.push(repository.repo.name), {})
  const urgent = { name: 'urgent', every: () => HOUR, restartsOn: () => [], run: visit }
  const { round, scheduler } = schedule(fakeClock(Date.now()), { jobs: [urgent] })
  await round()
  visited.length = 0
  scheduler.onAnnouncement({ repo: { owner: 'Acme', name: 'Policy' }, changed: 'config', installation: 1 })
  await scheduler.idle()
  expect(visited.sort()).toEqual(['child', 'far', 'policy'])
})

test.each([
  ['policy', ['child', 'policy']],
  ['.github', ['.github', 'apart', 'child', 'policy']],
])('a change to %s reaches the repositories that no round has listed yet', async (name, reached) => {
  const visited: string[] = []
  const visit = async ({ repository }) => (visited.push(repository.repo.name), {})
  const urgent = { name: 'urgent', every: () => HOUR, restartsOn: () => [], run: visit }
  const { scheduler, gateway } = schedule(fakeClock(Date.now()), { jobs: [urgent] })
  for (const each of ['.github', 'policy', 'child', 'apart']) backlog(`acme/${each}`, '')
  gateway.caches.noteChild({ owner: 'acme', name: 'policy' }, { owner: 'acme', name: 'child' })
  const { installation } = sandbox.owners[0]
  scheduler.onAnnouncement({ repo: { owner: 'acme', name }, changed: 'config', installation })
  await scheduler.idle()
  expect(visited.sort()).toEqual(reached)
})

test('a sweep runs when the last is older than `every`, across restarts', async () => {
  const [marked, clock] = [backlog('acme/ship', ENABLED), fakeClock(Date.now())]
  const first = schedule(clock)
  await first.round()
  const restarted = schedule(clock, { swept: first.swept })
  clock.advance(6 * HOUR - MINUTE)
  await restarted.round()
  expect(marked()).toBe(1)
  clock.advance(MINUTE)
  await restarted.round()
  expect(marked()).toBe(2)
})

test('the config of a repository that is not swept is read once an hour', async () => {
  backlog('acme/ship', '')
  const clock = fakeClock(Date.now())
  const { round } = schedule(clock)
  for (let minutes = 0; minutes <= 60; minutes += 10, clock.advance(10 * MINUTE)) await round()
  expect(sandbox.requests.filter(({ call }) => call.includes('graphql'))).toHaveLength(2)
})

test.each([
  ['ship', 1],
  ['.github', 2],
])('a config change in %s is looked at without waiting for a round', async (changed, looks) => {
  for (const name of ['acme/ship', 'acme/dock', 'other/ship']) backlog(name, '')
  const reads = () => sandbox.requests.filter(({ call }) => call.includes('graphql')).length
  const { scheduler, announce } = schedule(systemClock)
  scheduler.start()
  await sandbox.until(() => reads() === 3)
  await scheduler.idle()
  announce(changed)
  announce(changed)
  await scheduler.idle()
  await scheduler.stop()
  expect(reads() - 3).toBe(looks)
})

test('a sweep that another replica holds is left to it, and taken over in the next round if it dies', async () => {
  const [marked, held] = [backlog('acme/ship', ENABLED), new Set(['sweep acme/ship'])]
  const { round } = schedule(fakeClock(Date.now()), { held })
  await round()
  expect(marked()).toBe(0)
  held.clear()
  await round()
  expect(marked()).toBe(1)
})

test('a repository that fails keeps no other from its sweep, and is tried again', async () => {
  const marked = [backlog('acme/first', ENABLED), backlog('acme/second', ENABLED)]
  sandbox.network.failOnce(/graphql/, { status: 403 })
  const { round, logged } = schedule(fakeClock(Date.now()))
  await round()
  expect([marked.map((count) => count()), logged]).toEqual([[0, 1], ['acme/first: a job failed']])
  await round()
  expect(marked.map((count) => count())).toEqual([1, 1])
})

test('stopping ends a wait for the pacer, and leaves the sweep to be run again', async () => {
  const marked = backlog('acme/ship', 'lifecycle: { enabled: true }')
  const { scheduler, swept, logged } = schedule(systemClock, { writesPerMinute: 4 })
  scheduler.start()
  await sandbox.until(marked)
  await scheduler.stop()
  expect([marked(), swept.size, logged]).toEqual([1, 0, []])
})

test('any job gets the config and a way to apply plans, and is remembered under its name', async () => {
  const [marked, clock] = [backlog('acme/ship', 'lifecycle: { limit: 2 }'), fakeClock(Date.now())]
  const run = async ({ config, apply }) => {
    await apply({ number: config.lifecycle.limit, isPull: false }, [{ kind: 'labels', add: [STALE], remove: [] }])
    return {}
  }
  const { round, swept } = schedule(clock, { jobs: [{ name: 'mark', every: () => HOUR, run }] })
  await round()
  expect([marked(), [...swept]]).toEqual([1, [['mark acme/ship', String(clock.now())]]])
})

test('a kind of item is swept only if it is enabled', async () => {
  const keys = ['issues: { enabled: true }', 'pulls: { enabled: true }', 'enabled: true, issues: { enabled: false }']
  const marked = keys.map((key, index) => backlog(`acme/ship${index}`, `lifecycle: { ${key} }`))
  await schedule(fakeClock(Date.now())).round()
  expect(marked.map((count) => count())).toEqual([3, 0, 0])
})
