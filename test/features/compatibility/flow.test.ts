import { expect, test } from 'vitest'
import { BOT } from '../../../sandbox/model.js'
import { ACCEPT_COMMAND } from '../../../src/features/compatibility/acceptance.js'
import { isVerified } from '../../../src/framework/commands/records.js'
import { startBot } from '../../support/bot.js'
import { validConfig } from '../../support/config.js'

const CHECK = 'plimsoll/compatibility'
const ENFORCED = 'compatibility:\n  kubernetes: { oldest: 1.30 }\n  enforce: true\n'
const goMod = (minor: number, name = 'ship') => `module ${name}\n\nrequire k8s.io/apiserver v0.${minor}.1\n`
const [FAILING, ACCEPTED] = [
  ['failure', ['skew/breaking']],
  ['neutral', ['skew/accepted']],
]
const MORE = { 'tool/go.mod': goMod(31, 'tool') }

/** A breaking pull request, checked a minute ago. `later` lets a second pass on GitHub's clock before each action. */
async function breakingPull(config = ENFORCED) {
  const bot = await startBot({ config, files: { 'go.mod': goMod(29), 'tool/go.mod': goMod(29, 'tool') } })
  let now = Date.now()
  bot.sandbox.now = () => now
  const later = <T>(action: () => T) => {
    now += 1000
    return action()
  }
  const pull = bot.repo.openPull('rita', { title: 'Update', files: { 'go.mod': goMod(31) } })
  await bot.deliver()
  const state = () => [pull.check(CHECK)?.conclusion, pull.labelNames]
  const after = async (action: () => unknown) => {
    later(action)
    await bot.deliver()
    return state()
  }
  const record = () => pull.comments.find(({ body }) => body.startsWith('<!-- plimsoll:v1 compatibility'))!
  const say: typeof bot.say = (...what) => later(() => bot.say(...what))
  return { ...bot, say, pull, state, later, after, record }
}

test('an acceptance lasts across pushes, until a new breaking finding', async () => {
  const { pull, after, record } = await breakingPull()
  expect(await after(() => pull.comment('tom', '/skew-accept fine by me'))).toEqual(FAILING)
  expect(await after(() => pull.comment('maya', '/skew-accept 1.30 is dropped, @all -->'))).toEqual(ACCEPTED)
  expect(record().body).toMatchSnapshot()
  expect(pull.check(CHECK)?.annotations).toMatchObject([{ annotation_level: 'notice', title: 'accepted: dependency' }])
  expect(await after(() => pull.push('rita', { 'go.mod': `// Moved down.\n${goMod(31)}` }))).toEqual(ACCEPTED)
  expect(await after(() => pull.push('rita', MORE))).toEqual(FAILING)
  expect(record().body).toMatch(/1 breaking change\..*tool\/go\.mod.*Earlier, `maya` accepted 1 finding/s)
  expect(await after(() => pull.push('rita', { 'tool/go.mod': goMod(29, 'tool') }))).toEqual(ACCEPTED)
})

test('a skipped file can be accepted', async () => {
  const { pull, after } = await breakingPull()
  expect(await after(() => pull.push('rita', { 'go.mod': 'require (' }))).toEqual(['failure', []])
  expect(await after(() => pull.comment('maya', '/skew-accept it is a template'))).toEqual(ACCEPTED)
})

test('it is refused on an issue, without a reason, or with nothing to accept', async () => {
  const { pull, issue, say, after } = await breakingPull()
  expect(await say(issue(), 'maya', '/skew-accept ok')).toEqual([expect.stringContaining('pull requests only')])
  expect(await say(pull, 'maya', '/skew-accept')).toEqual([expect.stringContaining('needs a reason')])
  await after(() => pull.push('rita', { 'go.mod': goMod(29) }))
  expect(await say(pull, 'maya', '/skew-accept ok')).toEqual([expect.stringContaining('nothing to accept')])
})

test.each([
  ['comment', false],
  ['comment', true],
  ['review', false],
  ['replyInThread', true],
] as const)('a push after the %s voids it (delivered first: %s)', async (action, isReordered) => {
  const { pull, pending, later, deliver, state } = await breakingPull()
  later(() => pull[action]('maya', '/skew-accept just this one'))
  later(() => pull.push('rita', MORE))
  if (isReordered) pending.reverse()
  await deliver()
  expect([state(), pull.comments.at(-1)?.body]).toEqual([FAILING, expect.stringContaining('The code changed')])
})

