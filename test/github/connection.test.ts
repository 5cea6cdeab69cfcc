import { Octokit } from '@octokit/rest'
import { afterEach, expect, test } from 'vitest'
import { Gateway } from '../../src/github/gateway.js'
import { fakeClock } from '../support/clock.js'
import { useNock } from '../support/nock.js'

const nock = useNock()

const API = 'http://127.0.0.1:9'
const REPO = '/repos/acme/ship'
const issue = { number: 1, title: 'It leaks', user: null, state: 'open', labels: [] }
const api = () => nock(API)

function open(writesPerMinute = 0) {
  const clock = fakeClock()
  const quiet = () => {}
  const client = new Octokit({
    auth: 'secret-token',
    baseUrl: API,
    log: { debug: quiet, info: quiet, warn: quiet, error: quiet },
  })
  const gateway = new Gateway(writesPerMinute, clock)
  return { clock, gateway, client, ...gateway.open(client, { owner: 'acme', name: 'ship' }) }
}

afterEach(() => {
  const unused = nock.pendingMocks()
  nock.cleanAll()
  if (unused.length > 0) throw new Error(`never requested: ${unused.join(', ')}`)
})

test.each([
  [{ permission: 'read', role_name: 'triage' }, 'triage'],
  [{ permission: 'write', role_name: 'maintain' }, 'maintain'],
  [{ permission: 'read', role_name: 'gardener', user: { permissions: { triage: true } } }, 'triage'],
  [{ permission: 'read', role_name: 'auditor', user: { permissions: { triage: false } } }, 'read'],
  [{ permission: 'write', role_name: 'releaser' }, 'write'],
])('%j is the role %s', async (answer, role) => {
  api().get(`${REPO}/collaborators/sam/permission`).reply(200, answer)
  expect(await open().reader.roleOf('sam')).toBe(role)
})

test('an invitation to a team is not membership', async () => {
  api().get('/orgs/acme/teams/crew/memberships/sam').reply(200, { state: 'pending' })
  expect(await open().reader.isInTeam('crew', 'sam')).toBe(false)
})

test('lists follow the link header, and leave out archived labels', async () => {
  api()
    .get(`${REPO}/labels?per_page=100`)
    .reply(200, [{ name: 'a' }], { link: `<${API}/repositories/7/labels?after=x>; rel="next"` })
    .get('/repositories/7/labels?after=x')
    .reply(200, [{ name: 'b' }, { name: 'old', archived_at: '2026-01-01T00:00:00Z' }])
  expect(await open().reader.labels(() => true)).toEqual(['a', 'b'])
})

test('an outage is retried with growing waits, then given up', async () => {
  const { reader, clock } = open()
  api().get(`${REPO}/issues/1`).times(4).reply(502)
  await expect(reader.item(1)).rejects.toMatchObject({ status: 502, isTransient: true })
  expect(clock.slept).toEqual([250, 1000, 4000])
})

