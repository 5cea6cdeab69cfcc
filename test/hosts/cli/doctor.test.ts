import { generateKeyPairSync } from 'node:crypto'
import { expect, test } from 'vitest'
import { GitHubError } from '../../../src/core/errors.js'
import { readAppManifest } from '../../../src/hosts/cli/app-manifest.js'
import { diagnoseGrants } from '../../../src/hosts/cli/doctor/grants.js'
import { diagnoseDeliveries, diagnoseWebhook } from '../../../src/hosts/cli/doctor/webhook.js'
import { withRemedy } from '../../../src/hosts/shared/remedy.js'
import { plimsoll } from '../../support/cli.js'
import { useBacklogs } from '../../support/sweep.js'

const newBacklog = useBacklogs()
const manifest = readAppManifest()
const ALL = { permissions: manifest.default_permissions, events: manifest.default_events }

async function doctor(name: string, env: Record<string, string>) {
  const { code, stdout } = await plimsoll(['doctor', name, '--format', 'json'], { env })
  const notable = JSON.parse(stdout).checks.filter(({ status }) => status !== 'ok')
  return [code, ...notable.map(({ status, check }) => `${status} ${check}`)]
}

test('a sound App has no problem, and nothing is written', async () => {
  const { sandbox, repo, requests } = newBacklog()
  sandbox.grants = ALL
  sandbox.deliverTo(sandbox.url)
  const result = await doctor(repo.fullName, sandbox.serverEnv())
  sandbox.webhooks.url = undefined
  expect([result, requests('write')]).toEqual([[0, 'warning deliveries', 'warning labels'], 0])
})

test('each problem comes with its fix', async () => {
  const { sandbox, repo } = newBacklog('labels: { sise: true }')
  sandbox.grants = { permissions: { ...ALL.permissions, issues: 'read' }, events: ALL.events.slice(1) }
  const { code, stdout } = await plimsoll(['doctor', repo.fullName], { env: sandbox.serverEnv() })
  expect(code).toBe(1)
  expect(stdout.replaceAll(sandbox.url, 'GITHUB').replaceAll(repo.fullName, 'acme/ship')).toMatchSnapshot()
})

test("another App's key, and a repository without the App, are problems", async () => {
  const { sandbox, repo } = newBacklog()
  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 })
  const PRIVATE_KEY = privateKey.export({ type: 'pkcs8', format: 'pem' }).toString()
  expect(await doctor(repo.fullName, { ...sandbox.serverEnv(), PRIVATE_KEY })).toEqual([1, 'problem credentials'])
  expect(await doctor('acme/other', sandbox.serverEnv())).toEqual(
    expect.arrayContaining([1, 'problem installation', 'skipped config']),
  )
})

test('a token is checked as far as it goes', async () => {
  const { sandbox, repo } = newBacklog('commands: false\ncompatibility: false')
  const env = sandbox.cliEnv('maya')
  expect(await doctor(repo.fullName, env)).toEqual([0, 'skipped installation', 'skipped workflow'])
  expect(await doctor(repo.fullName, sandbox.cliEnv('rita'))).toContain('warning permissions')
  expect(await doctor(repo.fullName, { ...env, GITHUB_TOKEN: 'expired' })).toEqual([1, 'problem credentials'])
  repo.archived = true
  expect(await doctor(repo.fullName, env)).toContain('problem repository')
})

test.each([
  ['ship', {}, /OWNER\/REPO/],
  ['acme/shpi', {}, /no repository acme\/shpi.*Check the spelling/],
  ['acme/ship', { GITHUB_TOKEN: '' }, /set GITHUB_TOKEN.*APP_ID/],
  ['acme/ship', { APP_ID: '1' }, /set PRIVATE_KEY/],
  ['acme/ship', { APP_ID: '1', PRIVATE_KEY: 'nonsense' }, /PRIVATE_KEY does not lead/],
])('doctor %s with %j is one line, and exit 2', async (name, changed, cause) => {
  const env = { ...newBacklog().sandbox.cliEnv('maya'), ...changed }
  const { code, stdout, stderr } = await plimsoll(['doctor', name], { env })
  expect([code, stdout, stderr.split('\n')]).toEqual([2, '', [expect.stringMatching(cause), '']])
})

test('no network names the host that was tried', () => {
  expect(withRemedy(new GitHubError('Unreachable', 0), { GHE_HOST: 'git.example' })).toMatch(/network.*git\.example/)
})

