import { generateKeyPairSync } from 'node:crypto'
import { once } from 'node:events'
import { existsSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { PassThrough, Readable } from 'node:stream'
import { text } from 'node:stream/consumers'
import { parseEnv } from 'node:util'
import MarkdownIt from 'markdown-it'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { appsUrl } from '../../../src/github/client/addresses.js'
import { readAppManifest } from '../../../src/hosts/cli/app-manifest.js'
import { runCli } from '../../../src/hosts/cli/program.js'
import { registerInBrowser } from '../../../src/hosts/cli/setup/flow.js'
import { readServerSettings } from '../../../src/hosts/server/settings.js'
import { plimsoll } from '../../support/cli.js'

const { unescapeAll } = new MarkdownIt().utils
const pem = generateKeyPairSync('rsa', { modulusLength: 1024 }).privateKey.export({ type: 'pkcs8', format: 'pem' })
const directory = mkdtempSync(join(tmpdir(), 'plimsoll-setup-'))
const forms: { path: string; manifest: any }[] = []
const codes = new Set<string>()
let host: string
let files = 0

/** An Enterprise Server that confirms every manifest. */
const github = createServer(async (request, response) => {
  const url = new URL(request.url!, `http://${host}`)
  if (url.pathname.endsWith('/settings/apps/new')) {
    const manifest = JSON.parse(new URLSearchParams(await text(request)).get('manifest')!)
    const code = `code${forms.push({ path: url.pathname, manifest })}`
    codes.add(code)
    const location = `${manifest.redirect_url}?code=${code}&state=${url.searchParams.get('state')}`
    return response.writeHead(302, { location }).end()
  }
  const isKnown = codes.delete(/^\/api\/v3\/app-manifests\/(\w+)\/conversions$/.exec(url.pathname)?.[1] ?? '')
  const app = { id: 7, slug: 'ours', html_url: `http://${host}/github-apps/ours`, pem, webhook_secret: 'c0ffee' }
  response.writeHead(isKnown ? 201 : 404, { 'content-type': 'application/json' })
  response.end(JSON.stringify(isKnown ? app : { message: 'Not Found' }))
})

beforeAll(async () => {
  await once(github.listen(0, '127.0.0.1'), 'listening')
  host = `127.0.0.1:${(github.address() as AddressInfo).port}`
})
afterAll(() => {
  github.close().closeAllConnections()
  rmSync(directory, { recursive: true })
})

async function start(...flags: string[]) {
  const out = join(directory, `app ${files++}.env`)
  const [stdout, stderr] = [new PassThrough(), new PassThrough()]
  let printed = ''
  for (const stream of [stdout, stderr]) stream.on('data', (chunk) => (printed += chunk))
  const env = { GHE_HOST: host, GHE_PROTOCOL: 'http' }
  const exit = runCli(['setup', '--out', out, ...flags], { env, stdin: Readable.from([]), stdout, stderr })
  await once(stderr, 'data')
  return { out, exit, address: /http:\S+/.exec(printed)![0], printed: () => printed }
}

async function submitForm(address: string) {
  const html = await (await fetch(address)).text()
  const attribute = (name: string) =>
    new RegExp(` ${name}="([^"]*)"`).exec(html)![1]!.replace(/&\w+;/g, (entity) => unescapeAll(entity))
  return fetch(attribute('action'), { method: 'POST', body: new URLSearchParams({ manifest: attribute('value') }) })
}

test("registers an organisation's private App, and saves what the server needs", async () => {
  const { out, exit, address, printed } = await start('--org', 'acme', '--url', 'https://bot.example?a=1&amp;b')
  expect(address).toMatch(/^http:\/\/127\.0\.0\.1:/)
  const page = await (await submitForm(address)).text()
  expect(await exit).toBe(0)

  expect(forms.at(-1)).toMatchObject({
    path: '/organizations/acme/settings/apps/new',
    manifest: {
      ...readAppManifest(),
      name: 'Plimsoll acme',
      public: false,
      hook_attributes: { url: 'https://bot.example/api/github/webhooks?a=1&amp;b', active: true },
    },
  })
  expect(statSync(out).mode & 0o777).toBe(0o600)
  const saved = parseEnv(readFileSync(out, 'utf8')) as Record<string, string>
  expect(readServerSettings(saved)).toMatchObject({
    appId: 7,
    privateKey: pem,
    webhookSecret: 'c0ffee',
    apiUrl: `http://${host}/api/v3`,
  })
  expect(printed()).toContain(`node --env-file='${out}' `)
  for (const shown of [page, printed()]) {
    expect(shown).toContain('/github-apps/ours/installations/new')
    expect(shown).not.toMatch(new RegExp(`c0ffee|PRIVATE KEY|${saved.PRIVATE_KEY!.slice(0, 30)}`))
  }
})

test('a wrong state is refused, and the flow goes on; with no --url the webhook is off', async () => {
  const { out, exit, address, printed } = await start()
  for (const query of ['/', '/?code=x', '/?code=x&state=old']) {
    expect((await fetch(new URL(query, address))).status).toBe(403)
  }
  expect(existsSync(out)).toBe(false)
  await submitForm(address)
  expect(await exit).toBe(0)
  expect(forms.at(-1)).toMatchObject({ path: '/settings/apps/new', manifest: { hook_attributes: { active: false } } })
  expect(printed()).toContain('tick Active')
})

test('a file that appears meanwhile is kept, and so is the code', async () => {
  const { out, exit, address } = await start()
  writeFileSync(out, 'mine')
  const refused = await submitForm(address)
  expect([await refused.text(), readFileSync(out, 'utf8')]).toEqual([expect.stringContaining('reload'), 'mine'])
  rmSync(out)
  await fetch(refused.url)
  expect([await exit, readFileSync(out, 'utf8')]).toEqual([0, expect.stringContaining('APP_ID=7')])
})

test('a code that GitHub refuses leaves no file', async () => {
  const { out, exit, address, printed } = await start()
  await fetch(`${address}&code=expired`)
  expect([await exit, existsSync(out)]).toEqual([2, false])
  expect(printed()).toMatch(/error: .*404.*generate a key there/)
})

test('bad input is refused before any App is made', async () => {
  const taken = join(directory, 'taken.env')
  writeFileSync(taken, 'mine')
  for (const [flags, cause] of [
    [['--out', taken], 'never overwritten'],
    [['--out', join(directory, 'no/such.env')], 'cannot be written'],
    [['--port', host.split(':')[1]!], 'choose another with --port'],
    [['--org', 'acme/ship'], 'login'],
    [['--url', 'bot.example'], 'https://'],
  ] as const) {
    const result = await plimsoll(['setup', '--out', join(directory, 'new.env'), ...flags])
    expect(result).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining(cause) })
  }
  expect(readFileSync(taken, 'utf8')).toBe('mine')
})

test('it gives up when the hour is over', async () => {
  const clock = { now: () => 0, sleep: async () => {} }
  const flow = { port: 0, formUrl: '', manifest: {}, clock, redeem: () => Promise.reject(), say() {} }
  await expect(registerInBrowser(flow)).rejects.toThrow('within an hour')
})

test.each([
  ['https://api.github.com', 'https://github.com'],
  ['https://api.acme.ghe.com', 'https://acme.ghe.com'],
  ['https://api.acme.example/api/v3', 'https://api.acme.example'],
])('the site of %s is %s', (api, site) => {
  expect(appsUrl(api, undefined)).toBe(`${site}/settings/apps`)
})