test.each([
  [403, { 'retry-after': '7' }, 7000],
  [403, { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': String(fakeClock().now() / 1000 + 30) }, 31_000],
  [429, {}, 60_000],
])('a %i with %j is waited out', async (status, headers, wait) => {
  const { reader, clock } = open()
  api().get(`${REPO}/issues/1`).reply(status, { message: 'No' }, headers).get(`${REPO}/issues/1`).reply(200, issue)
  expect([(await reader.item(1)).author.login, clock.slept]).toEqual(['ghost', [wait]])
})

test('a missing permission is named, and neither retried nor leaking the token', async () => {
  api()
    .post(`${REPO}/issues/1/labels`)
    .reply(
      403,
      { message: 'Resource not accessible by integration' },
      { 'x-accepted-github-permissions': 'issues=write' },
    )
  const error = await open()
    .writer.addLabels(1, ['a'])
    .catch((thrown) => thrown)
  expect(error.message).toContain('needs the permission issues=write')
  expect(JSON.stringify(error)).not.toContain('secret-token')
})

test('a transferred issue is not followed into its new repository', async () => {
  api()
    .get(`${REPO}/issues/1`)
    .reply(301, {}, { location: `${API}/repos/acme/other/issues/9` })
  await expect(open().reader.item(1)).rejects.toThrow('moved')
})

test('a milestone that GitHub silently drops is a failure', async () => {
  api()
    .patch(`${REPO}/issues/1`, { milestone: 4 })
    .reply(200, { ...issue, milestone: null })
  await expect(open().writer.setMilestone(1, { number: 4, title: 'v2' })).rejects.toThrow('ignored')
})

test.each(['lifecycle/stale', 'state: idle', '100% #1?'])('the label %j is encoded once', async (label) => {
  api()
    .delete(`${REPO}/issues/1/labels/${encodeURIComponent(label)}`)
    .reply(200, [])
  expect(await open().writer.removeLabel(1, label)).toEqual([])
})

test('a label named like a path step is never sent as one', async () => {
  await expect(open().writer.removeLabel(1, '.')).rejects.toThrow('by hand')
})

test('only "not found" means that there is no config', async () => {
  const data = { own: { yml: null, yaml: null }, shared: null }
  api()
    .post('/graphql')
    .reply(200, { data, errors: [{ type: 'NOT_FOUND', message: 'No .github' }] })
  expect(await open().reader.configFile()).toBeUndefined()
  api()
    .post('/graphql')
    .reply(200, {
      data,
      errors: [
        { type: 'NOT_FOUND', message: 'No' },
        { type: 'FORBIDDEN', message: 'Denied' },
      ],
    })
  await expect(open().reader.configFile()).rejects.toThrow('Denied')
})

test('a burst of writes is not delayed, what follows is paced, and another installation is not', async () => {
  const { writer, clock, gateway, client } = open(3)
  api()
    .post(/labels$/)
    .times(6)
    .reply(200, [])
  for (let writes = 0; writes < 5; writes++) await writer.addLabels(1, ['a'])
  await gateway.open(client, { owner: 'other', name: 'boat' }).writer.addLabels(1, ['a'])
  expect(clock.slept).toEqual([20_000, 20_000])
})

test('files past 64 MB in all are named as unreadable, and no more are fetched', async () => {
  const blob = { file: { mode: 0o100644, oid: 'a', object: { text: 'x', byteSize: 5 * 1024 * 1024 } } }
  api()
    .get(/compare/)
    .reply(200, { merge_base_commit: { sha: 'a' }, commits: [], files: [] })
    .post('/graphql')
    .reply(200, { data: { repository: Object.fromEntries(Array.from({ length: 50 }, (_, i) => [`f${i}`, blob])) } })
  const changes = await open().reader.changes({ baseSha: 'a', headSha: 'b' }, undefined)
  const contents = await changes.read(Array.from({ length: 120 }, (_, i) => ({ side: 'head', path: `${i}.yaml` })))
  expect(contents.filter((content) => content === 'x')).toHaveLength(12)
  expect(contents.slice(12)).toEqual(Array(108).fill({ unreadable: expect.stringContaining('64 MB') }))
})

function listLargePull(headAfterwards: string) {
  const files = Array.from({ length: 300 }, (_, i) => ({ filename: `${i}`, status: 'added', changes: 1 }))
  const item = { number: 1, title: 'Large', user: null, state: 'open', labels: [], updated_at: '2026-01-01T00:00:00Z' }
  api()
    .get(/compare/)
    .reply(200, { merge_base_commit: { sha: 'a' }, commits: [], files })
    .get(/pulls\/1\/files/)
    .reply(200, files)
    .get(/pulls\/1$/)
    .reply(200, { ...item, head: { sha: headAfterwards }, base: { sha: 'a', ref: 'main' }, changed_files: 340 })
  const pull: any = { number: 1, baseSha: 'a', baseRef: 'main', headSha: 'b' }
  return open().reader.changes(pull, pull)
}

test("files past GitHub's listing are counted, so that the check is never an all-clear", async () => {
  expect((await listLargePull('b')).unlisted).toBe(40)
})

test("a list that a push overtook is not taken for the old head's", async () => {
  await expect(listLargePull('c')).rejects.toThrow('changed while its files were listed')
})

test('a symbolic link is not taken for a file that holds its target, nor a missing commit for missing files', async () => {
  const link = { file: { mode: 0o120000, oid: 'a', object: { text: '../crd.yaml', byteSize: 11 } } }
  api()
    .get(/compare/)
    .reply(200, { merge_base_commit: { sha: 'a' }, commits: [], files: [] })
  const changes = await open().reader.changes({ baseSha: 'a', headSha: 'b' }, undefined)
  api()
    .post('/graphql')
    .reply(200, { data: { repository: { f0: link } } })
  expect(await changes.read([{ side: 'head', path: 'crd.yaml' }])).toEqual([
    { unreadable: 'it is a symbolic link', target: '../crd.yaml' },
  ])
  api()
    .post('/graphql')
    .times(4)
    .reply(200, { data: { repository: { f0: null } } })
  await expect(changes.read([{ side: 'head', path: 'crd.yaml' }])).rejects.toThrow('not understood')
})
