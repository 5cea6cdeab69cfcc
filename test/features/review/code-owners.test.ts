import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { Sandbox } from '../../../sandbox/sandbox.js'
import { ACTIONS, runStep, triggerOf } from '../../../sandbox/workflow.js'
import { toEvent } from '../../../src/github/webhooks/payloads.js'
import { startBot } from '../../support/bot.js'
import { afterTest } from '../../support/clean-up.js'
import { gateOf, REVIEW, statusOf } from '../../support/review.js'

const roles = { lea: 'write', wes: 'write', rosa: 'read' } as const

async function start(files, change: any = { 'api/a.go': 'a' }) {
  const bot = await startBot({ config: REVIEW, files, roles })
  const { sandbox, repo, deliver } = bot
  Object.assign(repo.owner.teams, { deck: ['Lea', 'rosa'], idle: [] })
  sandbox.daysAgo(0, () => repo.push('lea', { log: 'so that her address is known' }))
  const pull = repo.openPull('pat', { title: 'Mend', files: change })
  const requests = await deliver()
  const approves = async (login) => {
    sandbox.nextSecond()
    pull.review(login, '', 'approved')
    await deliver()
    return pull.labelNames.includes('approved')
  }
  return { ...bot, pull, requests, approves }
}

test.each([
  ['a login', { CODEOWNERS: '* @maya\n/api/ @LEA' }, ['maya', 'ada'], 'lea'],
  ['a team, whose members need write access', { 'docs/CODEOWNERS': '* @Acme/deck' }, ['maya', 'rosa'], 'lea'],
  ['an address', { CODEOWNERS: '* lea@example.com' }, ['maya'], 'lea'],
  ['a pattern with no owner', { CODEOWNERS: '* @lea\n/api/' }, ['tom'], 'maya'],
  ['no pattern', { CODEOWNERS: '/docs/ @lea' }, ['tom'], 'maya'],
  ['an OWNERS file, which comes first', { CODEOWNERS: '* @lea', OWNERS: 'approvers: [rosa]' }, ['lea'], 'rosa'],
  [
    'CODEOWNERS, where OWNERS names no approver',
    { CODEOWNERS: '* @lea', OWNERS: 'reviewers: [rosa]' },
    ['maya'],
    'lea',
  ],
  ['CODEOWNERS, where the approvers have left', { CODEOWNERS: '* @lea', OWNERS: 'approvers: [gone]' }, ['maya'], 'lea'],
  ['the one owner who exists', { CODEOWNERS: '* @acme/ghosts @lea' }, ['maya'], 'lea'],
])('approval goes by %s', async (_, files, others, owner) => {
  const { pull, approves, recheck } = await start(files)
  for (const login of others) expect([login, await approves(login)]).toEqual([login, false])
  expect([await approves(owner), gateOf(pull), await recheck()]).toEqual([true, 'success', []])
})

test.each([
  ['* @acme/ghosts', '`CODEOWNERS:1`: `@acme/ghosts is not a team'],
  ['* @other/deck', '@other/deck is not a team'],
  ['* @acme/idle', '@acme/idle has no members'],
  ['* @maya\n/api/ @rosa', '`CODEOWNERS:2`: `@rosa has no write access'],
  ['* nobody@example.com', 'nobody@example.com is on no commit'],
  ['/api/ lea', '`CODEOWNERS:1`: `"lea" is not @login'],
  [Buffer.from('* @lea', 'utf16le'), 'it is not UTF-8 text'],
])('%j opens nothing, and is explained', async (text, explanation) => {
  const { pull, approves } = await start({ CODEOWNERS: text })
  for (const login of ['maya', 'lea', 'rosa']) expect(await approves(login)).toBe(false)
  expect(statusOf(pull).body).toContain(explanation)
})

