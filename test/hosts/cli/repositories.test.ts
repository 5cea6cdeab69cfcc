import { PassThrough } from 'node:stream'
import { expect, test, vi } from 'vitest'
import { BOT } from '../../../sandbox/model.js'
import { Sandbox } from '../../../sandbox/sandbox.js'
import { runCli } from '../../../src/hosts/cli/program.js'
import { afterTest } from '../../support/clean-up.js'
import { plimsoll } from '../../support/cli.js'

/** Of acme's repositories, bad has a broken config, ship has sweeps and a blocked milestone, and web has neither. */
async function start() {
  const sandbox = await Sandbox.start()
  afterTest(() => sandbox.stop())
  const create = (name: string, config?: string, milestones = []) => {
    const files = config === undefined ? {} : { '.github/plimsoll.yml': config }
    const repo = sandbox.createRepository(name, { roles: { maya: 'admin' }, milestones, files })
    sandbox.daysAgo(200, () => repo.openIssue('rita', { title: 'It leaks' }))
    return repo
  }
  const web = create('acme/web')
  const ship = create('acme/ship', 'lifecycle:\n  enabled: true\n', ['v1'])
  ship.openIssue('maya', { title: 'It sinks', labels: ['release-blocker'], milestone: 'v1' })
  create('acme/bad', 'lifecyle: {}\n')
  create('acme/old').archived = true
  create('acme/copy').fork = true
  create('other/boat')
  const env = { ...sandbox.cliEnv('maya'), PLIMSOLL_WRITES_PER_MINUTE: '0' }
  const run = (line: string, own = {}) => plimsoll(line.split(' '), { env: { ...env, ...own } })
  async function json(line: string, own = {}) {
    const { code, stdout } = await run(`${line} --format json`, own)
    const result = JSON.parse(stdout)
    const names = (list) => list.map((each) => (each.repository ?? each).split('/')[1]).join(' ')
    return { ...result, code, done: names(result.repositories), lacks: names(result.failed) }
  }
  return { sandbox, env, ship, web, run, json }
}

test.each([
  ['triage acme/*', { code: 1, done: 'ship web', lacks: 'bad' }],
  ['triage acme/web ACME/web other/* acme/old', { code: 0, done: 'web boat old', lacks: '' }],
  ['triage acme/gone nobody/* acme/web', { code: 1, done: 'web', lacks: '* gone' }],
  ['labels sync acme/*', { code: 1, done: 'ship web', lacks: 'bad' }],
  ['doctor acme/*', { code: 1, done: 'bad ship web', lacks: '' }],
  ['sweep acme/*', { code: 1, done: 'ship', skipped: ['acme/web'], lacks: 'bad' }],
  ['sweep acme/web acme/*', { code: 1, done: 'web ship', skipped: [] }],
  ['burndown acme/* --milestone V1', { done: 'ship', skipped: ['acme/web'], lacks: 'bad' }],
  ['burndown acme/ship acme/web --milestone v1', { code: 1, done: 'ship', lacks: 'web' }],
  ['burndown acme/ship other/* --milestone v1', { code: 0, done: 'ship' }],
  ['burndown acme/ship other/* --milestone v1 --fail-on-blockers', { code: 1, done: 'ship', lacks: '' }],
])('%s', async (line, expected) => {
  expect(await (await start()).json(line)).toMatchObject(expected)
})

test('a sweep of OWNER/* writes only where the config asks for sweeps, and says what it did', async () => {
  const { run, ship, web } = await start()
  const { stdout, stderr } = await run('sweep acme/* --apply')
  expect([ship.item(1).labelNames, web.item(1).labelNames]).toEqual([['lifecycle/stale'], []])
  expect(stdout).toMatch(/^== acme\/ship ==\n/)
  expect(stdout).toMatch(
    /Went through 1 repository. Skipped 1, where lifecycle.enabled is not set. Failed: acme\/bad.\n$/,
  )
  expect(stderr).toMatch(/^acme\/bad: .*lifecyle/)
})

test.each([
  ['triage nobody/*', /no user or organisation nobody/],
  ['burndown other/* --milestone v1', /none of these repositories has a milestone "v1"/],
  ['sweep acme/* --explain 1', /name only its repository/],
])('%s cannot run', async (line, message) => {
  expect(await (await start()).run(line)).toMatchObject({ code: 2, stderr: expect.stringMatching(message) })
})