test('going back to a head that was checked before still counts as a push', async () => {
  const { pull, later, after } = await breakingPull()
  const small = pull.headSha
  await after(() => pull.push('rita', MORE))
  const large = pull.headSha
  await after(() => pull.moveTo('rita', small))
  later(() => pull.comment('maya', '/skew-accept just this one'))
  expect(await after(() => pull.moveTo('rita', large))).toEqual(FAILING)
  await after(() => pull.moveTo('rita', small))
  expect(await after(() => pull.comment('maya', '/skew-accept just this one'))).toEqual(ACCEPTED)
})

test('a comment written after a push counts, though the push was not yet checked', async () => {
  const { pull, later, after } = await breakingPull()
  later(() => pull.push('rita', MORE))
  expect(await after(() => pull.comment('maya', '/skew-accept both'))).toEqual(ACCEPTED)
})

test('a record counts for nothing once someone else has edited it, or in a workflow’s copy', async () => {
  const { pull, after, record } = await breakingPull()
  await after(() => pull.comment('maya', '/skew-accept ok'))
  const { body } = record()
  await after(() => pull.editComment('ada', record(), `${body} `))
  expect(await after(() => pull.push('rita', { a: 'a' }))).toEqual(FAILING)
  await after(() => pull.comment('github-actions[bot]', body))
  expect(await after(() => pull.push('rita', { a: 'b' }))).toEqual(FAILING)
})

test.each([
  ['maya', 'maya', true],
  ['maya', 'tom', false],
  ['tom', 'tom', false],
])(
  'under the login of all workflows, a record naming %s, with the command by %s, is verified: %s',
  async (named, by, expected) => {
    const person = (login: string) => ({ login, isBot: login.endsWith('[bot]') })
    const comment = (login: string, body: string) => ({ id: 1, author: person(login), lastWriter: person(login), body })
    const setting: any = {
      config: validConfig(''),
      self: 'github-actions[bot]',
      tokenKind: 'workflow',
      item: { number: 1, author: person('rita'), body: '' },
      comments: [comment(by, '/skew-accept ok')],
      reader: { reviewPosts: async () => [], roleOf: async (login: string) => (login === 'maya' ? 'write' : 'triage') },
    }
    expect(await isVerified(comment('github-actions[bot]', ''), named, ACCEPT_COMMAND, setting)).toBe(expected)
  },
)

test('an acceptance that cannot be recorded leaves the check failing, and its author is told', async () => {
  const { sandbox, pull, say, state } = await breakingPull()
  sandbox.network.failOnce(/PATCH .*comments/, { status: 403 })
  expect([await say(pull, 'maya', '/skew-accept ok'), state()]).toEqual([
    [expect.stringContaining('did not go through')],
    FAILING,
  ])
})

test("a slow check of an old push leaves the newer one's labels and comment alone", async () => {
  const { sandbox, pull, pending, deliver, record } = await breakingPull()
  const warning = record().body
  pull.push('rita', { 'go.mod': goMod(29) })
  sandbox.network.fault = ({ url }) => {
    if (!url.pathname.includes('compare')) return undefined
    pull.push('rita', { 'go.mod': goMod(31) })
    pending.length = 0
    return undefined
  }
  await deliver()
  expect([pull.labelNames, record().body]).toEqual([['skew/breaking'], warning])
})

test('a changed base brings its own range', async () => {
  const { repo, pull, after } = await breakingPull(
    `${ENFORCED}  branches: { "next-*": { kubernetes: { oldest: 1.31 } } }`,
  )
  repo.push('maya', { VERSION: '2' }, 'next-2')
  expect(await after(() => pull.retarget('rita', 'next-2'))).toEqual(['neutral', ['skew/notice']])
})

