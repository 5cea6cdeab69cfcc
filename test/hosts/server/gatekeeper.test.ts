import { afterEach, beforeEach, expect, test } from '@jest/globals'
import { Octokit } from '@octokit/rest'
import { BOT } from '../../../sandbox/model.js'
import { Sandbox } from '../../../sandbox/sandbox.js'
import { HOUR, MINUTE } from '../../../src/core/clock.js'
import { Gateway } from '../../../src/github/gateway.js'
import { Gatekeeper } from '../../../src/hosts/server/gatekeeper.js'
import { fakeClock } from '../../support/clock.js'
import { gateOf } from '../../support/review.js'
import { startStory } from '../../support/story.js'

const CONFIG = '.github/plimsoll.yml'
const OPEN = 'gate: true'
const FROZEN = 'release: { freeze: { milestone: v2.0, branches: [main] } }'
const ignore = () => {}
const SILENT = { debug: ignore, info: ignore, warn: ignore, error: ignore }

let sandbox: Sandbox
beforeEach(async () => {
  sandbox = await Sandbox.start()
})
afterEach(() => sandbox.stop())

/** #1 is on hold, #2 is ready, #3 is in the milestone, and #4 is for another branch. */
function start({ writesPerMinute = 0 } = {}) {
  const repo = sandbox.createRepository('acme/ship', { milestones: ['v2.0'] })
  repo.push('ada', {}, 'release-1.0')
  const head = repo.push('pat', { a: 'a' }, 'work')
  const open = (details = {}) => repo.openPull('pat', { title: 'Mend', head, ...details })
  for (const details of [{ labels: ['do-not-merge/hold'] }, {}, { milestone: 'v2.0' }, { base: 'release-1.0' }])
    open(details)

  const clock = fakeClock(Date.now())
  const gateway = new Gateway(writesPerMinute, clock)
  const memory = new Map<string, string>()
  const queued: { number: number; check?: string; at: number }[] = []
  let onRevisit = ignore
  /** Another replica. */
  const other = { holdsLockFor: 0, heard: [] as string[] }
  const keeper = new Gatekeeper({
    clientFor: async (installation) =>
      new Octokit({ baseUrl: sandbox.url, auth: sandbox.credentials.issue({ login: BOT, installation }), log: SILENT }),
    gateway,
    store: {
      recall: async (name) => memory.get(name),
      remember: async (name, value) => void memory.set(name, value),
      exclusively: async (_, work) => (other.holdsLockFor-- > 0 ? undefined : work()),
      announce: async ({ changed }) => void other.heard.push(changed),
    },
    revisit: async (revisit) => [queued.push({ ...revisit, at: clock.now() }), onRevisit()],
    writesPerMinute,
    clock,
    log: SILENT,
  })
  const ship = [{ owner: 'acme', name: 'ship' }, repo.owner.installation] as const
  const tell = (config: string, isNews = true) => {
    repo.push('ada', { [CONFIG]: config })
    gateway.caches.clear()
    keeper.look(...ship, { isNews })
  }
  /** Resolves with the pull requests revisited, in order. */
  async function change(config: string, meanwhile?: string) {
    queued.length = 0
    onRevisit = () => {
      onRevisit = ignore
      if (meanwhile) tell(meanwhile)
    }
    tell(config)
    await keeper.idle()
    await keeper.idle()
    return queued.map(({ number }) => number)
  }
  const failNext = () => {
    queued.length = 0
    onRevisit = () => {
      onRevisit = ignore
      throw new Error('cut off')
    }
  }
  return { open, change, tell, failNext, keeper, ship, other, queued, memory }
}

test('a freeze and its end revisit only those that they concern, the ready ones first', async () => {
  const { change } = start()
  expect((await change(OPEN)).sort((a, b) => a - b)).toEqual([1, 2, 3, 4])
  expect(await change(FROZEN)).toEqual([2, 1])
  expect(await change(`${FROZEN}\nlabels: { size: true }`)).toEqual([])
  expect(await change(OPEN)).toEqual([2, 1])
})

test('a repository that never had a gate is left alone, whatever its config', async () => {
  const { change, memory } = start()
  expect([await change('labels: { size: true }'), await change('gate: maybe'), memory.size]).toEqual([[], [], 0])
})

test('an invalid config shuts the gates, and its repair runs every check again', async () => {
  const { change, queued } = start()
  await change(OPEN)
  expect((await change('gate: maybe')).at(-1)).toBe(1)
  expect([(await change(OPEN)).length, queued[0]?.check]).toEqual([4, undefined])
})

test('a freeze that is lifted half-way leaves no gate shut', async () => {
  const { change } = start()
  await change(OPEN)
  expect(await change(FROZEN, OPEN)).toEqual([2, 2, 1])
})

test('a first freeze that is reverted half-way, gate and all, is undone and then forgotten', async () => {
  const { change } = start()
  expect(await change(FROZEN, '{}')).toEqual([2, 2, 1])
  expect(await change('gate: maybe')).toEqual([])
})

test('a replica takes over from one that had the lock and did not finish', async () => {
  const { change, other } = start()
  await change(OPEN)
  other.holdsLockFor = 3
  expect(await change(FROZEN)).toEqual([2, 1])
})

test('work that was cut off is resumed, and finished work is not', async () => {
  const { change, tell, failNext, keeper, ship, queued } = start()
  await change(OPEN)
  failNext()
  tell(FROZEN)
  for (let round = 0; round < 3; round++) {
    await keeper.idle()
    await keeper.resume(...ship)
  }
  expect(queued.map(({ number }) => number)).toEqual([2, 2, 1])
})

test('the other replicas are told of a change whose push went unheard', async () => {
  const { change, tell, keeper, other } = start()
  await change(OPEN)
  await change(FROZEN)
  expect(other.heard).toEqual([])
  tell(OPEN, false)
  await keeper.idle()
  expect(other.heard).toEqual(['config'])
})

test('a pull request that is updated during the listing is not missed', async () => {
  const { open, change } = start()
  const pulls = Array.from({ length: 120 }, () => open())
  await change(OPEN)
  sandbox.network.fault = ({ body }: any) => {
    if (body?.variables?.after)
      sandbox.daysAgo(-1, () => [pulls[0]!, pulls[119]!].map((pull) => pull.comment('pat', 'Any news?')))
    return undefined
  }
  expect(new Set(await change(FROZEN)).size).toBe(122)
})

test('shutting keeps only to the pace of writes, and opening to 400 an hour too', async () => {
  const { open, change, queued } = start({ writesPerMinute: 60 })
  await change(OPEN)
  sandbox.daysAgo(0, () => Array.from({ length: 420 }, () => open()))
  await change(FROZEN)
  expect(queued[420]!.at - queued[0]!.at).toBeLessThanOrEqual(7 * MINUTE)
  await change(OPEN)
  expect(queued[420]!.at - queued[0]!.at).toBeGreaterThan(HOUR)
}, 120_000)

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

test('through the server, a push of the config shuts a gate and opens it again', async () => {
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