test('an owner with no repositories gives an empty report', async () => {
  const { sandbox, json } = await start()
  sandbox.repositories.pop()
  for (const line of ['triage other/*', 'sweep other/*', 'burndown other/* --milestone v1'])
    expect(await json(line)).toMatchObject({ code: 0, repositories: [], failed: [] })
})

test("an App's token, and its key, list the repositories of its installation", async () => {
  const { sandbox, ship, json } = await start()
  const token = sandbox.credentials.issue({ login: BOT, installation: ship.owner.installation })
  const listings = () => sandbox.requests.filter(({ call }) => call === 'GET /installation/repositories').length
  expect([(await json('triage acme/*', { GITHUB_TOKEN: token })).done, listings()]).toEqual(['ship web', 1])
  expect([(await json('doctor acme/*', sandbox.serverEnv())).done, listings()]).toEqual(['bad ship web', 2])
})

test('when the rate limit runs low, the report names what it lacks, and asks for no more', async () => {
  const { sandbox, run } = await start()
  const real = fetch
  const spy = vi.spyOn(globalThis, 'fetch').mockImplementation(async (...request) => {
    const response = await real(...request)
    const headers = new Headers(response.headers)
    const remaining = sandbox.requests.length > 3 ? 900 : 4000
    for (const [name, value] of Object.entries({ limit: 5000, remaining, reset: Math.round(Date.now() / 1000) + 1800 }))
      headers.set(`x-ratelimit-${name}`, String(value))
    return new Response(response.body, { status: response.status, headers })
  })
  afterTest(() => spy.mockRestore())
  const { code, stdout } = await run('triage acme/web acme/ship acme/copy')
  expect([code, sandbox.requests.length]).toEqual([1, 4])
  expect(stdout).toMatch(/\*\*This report lacks\*\* `acme\/ship`, `acme\/copy`: .*rate limit[^]*acme\/web#1/)
})

test.each([
  ['triage acme/*', 0, '*'],
  ['triage acme/ship', 0, 'ship'],
  ['triage acme/web acme/ship acme/copy', 3, 'ship copy'],
  ['burndown --milestone v1 acme/ship acme/web', 0, 'ship web'],
  ['sweep acme/*', 1, 'bad ship web'],
  ['labels sync acme/*', 0, '*'],
  ['doctor acme/ship acme/web', 0, 'ship web'],
])('%s does not wait for a rate limit that is spent after %i requests', async (line, allowed, lacking) => {
  const { sandbox, json } = await start()
  const reset = String(Math.round(Date.now() / 1000) + 1800)
  const headers = { 'x-ratelimit-limit': '5000', 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': reset }
  let asked = 0
  sandbox.network.fault = () => (++asked > allowed ? { status: 403, headers } : undefined)
  const { code, lacks, failed } = await json(line)
  expect([code, lacks, asked]).toEqual([1, lacking, allowed + 1])
  expect(failed[0].message).toContain('rate limit')
})

test('nor does it wait when a query costs more than is left', async () => {
  const { json } = await start()
  const reset = String(Math.round(Date.now() / 1000) + 1800)
  const headers = { 'x-ratelimit-limit': '50', 'x-ratelimit-remaining': '20', 'x-ratelimit-reset': reset }
  const errors = [{ type: 'RATE_LIMITED', message: 'API rate limit exceeded' }]
  const spy = vi.spyOn(globalThis, 'fetch').mockImplementation(async () => Response.json({ errors }, { headers }))
  afterTest(() => spy.mockRestore())
  expect(await json('triage acme/ship acme/web')).toMatchObject({ code: 1, lacks: 'ship web' })
  expect(spy).toHaveBeenCalledOnce()
})

test('a terminal gets a progress bar that counts the repositories', async () => {
  const { env } = await start()
  const [stdout, stderr] = [new PassThrough(), Object.assign(new PassThrough(), { isTTY: true, columns: 80 })]
  await runCli(['labels', 'sync', 'acme/*'], { env, stdin: new PassThrough(), stdout, stderr })
  expect(String(stderr.read())).toMatch(/acme\/bad .* 0\/3[^]*acme\/web .* 2\/3/)
})