test.each([false, true])("Re-run (all: %s) checks again under today's config", async (all) => {
  const { repo, pull, after } = await breakingPull()
  await after(() => repo.push('maya', { '.github/plimsoll.yml': 'compatibility: { kubernetes: { oldest: 1.31 } }' }))
  expect(await after(() => repo.rerun('maya', pull.check(CHECK)!, { all }))).toEqual(['neutral', ['skew/notice']])
  expect(repo.checkRuns).toHaveLength(2)
})

test('a merge group gets a check that honours the acceptance, and can be re-run', async () => {
  const { repo, pull, after, deliver } = await breakingPull()
  const group = pull.enqueue('maya')
  const latest = () => repo.checkRuns.findLast(({ headSha }) => headSha === group)!
  expect((await deliver()).filter((call) => /^(POST|PATCH|DELETE) \/repos/.test(call))).toEqual([
    'POST /repos/acme/ship/check-runs',
  ])
  expect(latest()).toMatchObject({ name: CHECK, conclusion: 'failure', by: BOT })
  await after(() => pull.comment('maya', '/skew-accept ok'))
  await after(() => repo.rerun('maya', latest()))
  expect(latest().conclusion).toBe('neutral')
})

test('a merge group fails while the config is invalid', async () => {
  const { repo, pull, deliver } = await breakingPull('wrong: true')
  const group = pull.enqueue('maya')
  await deliver()
  expect(repo.checkRuns.at(-1)).toMatchObject({ headSha: group, conclusion: 'failure' })
})

test('/skew answers for versions, and bare checks a pull request again', async () => {
  const { repo, pull, issue, say } = await breakingPull()
  expect(await say(issue(), 'sam', '/skew kube-apiserver=1.30 kubelet=1.31')).toEqual([
    expect.stringMatching(/not supported/i),
  ])
  expect(await say(issue(), 'sam', '/skew')).toEqual([expect.stringContaining('needs versions')])
  expect([await say(pull, 'sam', '/skew'), repo.checkRuns.length]).toEqual([[], 2])
})

test('an acceptance does not follow a pull request to another base, nor one written just before the move', async () => {
  const { repo, pull, later, after } = await breakingPull()
  repo.push('maya', { VERSION: '1' }, 'release-1')
  await after(() => pull.comment('maya', '/skew-accept fine for the next major'))
  later(() => pull.comment('maya', '/skew-accept really'))
  expect(await after(() => pull.retarget('rita', 'release-1'))).toEqual(FAILING)
})

test('a move to a base where the check is off clears the warning', async () => {
  const { repo, pull, after, record } = await breakingPull(`${ENFORCED}  branches: { pages: false }`)
  repo.push('maya', { 'index.html': '' }, 'pages')
  expect([await after(() => pull.retarget('rita', 'pages')), record().body]).toEqual([
    ['neutral', []],
    expect.stringContaining('are off'),
  ])
})

test('the flags of one finding are accepted one by one, and each for its own file', async () => {
  const program = (names: string) =>
    `package main\nimport "flag"\nfunc main() {\n${Array.from(names, (name) => `flag.Bool("opt-${name}", false, "")\n`).join('')}}\n`
  const { repo, deliver } = await startBot({ files: { 'a/main.go': program('abcdefg'), 'b/main.go': program('agz') } })
  const pull = repo.openPull('rita', { title: 'Prune', files: { 'a/main.go': program('g') } })
  const after = async (action: () => unknown) => {
    action()
    await deliver()
    return pull.labelNames
  }
  expect(await after(() => pull.comment('maya', '/skew-accept long deprecated'))).toEqual(['skew/accepted'])
  expect(await after(() => pull.push('rita', { 'a/main.go': program('fg') }))).toEqual(['skew/accepted'])
  expect(await after(() => pull.push('rita', { 'b/main.go': program('gz') }))).toEqual(['skew/breaking'])
})

test('comments that cannot be read do not undo an acceptance', async () => {
  const { sandbox, pull, after } = await breakingPull()
  await after(() => pull.comment('maya', '/skew-accept ok'))
  sandbox.network.fault = ({ body }) => (/query PullState/.test(String(body.query)) ? { status: 403 } : undefined)
  expect(await after(() => pull.push('rita', { a: 'a' }))).toEqual(['failure', ['skew/accepted']])
  expect(pull.check(CHECK)?.title).toContain('Not checked')
})
