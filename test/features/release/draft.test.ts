import { execFileSync } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { BOT } from '../../../sandbox/model.js'
import { Sandbox } from '../../../sandbox/sandbox.js'
import { ACTIONS } from '../../../sandbox/workflow.js'
import { loadConfig } from '../../../src/engine/config.js'
import { runJob } from '../../../src/engine/jobs.js'
import { draftJob } from '../../../src/features/release/draft-job.js'
import { connect } from '../../../src/hosts/action/connect.js'
import { Journal } from '../../../src/hosts/action/journal.js'
import { runAction } from '../../../src/hosts/action/run.js'
import { workflowText } from '../../../src/init/workflow.js'
import { uninspected } from '../../../src/policy/check.js'
import { afterTest } from '../../support/clean-up.js'
import { plimsoll } from '../../support/cli.js'
import { runJobOn } from '../../support/job.js'
import { startStory } from '../../support/story.js'

const DRAFTS = 'release: { draft: true }'
const flags = (...names) =>
  `package main\nimport "flag"\nfunc main() {\n${names.map((name) => `flag.Bool("${name}", false, "")\n`).join('')}}\n`

async function released(config = DRAFTS, tags = ['v1.2.3']) {
  const sandbox = await Sandbox.start()
  afterTest(() => sandbox.stop())
  const files = { '.github/plimsoll.yml': config, 'main.go': flags('root', 'keel') }
  const repo = sandbox.createRepository('acme/ship', { roles: { maya: 'write' }, milestones: ['v1.3'], files })
  for (const tag of tags) repo.tag('maya', tag)
  const open = (title, details = {}) =>
    repo.openPull('ana', { title, files: { [`${repo.items.length}.c`]: title }, ...details })
  const merge = (title, details = {}) => open(title, details).merge('maya', 'squash')
  const env = (login) => ({ ...sandbox.cliEnv(login), PLIMSOLL_WRITES_PER_MINUTE: '0' })
  const release = (...args) => plimsoll(['release', 'acme/ship', ...args], { env: env('maya') })
  const job = () => runJobOn('draft', { sandbox, repo })
  /** Does something once, just before GitHub answers the first such request. */
  function before(method, path, act) {
    sandbox.network.fault = (request) => {
      if (request.method !== method || !path.test(request.url.pathname)) return undefined
      sandbox.network.fault = () => undefined
      act()
    }
  }
  return { sandbox, repo, open, merge, env, release, job, before, tags: () => repo.releases.map(({ tag }) => tag) }
}

