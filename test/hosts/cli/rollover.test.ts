import { expect, test } from 'vitest'
import { plimsoll } from '../../support/cli.js'
import { useBacklogs } from '../../support/sweep.js'

const newBacklog = useBacklogs()
const BLOCKER = 'priority/critical-urgent'
const NEXT = ['--from', 'v1.13', '--to', 'v1.14']

function newRelease(config?: string) {
  const { sandbox, repo, requests } = newBacklog(config)
  const milestones = ['v1.13', 'v1.14', 'v2.0'].map((title) => repo.createMilestone('maya', title))
  const env = (login: string) => ({ ...sandbox.cliEnv(login), PLIMSOLL_WRITES_PER_MINUTE: '0' })
  return {
    sandbox,
    repo,
    requests,
    milestones,
    issue: (title = 'The winch jams', ...labels: string[]) =>
      repo.openIssue('rita', { title, labels, milestone: 'v1.13' }),
    places: () => repo.items.map(({ milestone }) => milestone?.title),
    roll: (flags = [...NEXT, '--apply'], login = 'maya') =>
      plimsoll(['rollover', repo.fullName, ...flags], { env: env(login) }),
  }
}

test('a preview names what would move and what stays, as text, and writes nothing', async () => {
  const { issue, roll, requests } = newRelease()
  issue('Upgrades fail', BLOCKER)
  issue('A title\nof two lines \u001b[31min red')
  issue()
  const { code, stdout, stderr } = await roll(NEXT)
  expect([code, stderr, requests('write')]).toEqual([0, '', 0])
  expect(stdout).toMatchSnapshot()
})

test('JSON keeps a title whole, but cannot drive a terminal', async () => {
  const { issue, roll } = newRelease()
  const { title } = issue('a\u202eb\u009b31m')
  const { stdout } = await roll([...NEXT, '--format', 'json'])
  expect([JSON.parse(stdout).moved[0].title, /[\u202e\u009b]/.test(stdout)]).toEqual([title, false])
})

test('open issues and pull requests move, over several pages; the closed, the blockers and the rest stay', async () => {
  const { repo, issue, roll, places, milestones } = newRelease('labels: { names: { priority/critical-urgent: P0 } }')
  issue('Upgrades fail', 'p0')
  issue().close('maya')
  repo.openIssue('rita', { title: 'Later', milestone: 'v2.0' })
  repo.openPull('rita', { title: 'Oil it', files: { a: 'a' }, milestone: 'v1.13' })
  for (let made = 0; made < 101; made++) issue()
  milestones[0].state = 'closed'

  const { code, stdout } = await roll([...NEXT, '--apply', '--format', 'json'])
  const { moved, ...rest } = JSON.parse(stdout)
  expect([code, moved.length, moved[0]]).toEqual([0, 102, { number: 4, title: 'Oil it' }])
  expect(rest).toEqual({
    applied: true,
    from: 'v1.13',
    to: 'v1.14',
    blockers: [{ number: 1, title: 'Upgrades fail' }],
    skipped: [],
    failed: [],
    deferred: 0,
  })
  expect(places()).toEqual(['v1.13', 'v1.13', 'v2.0', ...Array(102).fill('v1.14')])

  await roll([...NEXT, '--apply', '--include-blockers'])
  expect(places().slice(0, 2)).toEqual(['v1.14', 'v1.13'])
})

test('an item that changes while it waits its turn is left alone', async () => {
  const { sandbox, issue, roll, places } = newRelease('release: { blockers: [showstopper] }')
  const [, closed, moved, blocker, deleted] = Array.from({ length: 6 }, () => issue())
  sandbox.network.fault = ({ kind, url }) => {
    if (kind === 'write' && closed.state === 'open') {
      closed.close('maya')
      moved.setMilestone('maya', 'v2.0')
      blocker.addLabel('maya', 'showstopper')
    }
    return url.pathname.endsWith(`/issues/${deleted.number}`) ? { status: 410 } : undefined
  }
  const { code, stdout } = await roll()
  expect([code, places()]).toEqual([0, ['v1.14', 'v1.13', 'v2.0', 'v1.13', 'v1.13', 'v1.14']])
  expect(stdout).toMatchSnapshot()
})

test('one item that fails is named, the rest go on, and a second run finishes the job', async () => {
  const { sandbox, issue, roll, places, requests } = newRelease()
  for (let made = 0; made < 3; made++) issue()
  sandbox.network.failOnce(/PATCH .*issues\/2/, { status: 422 })
  expect(await roll()).toEqual({
    code: 1,
    stdout: expect.stringContaining('Moved 2 items from "v1.13" to "v1.14"; 1 failed.'),
    stderr: '#2 failed: GitHub answered 422: Injected fault\n',
  })
  expect([(await roll()).code, places(), requests('write')]).toEqual([0, Array(3).fill('v1.14'), 5])
})

test('an empty milestone is an empty report', async () => {
  expect(await newRelease().roll()).toEqual({ code: 0, stdout: '"v1.13" has no open items.\n', stderr: '' })
})

test('an invalid config moves nothing, since it may name the blockers', async () => {
  const { issue, roll, requests } = newRelease('release: { blocker: [P0] }')
  issue()
  expect(await roll()).toEqual({ code: 1, stdout: '', stderr: expect.stringContaining('release.blocker is not a') })
  expect(requests('write')).toBe(0)
})

test.each([
  [['--from', 'v1.3', '--to', 'v1.14'], 'maya', 'no milestone "v1.3": the nearest are "v1.13"'],
  [['--from', 'v1.13', '--to', 'v1.41'], 'maya', 'no milestone "v1.41"'],
  [['--from', 'v1.13', '--to', 'V1.13'], 'maya', 'are both "v1.13"'],
  [['--from', 'v1.13', '--to', 'v2.0'], 'maya', '"v2.0" is closed'],
  [['--from', 'v1.13'], 'maya', '--to'],
  [NEXT, 'omar', 'needs triage'],
])('%j from %s is a usage error', async (flags, login, cause) => {
  const { issue, roll, requests, milestones } = newRelease()
  issue()
  milestones[2].state = 'closed'
  expect(await roll([...flags, '--apply'], login)).toEqual({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining(cause),
  })
  expect(requests('write')).toBe(0)
})
