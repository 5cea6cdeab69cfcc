import { execFileSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { withoutWording } from '../../src/config/confidential.js'
import { parseConfig } from '../../src/engine/config.js'
import { startBot } from '../support/bot.js'
import { afterTest } from '../support/clean-up.js'
import { plimsoll } from '../support/cli.js'
import { runJobOn } from '../support/job.js'

const CONFIG = '.github/plimsoll.yml'

async function start(shared: string, { name = 'policy', config = `_extends: ${name}\n` as string | undefined } = {}) {
  const bot = await startBot({ config: config || undefined })
  const parent = bot.sandbox.createRepository(`acme/${name}`, { files: { [CONFIG]: shared } })
  const check = (which: string) => bot.repo.checkRuns.findLast((run) => run.name === `plimsoll/${which}`)
  async function open(files: Record<string, string> = { 'a.txt': 'a' }) {
    const pull = bot.repo.openPull('rita', { title: 'Caulk the hull', files })
    await bot.deliver()
    return pull
  }
  return { ...bot, parent, check, open }
}

test("a push to a parent reaches its child's cached config", async () => {
  const { parent, issue, say, deliver } = await start('')
  const bug = issue()
  await say(bug, 'sam', '/kind bug')
  parent.push('ada', { [CONFIG]: 'commands: { kind: { allow: write } }' })
  await deliver()
  await say(bug, 'sam', '/kind feature')
  expect(bug.labelNames).toEqual(['kind/bug'])
})

test('extending .github costs no request, and another parent one until the cache expires', async () => {
  const costs: number[][] = []
  for (const options of [{ config: '# none' }, { name: '.github' }, {}]) {
    const { issue, deliver } = await start('', options)
    const cost = async () => (issue().comment('tom', '/area hull'), (await deliver()).length)
    costs.push([await cost(), await cost()])
  }
  const [cold, warm] = costs[0]
  expect(costs.slice(1)).toEqual([
    [cold, warm],
    [cold + 1, warm],
  ])
})

test.each([
  ['changed', (parent) => parent.push('ada', { [CONFIG]: 'review: { enabled: true }' })],
  ['deleted', (parent) => parent.push('ada', { [CONFIG]: null })],
  [
    'refused',
    (_, { network }) => (network.fault = ({ body }) => /[pP]arentConfig/.test(body.query) && { status: 403 }),
  ],
  ['made private', (parent) => (parent.visibility = 'PRIVATE')],
])('a parent that is %s unheard fails the next gate', async (_, change) => {
  const { sandbox, parent, pending, open, check, deliver } = await start('gate: true')
  const pull = await open()
  expect(check('merge-gate')?.conclusion).toBe('success')
  change(parent, sandbox)
  pending.length = 0
  pull.retitle('rita', 'Tar the hull')
  await deliver()
  expect(check('merge-gate')?.conclusion).toBe('failure')
})

test("the Action's scheduled run brings a parent's change to open pull requests", async () => {
  const bot = await start('gate: true')
  await bot.open()
  bot.parent.push('ada', { [CONFIG]: 'review: { enabled: true }' })
  await runJobOn('recheck', bot)
  expect(bot.check('merge-gate')?.conclusion).toBe('failure')
})

test.each([
  ['PUBLIC', 'PRIVATE', false],
  ['PUBLIC', 'INTERNAL', false],
  ['INTERNAL', 'PRIVATE', false],
  ['PRIVATE', 'PRIVATE', true],
  ['PRIVATE', 'PUBLIC', true],
] as const)('a %s child of a %s parent works: %s', async (own, parents, works) => {
  const { repo, parent, open } = await start('labels: { paths: { secret: "**" } }')
  ;[repo.visibility, parent.visibility] = [own, parents]
  expect((await open()).labelNames).toEqual(works ? ['secret'] : [])
  expect(JSON.stringify(repo.checkRuns)).not.toContain('secret')
})

test('a private parent reads as a missing one does', async () => {
  const [hidden, missing] = [await start('secret: 1'), await start('', { name: 'other', config: '_extends: policy' })]
  hidden.parent.visibility = 'PRIVATE'
  const reply = await hidden.say(hidden.issue(), 'tom', '/kind bug')
  expect(reply.join()).toContain('_extends names acme/policy, which has no config there')
  expect(await missing.say(missing.issue(), 'tom', '/kind bug')).toEqual(reply)
})

test("a private shared config's errors are not quoted in a public repository", async () => {
  const { parent, say, issue } = await start('secret: 1', { name: '.github', config: '' })
  parent.visibility = 'PRIVATE'
  const [reply] = await say(issue(), 'tom', '/kind bug')
  expect([reply.includes('It is private'), reply.includes('secret')]).toEqual([true, false])
})

test("a private shared config's rules hold in a public repository, without its words", async () => {
  const worded = `{ jobs: secret-job, areas: [{ name: secret, paths: '**', advice: secret, jobs: secret }],
    protocols: [{ name: secret, module: example.org/api }],
    pairs: [{ name: secret, advice: secret, values: [{ file: a.txt }, { file: b.txt }] }]`
  const messages = 'messages: { stale: secret }'
  const shared = `commands: { kind: { allow: [write, 'user:secret'] } }
triagers: ['user:secret-too']
lifecycle: { staleAfter: 7, ${messages}, issues: { ${messages} }, pulls: { ${messages} } }
compatibility: ${worded}, branches: { old: ${worded} } } }`
  const { sandbox, repo, parent, say, issue, open, check } = await start(shared, { name: '.github', config: '' })
  parent.visibility = 'PRIVATE'
  const bug = issue()
  expect((await say(bug, 'tom', '/kind bug')).join()).toContain('people whom the config names')
  await say(bug, 'sam', '/plimsoll help')
  const pull = await open()
  expect(JSON.stringify(check('compatibility'))).toContain('Area 1')
  sandbox.age(10)
  const env = { ...sandbox.cliEnv('maya'), PLIMSOLL_WRITES_PER_MINUTE: '0' }
  await plimsoll(['sweep', 'acme/ship', '--apply'], { env })
  expect([bug.labelNames, pull.labelNames.includes('lifecycle/stale')]).toEqual([['lifecycle/stale'], true])
  const posted = [...bug.comments, ...pull.comments].map(({ body }) => body)
  expect(JSON.stringify([posted, repo.checkRuns])).not.toContain('secret')

  const { config } = parseConfig(CONFIG, shared)
  expect(JSON.stringify(withoutWording(config).compatibility)).not.toContain('secret')
})

test('an outage while reading a parent is retried, and a refusal is a config error', async () => {
  const { sandbox, issue, pending, attempt, say, clock } = await start('')
  const failWith = (status?: number) => {
    sandbox.network.fault = ({ body }) =>
      status && String(body.query).includes('ParentConfig') ? { status } : undefined
  }
  const bug = issue()
  bug.comment('tom', '/kind bug')
  const delivery = pending.pop()
  failWith(503)
  await expect(attempt(delivery)).rejects.toThrow('503')
  failWith(undefined)
  await attempt(delivery)
  expect([bug.labelNames, bug.comments.length]).toEqual([['kind/bug'], 1])
  clock.advance(6 * 60_000)
  failWith(403)
  expect((await say(bug, 'tom', '/kind feature')).join()).toContain('_extends names acme/policy')
})

test.each([
  [{ [CONFIG]: '_extends: policy\ncommands: { wg: false }' }, 'success', 0],
  [{ [CONFIG]: '_extends: gone' }, 'failure', 1],
  [{ [CONFIG]: '_extends: ship' }, 'failure', 1],
  [{ [CONFIG]: '_extends: policy\nrelease: { blockers: hot }' }, 'failure', 0],
  [{ [CONFIG]: '_extends: ship:plimsoll-base.yml', 'plimsoll-base.yml': 'gate: true' }, 'success', 0],
])('plimsoll/config on %j is a %s with %i annotations', async (files, conclusion, annotations) => {
  const { open, check } = await start('labels: { prefixes: wg, types: { Bug: hot } }', { config: '# none' })
  await open(files)
  expect([check('config')?.conclusion, check('config')?.annotations.length]).toEqual([conclusion, annotations])
})

test.each([
  ['gate: false', true],
  ['_extends: .github', false],
])('doctor says of %j that it hides the shared config: %s', async (config, hides) => {
  const { sandbox } = await start('', { name: '.github', config })
  const { stdout } = await plimsoll(['doctor', 'acme/ship'], { env: sandbox.cliEnv('ada') })
  expect([stdout.includes('hides acme/.github'), stdout.includes('It extends')]).toEqual([hides, !hides])
})

test('a command with only a clone fetches the parent, or says what it needs', async () => {
  const { sandbox, parent } = await start('compatibility: false\nlabels:\n  size: true')
  const directory = mkdtempSync(join(tmpdir(), 'plimsoll-extends-'))
  afterTest(() => rmSync(directory, { recursive: true }))
  const git = (...args: string[]) =>
    execFileSync('git', ['-C', directory, '-c', 'user.name=a', '-c', 'user.email=a@example.com', ...args])
  const file = join(directory, CONFIG)
  mkdirSync(join(directory, '.github'))
  writeFileSync(file, '_extends: policy\nlabels:\n  require: [kind]')
  for (const args of [
    ['init', '-q'],
    ['add', '.'],
    ['commit', '-qm', 'Start'],
  ])
    git(...args)
  const env = sandbox.cliEnv('ada')
  const check = ['check', '-C', directory, '--base', 'HEAD']

  for (const args of [check, ['release', '-C', directory], ['config', 'check', file]])
    expect(await plimsoll(args)).toMatchObject({ code: 2, stderr: expect.stringContaining('set GITHUB_TOKEN') })
  expect(await plimsoll(check, { env })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('GITHUB_REPOSITORY'),
  })

  const notes = await plimsoll(['notes', '-C', directory, '--to', 'HEAD'])
  expect(notes).toMatchObject({ code: 1, stderr: expect.stringContaining('set GITHUB_TOKEN') })

  git('remote', 'add', 'origin', 'git@github.example:acme/ship.git')
  expect((await plimsoll(check, { env })).stderr).toContain('turns compatibility checks off')
  const print = () => plimsoll(['config', 'check', '--print', file], { env })
  expect((await print()).stdout.split('\n').slice(1)).toEqual([
    `compatibility: false # acme/policy:${CONFIG}:1`,
    'labels:',
    `  size: true # acme/policy:${CONFIG}:3`,
    `  require: [kind] # ${file}:3`,
    '',
  ])
  parent.visibility = 'PRIVATE'
  expect(await print()).toMatchObject({ code: 1, stdout: expect.not.stringContaining('size') })
})
