import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'
import { Octokit } from '@octokit/rest'
import { verify } from '@octokit/webhooks-methods'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { BOT } from '../../sandbox/model.js'
import type { RepositorySeed } from '../../sandbox/repository.js'
import { Sandbox } from '../../sandbox/sandbox.js'

let sandbox: Sandbox
let github: Octokit

const silent = { debug() {}, info() {}, warn() {}, error() {} }
const clientFor = (baseUrl: string, auth?: string) => new Octokit({ baseUrl, auth, log: silent })

beforeAll(async () => {
  sandbox = await Sandbox.start()
  github = clientFor(sandbox.url, sandbox.cliEnv(BOT).GITHUB_TOKEN)
})
afterAll(() => sandbox.stop())

function repository(seed?: RepositorySeed) {
  const repo = sandbox.createRepository(`acme/ship-${sandbox.repositories.length}`, seed)
  return { repo, at: { owner: 'acme', repo: repo.name } }
}

test("sends people's actions and the echoes of writes, signed and in order, but not seeded history", async () => {
  const heard: string[] = []
  const receiver = createServer(async (request, response) => {
    const body = await text(request)
    const { action, sender } = JSON.parse(body)
    const signed = await verify(sandbox.webhooks.secret, body, String(request.headers['x-hub-signature-256']))
    heard.push(`${String(request.headers['x-github-event'])}.${action} by ${sender.login}, signed: ${signed}`)
    response.end()
  })
  await once(receiver.listen(0, '127.0.0.1'), 'listening')
  sandbox.deliverTo(`http://127.0.0.1:${(receiver.address() as AddressInfo).port}`)

  const { repo, at } = repository({ labels: ['kind/bug'] })
  const issue = sandbox.daysAgo(3, () => repo.openIssue('ana', { title: 'Leak' }))
  issue.comment('ana', '/kind bug')
  await github.issues.addLabels({ ...at, issue_number: 1, labels: ['KIND/BUG'] })
  await sandbox.quiet()
  sandbox.webhooks.url = undefined
  receiver.close().closeAllConnections()

  expect(heard).toEqual(['issue_comment.created by ana, signed: true', 'issues.labeled by plimsoll[bot], signed: true'])
  expect(issue.labelNames).toEqual(['kind/bug'])
})

test('pages lists by Link header, and logs each request', async () => {
  const { at } = repository({ labels: Array.from({ length: 250 }, (_, n) => `area/${n}`) })
  const before = sandbox.requests.length
  expect(await github.paginate(github.issues.listLabelsForRepo, { ...at, per_page: 100 })).toHaveLength(250)
  expect(sandbox.requests.slice(before).map(({ kind }) => kind)).toEqual(['read', 'read', 'read'])
})

test("a pull request's files are its changes since the merge base", async () => {
  const { repo, at } = repository({ files: { 'a.txt': 'one\n', 'old name': 'kept\n', gone: 'x\n' } })
  const files = { 'a.txt': 'two\nthree\n', 'old name': null, 'dir/né': 'kept\n', gone: null }
  const pull = repo.openPull('ana', { title: 'Tidy', files })
  repo.push('maya', { later: 'y\n' })

  expect((await github.pulls.listFiles({ ...at, pull_number: 1 })).data).toMatchObject([
    { filename: 'a.txt', status: 'modified', additions: 2, deletions: 1 },
    { filename: 'dir/né', previous_filename: 'old name', status: 'renamed', additions: 0, deletions: 0 },
    { filename: 'gone', status: 'removed', additions: 0, deletions: 1 },
  ])
  const compared = await github.repos.compareCommitsWithBasehead({ ...at, basehead: `main...${pull.headSha}` })
  expect(compared.data.merge_base_commit.sha).toBe(pull.baseSha)
  const blob = await github.git.getBlob({ ...at, file_sha: repo.git.entry(pull.headSha, 'dir/né')!.oid })
  expect(atob(blob.data.content)).toBe('kept\n')
})

test('a missing repository is an error beside the rest of the data', async () => {
  const { repo } = repository({ files: { a: 'text' } })
  const blob = 'object(expression: "HEAD:a") { ... on Blob { text isTruncated } }'
  const query = `{ own: repository(owner: "acme", name: "${repo.name}") { ${blob} }
                   shared: repository(owner: "acme", name: ".github") { ${blob} } }`
  await expect(github.graphql(query)).rejects.toMatchObject({
    data: { own: { object: { text: 'text', isTruncated: false } }, shared: null },
    errors: [{ type: 'NOT_FOUND', path: ['shared'] }],
  })
})

test('a cursor keeps its place when earlier items close', async () => {
  const { repo } = repository()
  for (const title of ['a', 'b', 'c']) repo.openIssue('ana', { title })
  const query = `query($name: String!, $after: String) { repository(owner: "acme", name: $name) {
    issues(first: 2, after: $after, states: OPEN) { nodes { title } pageInfo { endCursor hasNextPage } } } }`
  const list = async (after?: string) =>
    (await github.graphql<any>(query, { name: repo.name, after })).repository.issues
  const first = await list()
  repo.item(1)?.close('ana')
  expect(await list(first.pageInfo.endCursor)).toMatchObject({
    nodes: [{ title: 'c' }],
    pageInfo: { hasNextPage: false },
  })
})

test('ageing moves all history back', async () => {
  const { repo, at } = repository()
  sandbox.daysAgo(10, () => repo.openIssue('ana', { title: 'Old', labels: ['stale'] }))
  sandbox.age(5)
  const { data } = await github.issues.listEvents({ ...at, issue_number: 1 })
  expect((Date.now() - Date.parse(data[0]!.created_at)) / 86_400_000).toBeCloseTo(15)
})

test.each([
  ['before', 1],
  ['after', 2],
] as const)('a fault %s the write, then a retry, leaves %i comment(s)', async (when, count) => {
  const { repo, at } = repository()
  const issue = repo.openIssue('ana', { title: 'Leak' })
  const post = () => github.issues.createComment({ ...at, issue_number: 1, body: 'Hello' })
  sandbox.network.failOnce(/POST .*comments/, { when })
  await expect(post()).rejects.toMatchObject({ status: 502 })
  await post()
  expect(issue.comments).toHaveLength(count)
})

test('refuses unknown tokens, and an installation token where the App must sign', async () => {
  await expect(clientFor(sandbox.url, 'guess').request('GET /installation/repositories')).rejects.toMatchObject({
    status: 401,
  })
  await expect(github.request('GET /app')).rejects.toMatchObject({ status: 401 })
})

test.each([
  ['GET /emojis', {}, 'no such route'],
  ['POST /graphql', { query: '{ viewer { nickname } }' }, 'Cannot query field "nickname"'],
  ['POST /graphql', { query: '{ viewer { bio } }' }, 'no resolver for User.bio'],
])('fails loudly on %s %j', async (route, body, cause) => {
  await expect(github.request(route, body)).rejects.toThrow(cause)
  await expect(sandbox.quiet()).rejects.toThrow(cause)
})

test('leaves no files behind', async () => {
  const other = await Sandbox.start()
  other.createRepository('acme/ship')
  await other.stop()
  expect(existsSync(other.directory)).toBe(false)
})