test('a break that calls itself a fix is called out, and a smaller version gets no draft', async () => {
  const { repo, merge, release } = await released()
  merge('fix: tidy up', { files: { 'main.go': flags('root') } })
  expect((await release()).stdout).toMatch(/^# `v2.0.0`[^]*Breaks that no author announced:\*\*\n\n- .*keel/)
  const refused = await release('--version', '1.2.4', '--apply')
  expect([refused.code, refused.stderr, repo.releases]).toEqual([1, expect.stringContaining('ask for 2.0.0'), []])
})

test('bad input exits 2, and names the cause', async () => {
  const { sandbox, repo, release } = await released(DRAFTS, ['cli-v1.0.0', 'web-v2.0.0'])
  const shallow = join(sandbox.directory, 'shallow')
  repo.push('maya', { 'a.c': 'a' })
  execFileSync('git', ['clone', '--quiet', '--depth=1', `file://${repo.git.directory}`, shallow])
  for (const [result, cause] of [
    [await release(), /"cli-v1.0.0".*release\.packages/],
    [await release('--package', 'cli'), /no package "cli"/],
    [await release('--to', 'mian'), /Did you mean "main"/],
    [await plimsoll(['release', '-C', shallow]), /shallow/],
    [await plimsoll(['release', '-C', shallow, '--apply']), /give OWNER\/REPO/],
  ]) {
    expect(result).toMatchObject({ code: 2, stdout: '', stderr: expect.stringMatching(cause) })
  }
})

test('a tag that --pre or --version asked for outlives the next merge', async () => {
  const { merge, env, job, repo } = await released()
  merge('feat: a')
  await plimsoll(['release', 'acme/ship', '--pre', 'rc', '--apply'], { env: env(BOT) })
  const target = merge('fix: b')
  await job()
  expect(repo.releases).toMatchObject([{ tag: 'v1.3.0-rc.1', prerelease: true, target }])
})

test('blockers count with a milestone and without one', async () => {
  const { repo, merge, release } = await released()
  const blocker = (milestone?) => repo.openIssue('ana', { title: 'x', labels: ['release-blocker'], milestone }).number
  const [planned, unplanned] = [blocker('v1.3'), blocker()]
  const answer = async () => {
    const { code, stdout } = await release('--format', 'json')
    return [code, JSON.parse(stdout).blockers.map(({ number }) => number)]
  }
  merge('fix: a')
  expect(await answer()).toEqual([1, [unplanned]])
  merge('feat: b')
  expect(await answer()).toEqual([1, [planned, unplanned]])
})

test('a tagged head has nothing to release, and its release can be replayed but not drafted', async () => {
  const { repo, merge, release } = await released()
  repo.tag('maya', 'v1.3.0', merge('feat: a bell'))
  expect((await release()).stdout).toMatch(/^# Nothing to release/)
  expect((await release('--to', 'v1.3.0')).stdout).toContain('The tag `v1.3.0` already exists.')
  expect(await release('--to', 'v1.3.0', '--apply')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('exists'),
  })
})

test('with no tags it proposes 0.1.0, and with no findings no version', async () => {
  const first = await released(DRAFTS, [])
  expect((await first.release()).stdout).toMatch(/^# `v0.1.0`\n\nNo earlier release is tagged/)

  const { sandbox, merge, release, repo } = await released()
  merge('fix: tidy up', { files: { 'main.go': flags('root') } })
  sandbox.network.fault = ({ body }) => (/main\.go/.test(JSON.stringify(body)) ? { status: 403 } : undefined)
  const { code, stdout } = await release('--apply', '--format', 'json')
  expect([code, JSON.parse(stdout).next, repo.releases]).toEqual([1, null, []])
})

test("the job follows merges, keeps a person's words, title and larger tag, and rests when nothing changed", async () => {
  const { sandbox, repo, merge, job } = await released()
  merge('fix: a')
  await job()
  const [draft] = repo.releases
  expect(draft).toMatchObject({ tag: 'v1.2.4', by: BOT, draft: true, makeLatest: 'legacy' })
  Object.assign(draft, {
    name: 'Spring',
    tag: 'v1.4.0',
    body: `Hello\r\n${draft.body.replaceAll('\n', '\r\n')}\r\nBye`,
  })
  const target = merge('feat: a bell')
  await job()
  expect(repo.releases).toMatchObject([{ name: 'Spring', tag: 'v1.4.0', target }])
  expect(draft.body).toMatch(/^Hello[^]*a bell[^]*Bye$/i)

  const from = sandbox.requests.length
  await job()
  expect(sandbox.requests.slice(from).filter(({ kind, call }) => kind === 'write' || /compare/.test(call))).toEqual([])
  merge('feat!: no horn')
  await job()
  expect(draft.tag).toBe('v2.0.0')
})

test('each release branch and package has one draft, and other branches none', async () => {
  const entry = (name) => `${name}: { path: ${name}, tag: "${name}-v{version}" }`
  const config = `release: { draft: true, packages: { ${['cli', 'web', 'idle'].map(entry).join(', ')} } }`
  const { repo, merge, job, tags } = await released(config, ['cli-v1.0.0', 'web-v3.0.0', 'idle-v1.0.0'])
  for (const branch of ['release-1.0', 'spike']) repo.push('maya', { 'README.md': branch }, branch)
  merge('feat: a', { files: { 'cli/a.c': 'a' } })
  merge('fix: b', { files: { 'web/b.c': 'b' } })
  for (const base of ['release-1.0', 'spike']) merge('fix: c', { base, files: { 'cli/c.c': 'c' } })
  await job()
  await job()
  expect(tags().sort()).toEqual(['cli-v1.0.1', 'cli-v1.1.0', 'web-v3.0.1'])
})

test('runs that race, or an answer that is lost, leave one draft', async () => {
  const { sandbox, repo, merge, release, before } = await released()
  merge('fix: a')
  sandbox.network.failOnce(/POST .*releases/, { when: 'after' })
  await release('--apply')
  expect(repo.releases).toHaveLength(1)
  const [rival] = repo.releases.splice(0)
  before('POST', /releases$/, () => repo.releases.push(rival))
  await release('--apply')
  expect(repo.releases).toEqual([rival])
})

test("someone else's draft is never touched, even with a marker pasted in", async () => {
  const { repo, merge, release, job } = await released()
  merge('fix: a')
  await job()
  const [{ body }] = repo.releases.splice(0)
  const hers = { ...repo.draftRelease('ana', { tag: 'v1.2.4', body }) }
  merge('feat: b')
  await job()
  await release('--apply')
  expect(repo.releases).toMatchObject([hers, { by: BOT, tag: 'v1.3.0' }])
})

test('--apply and the job keep one draft between them', async () => {
  const { repo, merge, release, job, tags } = await released()
  merge('fix: a')
  await release('--apply')
  for (const title of ['feat: b', 'feat!: c']) {
    const target = merge(title)
    await job()
    expect(repo.releases).toMatchObject([{ target }])
  }
  await release('--version', '3.0.0', '--apply')
  expect(tags()).toEqual(['v3.0.0'])
})

test.each([/<!-- plimsoll:v1 release .*/, /<!-- plimsoll:v1 release-end.*/, /<!--.*/g])(
  'a draft that has lost %s is left alone, and gets no twin',
  async (marker) => {
    const { repo, merge, release } = await released()
    merge('fix: a')
    await release('--apply')
    const body = repo.releases[0].body.replace(marker, '')
    repo.releases[0].body = body
    merge('fix: b')
    expect(await release('--apply')).toMatchObject({ code: 2, stderr: expect.stringContaining('the draft') })
    expect(repo.releases).toMatchObject([{ body }])
  },
)

test('a release branch ships a backported feature as a patch, and refuses a break', async () => {
  const { repo, merge, release, job, tags } = await released()
  const base = 'release-1.2'
  repo.git.setRef(`refs/heads/${base}`, repo.git.resolve('main'))
  repo.tag('maya', 'v1.3.0', merge('feat: a bell'))
  const target = merge('[release-1.2] feat: a bell', { base })
  await job()
  expect(tags()).toEqual(['v1.2.4'])

  const original = merge('Drop the horn', { body: 'BREAKING CHANGE: no horn' }) && repo.items.at(-1).number
  merge(`Cherry pick of #${original}: Drop the horn`, { base })
  expect((await job()).problems).toEqual([expect.stringContaining('release-1.2 takes only patches')])
  expect(await release('--to', base, '--apply')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('only patches'),
  })
  expect(repo.releases[0]).toMatchObject({ tag: 'v1.2.4', target })
})

test('a branch that was cut for the next line gets that version, though it has only fixes', async () => {
  const { repo, merge, release } = await released()
  repo.git.setRef('refs/heads/release-1.3', merge('fix: a'))
  expect((await release('--to', 'release-1.3')).stdout).toMatch(/^# `v1.3.0`[^]*is named for the next minor/)
})

test('a first release finishes its pre-releases', async () => {
  const { release } = await released(DRAFTS, ['0.9.0-beta.1', '1.0.0-rc.1'])
  expect((await release()).stdout).toMatch(/^# `1.0.0`/)
  expect((await release('--pre', 'rc')).stdout).toMatch(/^# `1.0.0-rc.2`/)
})

test("a chore that updates a chart's image asks for a patch", async () => {
  const { merge, release } = await released()
  merge('chore(deps): update rope to v1.1.0', { files: { 'package-lock.json': '{}' } })
  expect((await release()).stdout).toMatch(/^# Nothing to release/)
  merge('chore(ship): update dependency acme/app to v2.1.0', { files: { 'chart/values.yaml': 'tag: v2.1.0' } })
  expect((await release()).stdout).toMatch(/^# `v1.2.4`[^]*## Dependencies\n\n.*acme\/app/)
})

test.each([
  ['GET', /releases$/],
  ['GET', /releases\/\d+$/],
  ['PATCH', /releases\/\d+$/],
])('a draft that is published just before %s %s stays as it was published', async (method, path) => {
  const { repo, merge, release, before } = await released()
  merge('fix: a')
  await release('--apply')
  const [draft] = repo.releases
  const published = { ...draft, draft: false }
  merge('fix: b')
  before(method, path, () => {
    draft.draft = false
    repo.tag('maya', draft.tag, draft.target)
  })
  expect((await release('--apply')).code).toBe(2)
  expect(repo.releases).toEqual([published])
})

test('the job names a missing permission, and drafts nothing when the rules cannot finish', async () => {
  const { repo, merge, job, env } = await released()
  merge('fix: a', { files: { 'main.go': flags('root') } })
  const host = (await connect('acme/ship', env(BOT), new Journal('schedule'))).forJobs()
  const inspect = async (source, settings) => uninspected(source, settings)
  const { problems } = await runJob(draftJob, await loadConfig(host.repository.reader), { ...host, inspect })
  expect([problems, repo.releases]).toEqual([[expect.stringContaining('could not be worked out')], []])
  repo.withheld.add('contents')
  expect((await job()).problems).toEqual([expect.stringContaining('write access to contents')])
})

test("in a workflow, only the last merge's run drafts", async () => {
  const { sandbox, repo, open, env, tags } = await released()
  const payloads = []
  sandbox.webhooks.raise = (name, _key, payload) => name === 'pull_request' && payloads.push(structuredClone(payload()))
  for (const title of ['fix: a', 'feat: b']) open(title).merge('maya')
  const seen = []
  for (const payload of payloads.filter(({ action }) => action === 'closed')) {
    const path = join(sandbox.directory, 'event.json')
    writeFileSync(path, JSON.stringify(payload))
    const runner = { ...env(ACTIONS), GITHUB_EVENT_NAME: 'pull_request_target', GITHUB_EVENT_PATH: path }
    const getInput = (name) => (name === 'token' ? runner.GITHUB_TOKEN : '')
    const toolkit = {
      getInput,
      setOutput() {},
      setFailed: (message) => expect.fail(message),
      addSummary: async () => {},
    }
    await runAction(toolkit, { ...runner, GITHUB_REPOSITORY: repo.fullName })
    seen.push(tags())
  }
  expect(seen).toEqual([[], ['v1.3.0']])
})

test('on the server, a burst of merges is worked out and written once', async () => {
  const { sandbox, repo, settled } = await startStory({ config: DRAFTS, history: (each) => each.tag('maya', 'v1.2.3') })
  for (const name of ['a', 'b', 'c']) {
    repo.openPull('ana', { title: `fix: ${name}`, files: { [`${name}.c`]: name } }).merge('maya')
    await settled()
  }
  await sandbox.until(() => repo.releases.length > 0)
  expect(repo.releases).toMatchObject([{ tag: 'v1.2.4', target: repo.git.resolve('main') }])
  expect(sandbox.requests.filter(({ kind, call }) => kind === 'write' && /releases/.test(call))).toHaveLength(1)
}, 30_000)

test('doctor names the permission that an App or a workflow lacks, and a pattern that no tag fits', async () => {
  const { sandbox, repo, env } = await released(
    'release: { draft: true, packages: { a: { path: a, tag: "a-{version}" } } }',
  )
  const said = async (given) =>
    JSON.parse((await plimsoll(['doctor', 'acme/ship', '--format', 'json'], { env: given })).stdout)
      .checks.filter(({ check }) => check === 'release')
      .map(({ status, message }) => `${status} ${message}`)
  sandbox.grants = { permissions: { contents: 'read' }, events: [] }
  expect(await said(sandbox.serverEnv())).toEqual([
    expect.stringMatching(/^warning No tag fits/),
    expect.stringMatching(/^problem .*contents \(write\)/),
  ])
  const workflow = (level) => ({
    '.github/workflows/plimsoll.yml': workflowText('a/b@v0').replace('contents: read', `contents: ${level}`),
  })
  repo.push('maya', workflow('read'))
  expect((await said(env('maya')))[1]).toMatch(/^problem .*"contents: write"/)
  repo.push('maya', workflow('write'))
  expect((await said(env('maya')))[1]).toMatch(/^ok/)
})