test.each([
  ['Organization', { members: undefined }, ['The installation has not accepted members (read).']],
  ['User', { members: undefined }, []],
  ['Organization', { contents: 'write' }, []],
])('an installation on an %s with %j', (target_type, changed, expected) => {
  const events = ALL.events.filter((event) => event !== 'check_suite')
  const installation: any = { target_type, events, permissions: { ...ALL.permissions, ...changed } }
  const found = diagnoseGrants(manifest, ALL, installation, '').filter(({ status }) => status === 'problem')
  expect(found.map(({ message }) => message)).toEqual(expected)
})

test.each([
  [{}, 'ok'],
  [{ secret: undefined }, 'problem'],
  [{ content_type: 'form' }, 'problem'],
  [{ url: 'https://example.com/api/github/webhooks' }, 'problem'],
  [{ url: 'https://me:hunter2@bot.example/?key=hunter2' }, 'warning'],
  [{ insecure_ssl: '1' }, 'warning'],
])('a webhook with %j: %s', (changed, status) => {
  const found = diagnoseWebhook({ url: 'https://bot.example/api/github/webhooks', secret: '*', ...changed }, true, '')
  expect(found).toMatchObject([{ status, message: expect.not.stringContaining('hunter2') }])
})

test.each([
  ['a:202 a:0', 'ok', 'none was lost'],
  ['b:202 a:0 a:0', 'warning', '1 earlier one'],
  ['b:401 a:202', 'problem', 'WEBHOOK_SECRET'],
  ['a:0', 'problem', 'Start the server'],
])('deliveries %s, newest first: %s', (log, status, words) => {
  const rows: any = log.split(' ').map((row) => {
    const [guid, code] = row.split(':')
    return { guid, status: Number(code), succeeded: code === '202' }
  })
  const found = diagnoseDeliveries(rows, '')
  expect([found.status, `${found.message} ${found.fix}`]).toEqual([status, expect.stringContaining(words)])
})

const GATE = 'plimsoll/merge-gate'
const classic = (contexts: string[], enforcement_level = 'non_admins') => ({ contexts, enforcement_level })

test.each<[string, any, string, RegExp]>([
  ['gate: true', {}, 'warning', /on, but not required on main, so it blocks nothing/],
  ['review: { enabled: true }', { classic: classic(['ci']), rulesets: [['lint']] }, 'warning', /blocks nothing/],
  ['gate: true', { classic: classic([GATE], 'off') }, 'warning', /blocks nothing/],
  ['gate: true', { classic: classic(['ci', GATE]) }, 'ok', /required on main, through branch protection\./],
  ['gate: true', { rulesets: [...Array(60).fill(['ci']), [GATE]] }, 'ok', /through rulesets/],
  ['gate: true', { classic: 'hidden', rulesets: [[GATE]] }, 'ok', /through rulesets/],
  ['gate: true', { classic: 'hidden' }, 'skipped', /is on.*unknown, since its branch protection/],
  ['gate: true', { rulesets: 'unavailable' }, 'skipped', /unknown, since its rulesets \(GitHub answered 404/],
  ['gate: false', {}, 'ok', /off, and not required/],
  ['gate: false', { classic: classic([GATE]), rulesets: 'unavailable' }, 'warning', /off, but required/],
  ['gate: false', { rulesets: [[GATE]] }, 'warning', /off, but required on main, through rulesets/],
])('with %j, the gate is compared with what the branch requires (%#)', async (config, protection, status, message) => {
  const { sandbox, repo } = newBacklog(config)
  repo.protection = protection
  const { code, stdout } = await plimsoll(['doctor', repo.fullName, '--format', 'json'], {
    env: sandbox.cliEnv('maya'),
  })
  const found = JSON.parse(stdout).checks.find(({ check }) => check === 'gate')
  expect([code, found]).toMatchObject([0, { status, message: expect.stringMatching(message) }])
})

test.each([
  ['gate: true', [/^ok CODEOWNERS has 1 rule, which Plimsoll would follow/]],
  [
    'review: { enabled: true }',
    [/^ok CODEOWNERS has 1 rule\.$/, /^warning .*skipped: CODEOWNERS:2/, /^warning .*:1: @acme\/ghosts/],
  ],
])('with %s, CODEOWNERS is reported', async (config, expected) => {
  const { sandbox, repo } = newBacklog(config)
  repo.push('maya', { CODEOWNERS: '* @maya @acme/ghosts\n[a] @maya\n' })
  const { stdout } = await plimsoll(['doctor', repo.fullName, '--format', 'json'], { env: sandbox.serverEnv() })
  const found = JSON.parse(stdout).checks.filter(({ check }) => check === 'owners')
  expect(found.map(({ status, message }) => `${status} ${message}`)).toEqual(
    expected.map((each) => expect.stringMatching(each)),
  )
})
