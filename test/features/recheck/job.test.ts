import { Octokit } from '@octokit/rest'
import { expect, test } from 'vitest'
import { BOT } from '../../../sandbox/model.js'
import { HOUR, MINUTE } from '../../../src/core/clock.js'
import { SILENT } from '../../../src/core/log.js'
import { recheckJob } from '../../../src/features/recheck/job.js'
import { Gateway } from '../../../src/github/gateway.js'
import { Scheduler } from '../../../src/hosts/server/scheduler.js'
import { startBot } from '../../support/bot.js'
import { GATE, gateOf } from '../../support/review.js'
import { startStory } from '../../support/story.js'

const CONFIG = '.github/plimsoll.yml'
const OPEN = 'gate: true'
const FROZEN = 'release: { freeze: { milestone: v2.0, branches: [main] } }'

/** #1 is on hold, #2 is ready, #3 is in the milestone, and #4 is for another branch. All have been checked. */
async function start({ writesPerMinute = 0, config = OPEN } = {}) {
  const bot = await startBot({ config })
  const { sandbox, repo, clock } = bot
  repo.push('ada', {}, 'release-1.0')
  const details = [{ labels: ['do-not-merge/hold'] }, {}, { milestone: 'v2.0' }, { base: 'release-1.0' }]
  for (const [n, more] of details.entries()) repo.openPull('pat', { title: 'Mend', files: { a: `${n}` }, ...more })
  await bot.deliver()

  const gateway = new Gateway(writesPerMinute, clock)
  const queued: { number: number; check?: string; at: number }[] = []
  const hooks = { onRevisit() {}, lockedFor: 0, setAside: [] as string[] }
  const quiet = { ...SILENT, debug() {} } as any
  const { installation } = repo.owner
  // Only the list of installations is asked for as the App, which would take a signed token.
  const asApp = new Octokit({ baseUrl: sandbox.url })
  asApp.hook.wrap('request', () => ({ status: 200, url: '', headers: {}, data: [{ id: installation }] }))
  const scheduler = new Scheduler({
    jobs: [recheckJob],
    clientFor: async (id) =>
      id === undefined
        ? asApp
        : new Octokit({
            baseUrl: sandbox.url,
            auth: sandbox.credentials.issue({ login: BOT, installation }),
            log: quiet,
          }),
    gateway,
    store: {
      listSetAside: async () => hooks.setAside.map((orderingKey) => ({ orderingKey })),
      exclusively: async (_, work) => (hooks.lockedFor-- > 0 ? undefined : work()),
    } as any,
    self: async () => BOT,
    revisit: async ({ number, check }) => [queued.push({ number, check, at: clock.now() }), hooks.onRevisit()],
    writesPerMinute,
    clock,
    log: SILENT,
  })
  const announce = (changed) =>
    scheduler.onAnnouncement({ repo: { owner: 'acme', name: 'ship' }, changed, installation })
  /** Resolves with the pull requests that were queued, in order. */
  async function after(act: () => unknown) {
    queued.length = 0
    await act()
    await scheduler.idle()
    return queued.map(({ number }) => number)
  }
  const change = (text: string) => {
    repo.push('ada', { [CONFIG]: text })
    gateway.caches.clear()
    announce('config')
  }
  return { ...bot, scheduler, announce, hooks, queued, after, change }
}

test('a freeze and its end run only those that they concern, the ready ones first', async () => {
  const { after, change, recheck } = await start()
  expect(await after(() => change(`${OPEN}\nlifecycle: { limit: 5 }`))).toEqual([])
  expect(await after(() => change(FROZEN))).toEqual([2, 1])
  await recheck()
  expect(await after(() => change(OPEN))).toEqual([2, 1])
  expect(await after(() => change('gate: maybe'))).toEqual([3, 4, 1, 2])
})

test('where no check rests on them, an invalid config runs nothing, and other changes cost no request', async () => {
  const { sandbox, after, change, scheduler, announce } = await start({ config: '' })
  await after(() => scheduler.round())
  const { length } = sandbox.requests
  await after(() => announce('access'))
  expect([sandbox.requests.length, await after(() => change('gate: maybe'))]).toEqual([length, []])
})

