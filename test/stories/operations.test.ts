import { once } from 'node:events'
import { connect } from 'node:net'
import Database from 'libsql'
import { afterEach, beforeEach, expect, test } from 'vitest'
import { Sandbox } from '../../sandbox/sandbox.js'
import { type RunningServer, startServer } from '../../src/hosts/server/server.js'
import { repliesOn } from '../support/story.js'

let sandbox: Sandbox
let server: RunningServer
let repo: ReturnType<Sandbox['createRepository']>

async function serve(port = '0') {
  server = await startServer({ ...sandbox.serverEnv(), PORT: port, LOG_LEVEL: 'silent' })
  sandbox.deliverTo(server.url)
}
const issue = () => sandbox.daysAgo(1, () => repo.openIssue('rita', { title: 'It leaks' }))
const statusOf = async (path: string) => (await fetch(server.url + path)).status
const metrics = async () => (await fetch(`${server.url}/metrics`)).text()
const asks = () => sandbox.requests.filter(({ call }) => call.endsWith('/attempts'))

beforeEach(async () => {
  sandbox = await Sandbox.start()
  repo = sandbox.createRepository('acme/ship', { roles: { tom: 'triage' } })
  await serve()
})
afterEach(async () => {
  await server.stop()
  await sandbox.stop()
})

async function restart(meanwhile = async () => {}) {
  await server.stop()
  await meanwhile()
  await serve(new URL(server.url).port)
}

test('a command sent while the server was down is fetched at start-up, from beyond the first page', async () => {
  const item = issue()
  await restart(async () => {
    item.comment('tom', '/close')
    for (let i = 0; i < 100; i++) sandbox.webhooks.raise('star', 'acme/ship', () => ({}))
    await sandbox.quiet()
  })
  await sandbox.until(() => repliesOn(item).length === 1)
  expect([item.state, asks().length]).toEqual(['closed', 1])
  expect(await metrics()).toContain('plimsoll_redeliveries_total{outcome="asked"} 1')
})

test('a store that is down means 503 and unready; it recovers by itself, and catch-up finds what was refused', async () => {
  const [refused, later] = [issue(), issue()]
  const file = new Database(sandbox.serverEnv().DATABASE_URL!.replace('file:', ''))
  file.exec('ALTER TABLE deliveries RENAME TO away')
  refused.comment('tom', '/kind bug')
  await sandbox.quiet()
  expect(sandbox.webhooks.deliveries.map(({ status }) => status)).toEqual([503])
  expect([await statusOf('/healthz'), await statusOf('/readyz')]).toEqual([200, 503])
  expect(await metrics()).toMatch(/^plimsoll_store_up 0$/m)
  expect(await metrics()).not.toMatch(/^plimsoll_queue_depth/m)

  file.exec('ALTER TABLE away RENAME TO deliveries')
  file.close()
  expect(await statusOf('/readyz')).toBe(200)
  expect(await metrics()).toMatch(/^plimsoll_queue_depth 0$/m)
  later.comment('tom', '/kind bug')
  await sandbox.until(() => later.labelNames.includes('kind/bug'))

  await restart()
  await sandbox.until(() => refused.labelNames.includes('kind/bug'))
})

test('stopping turns it unready, and finishes the event in flight', async () => {
  const item = issue()
  sandbox.network.latencyMs = 50
  item.comment('tom', '/close')
  await sandbox.until(() => sandbox.requests.some(({ call }) => call.includes('/repos/')))
  const stopped = server.stop()
  expect([await statusOf('/readyz'), await statusOf('/healthz')]).toEqual([503, 200])
  await stopped
  expect([item.state, repliesOn(item).length]).toEqual(['closed', 1])
  await serve()
})

test('metrics count what happened, under names of ours, and name no repository', async () => {
  const item = issue()
  item.comment('tom', '/kind bug')
  await sandbox.until(() => item.labelNames.includes('kind/bug'))
  let text = ''
  while (!text.includes('plimsoll_attempts_total{outcome="done"} 1')) text = await metrics()
  expect(text).toContain('plimsoll_webhooks_total{outcome="stored"} 1')
  expect(text).toContain('plimsoll_delivery_latency_seconds_count 1')
  expect(text).toMatch(/plimsoll_github_requests_total\{method="POST",status="200"\} [1-9]/)
  expect(text.split('\n').filter((line) => !/^(#|plimsoll_|$)/.test(line))).toEqual([])
  expect(text).not.toMatch(/acme|ship|tom/)
})

test.each([
  ['declared', `content-length: ${26 << 20}\r\n\r\n`, 0],
  ['streamed', `transfer-encoding: chunked\r\n\r\n${(26 << 20).toString(16)}\r\n`, (25 << 20) + 1],
])('a %s body past 25 MB gets 413 before it ends', async (_, length, sent) => {
  const socket = connect(Number(new URL(server.url).port), '127.0.0.1')
  socket.write('POST /api/github/webhooks HTTP/1.1\r\nhost: x\r\n')
  socket.write(`x-github-event: issues\r\nx-github-delivery: a\r\nx-hub-signature-256: sha256=0\r\n${length}`)
  socket.write(Buffer.alloc(sent))
  expect(String(await once(socket, 'data'))).toMatch(/^HTTP\/1.1 413/)
  socket.destroy()
  expect(await statusOf('/readyz')).toBe(200)
})