test('the status comment names the line and the team, and what is skipped', async () => {
  const { pull } = await start({ '.github/CODEOWNERS': '!x @wes\n/api/ @acme/deck @wes' })
  expect(statusOf(pull).body).toContain('| `.github/CODEOWNERS:2` | `api/a.go` | **Needs** one of `acme/deck`, `wes` |')
  expect(statusOf(pull).body).toContain('skipped:\n\n- `.github/CODEOWNERS:1`: `a pattern cannot be negated with !`')
})

test('a pull request cannot make anyone its owner, and a code owner can block it', async () => {
  const { pull, approves, say, deliver } = await start({ CODEOWNERS: '* @lea @wes @rosa' }, { CODEOWNERS: '* @maya' })
  expect(await approves('maya')).toBe(false)
  expect(await say(pull, 'rosa', '/approve')).toEqual([expect.stringContaining('@rosa has no write access')])
  expect(await approves('lea')).toBe(true)
  pull.review('wes', 'No.', 'changes_requested')
  await deliver()
  expect(gateOf(pull)).toBe('failure')
})

test('writers may approve the repair of a file that cannot be read', async () => {
  const { approves } = await start({ CODEOWNERS: Buffer.from('* @lea', 'utf16le') }, { CODEOWNERS: '* @lea' })
  expect(await approves('maya')).toBe(true)
})

test.each<[string, (repo) => unknown]>([
  ['a change to the file', (repo) => repo.push('ada', { CODEOWNERS: '* @wes' })],
  ['a file that comes before it', (repo) => repo.push('ada', { '.github/CODEOWNERS': '* @wes' })],
  ['leaving the team', (repo) => repo.owner.teams.deck.shift()],
  ['losing write access', (repo) => repo.grant('ada', 'lea', 'read')],
])('%s reaches the gate, once', async (_, change) => {
  const { repo, pull, approves, pending, recheck } = await start({ CODEOWNERS: '* @acme/deck' })
  await approves('lea')
  change(repo)
  pending.length = 0
  expect([await recheck(), gateOf(pull), await recheck()]).toEqual([[1], 'failure', []])
})

test('a push to any of its places starts the recheck', async () => {
  const { repo, pending } = await start({})
  for (const path of ['.github/', '', 'docs/', 'src/']) repo.push('ada', { [`${path}CODEOWNERS`]: '* @lea' })
  const changed = pending.map(({ name, payload }) => (toEvent(name, payload) as any)?.changed)
  expect(changed).toEqual(['branch', 'branch', 'branch', undefined])
})

test('it is read along with the OWNERS files, and each owner costs one request', async () => {
  const [without, withOne] = [await start({}), await start({ CODEOWNERS: '* @lea\n/docs/ @wes' })]
  expect(withOne.requests).toHaveLength(without.requests.length + 1)
})

test('the Action requests a code owner and counts her Approve, and explains a team that it cannot see', async () => {
  const sandbox = await Sandbox.start()
  afterTest(() => sandbox.stop())
  const bundle = join(sandbox.directory, 'index.mjs')
  execFileSync('npm', ['run', '--silent', 'build:action', '--', bundle])
  const files = { '.github/plimsoll.yml': 'review: { enabled: true, request: 2 }', CODEOWNERS: '* @acme/deck @lea' }
  const repo = sandbox.createRepository('acme/ship', { roles, files })
  repo.owner.teams.deck = ['wes']
  const on = (act: () => unknown) => runStep(sandbox, repo, bundle, triggerOf(sandbox, act))
  let pull
  await on(() => (pull = repo.openPull('pat', { title: 'Mend', files: { a: 'a' } })))
  expect([pull.reviewers, statusOf(pull, ACTIONS).body]).toEqual([['lea'], expect.stringContaining("a workflow's")])
  await on(() => pull.review('lea', '', 'approved'))
  // The second run has to verify the first one's record.
  expect(await on(() => pull.review('wes', '', 'approved'))).toMatchObject({ code: 0 })
  expect(gateOf(pull)).toBe('success')
  repo.push('lea', { CODEOWNERS: '* @acme/deck' })
  await runStep(sandbox, repo, bundle, { name: 'push', payload: {} })
  expect(gateOf(pull)).toBe('failure')
}, 60_000)