test('a change cuts short the pass under way', async () => {
  const { after, change, hooks } = await start()
  hooks.onRevisit = () => {
    hooks.onRevisit = () => {}
    change(OPEN)
  }
  expect(await after(() => change(FROZEN))).toEqual([2])
})

test('a replica takes over from one that had the lock and did not finish', async () => {
  const { after, change, hooks } = await start()
  hooks.lockedFor = 3
  expect(await after(() => change(FROZEN))).toEqual([2, 1])
})

test('a pull request with an event that was set aside gets only its gate', async () => {
  const { repo, after, change, hooks, queued } = await start()
  repo.checkRuns.splice(0)
  hooks.setAside = ['Acme/Ship#2', 'acme/dock#3', 'acme/ship']
  expect((await after(() => change(FROZEN))).sort((a, b) => a - b)).toEqual([1, 2, 3, 4])
  expect(queued.filter(({ check }) => check === GATE).map(({ number }) => number)).toEqual([2])
})

test('it is due at the start, and then hourly', async () => {
  const { repo, clock, after, scheduler } = await start()
  repo.checkRuns.pop()
  const round = () => after(() => scheduler.round())
  expect([await round(), await round()]).toEqual([[4], []])
  await clock.sleep(HOUR)
  expect(await round()).toEqual([4])
})

test.each([
  ['success', (took) => took <= 7 * MINUTE],
  ['failure', (took) => took > HOUR],
])('420 gates that show %s are all queued, at their pace', async (conclusion, isPaced) => {
  const { sandbox, repo, after, change, queued } = await start({ writesPerMinute: 60 })
  const { headSha: head } = repo.item(2) as any
  const pulls = sandbox.daysAgo(0, () =>
    Array.from({ length: 420 }, () => repo.openPull('pat', { title: 'Mend', head })),
  )
  repo.checkRuns.findLast((run) => run.name === GATE && run.headSha === head)!.conclusion = conclusion
  repo.checkRuns.splice(0, Infinity, ...repo.checkRuns.filter(({ name }) => name === GATE))
  // One that is updated during the listing is not missed.
  sandbox.network.fault = () => void sandbox.daysAgo(-1, () => pulls[0]!.comment('pat', 'Any news?'))
  expect(new Set(await after(() => change(FROZEN))).size).toBe(424)
  expect(isPaced(queued[419]!.at - queued[0]!.at)).toBe(true)
})

test('once notes are required, a pull request that has one is not held for it', async () => {
  const { sandbox, repo, settled } = await startStory({ config: OPEN })
  const [noted, bare] = ['```release-note\nMends it.\n```', ''].map((body) =>
    repo.openPull('pat', { title: 'Mend', body, files: { a: body } }),
  )
  await settled()
  repo.push('maya', { [CONFIG]: 'releaseNotes: { required: true }' })
  await sandbox.until(() => gateOf(bare!) === 'failure' && noted!.labels.length > 0)
  await settled()
  expect([noted!.labelNames, gateOf(noted!)]).toEqual([['release-note'], 'success'])
})

test('through the server, a push of the config fails a gate and passes it again', async () => {
  const { sandbox } = await startStory()
  // The server has not listed a repository that came after its start.
  await sandbox.quiet(100)
  const story = { sandbox, repo: sandbox.createRepository('acme/new', { files: { [CONFIG]: OPEN } }) }
  const pull = story.repo.openPull('pat', { title: 'Mend', files: { a: 'a' } })
  await story.sandbox.until(() => gateOf(pull) === 'success')
  story.repo.push('maya', { [CONFIG]: FROZEN })
  await story.sandbox.until(() => gateOf(pull) === 'failure')
  story.repo.push('maya', { [CONFIG]: OPEN })
  await story.sandbox.until(() => gateOf(pull) === 'success')
  story.repo.push('maya', { [CONFIG]: FROZEN })
  await story.sandbox.until(() => gateOf(pull) === 'failure')
  story.repo.push('maya', { [CONFIG]: '' })
  await story.sandbox.until(() => gateOf(pull) === 'success')
  expect(pull.comments).toEqual([])
})
