import { expect, test } from 'vitest'
import { startBot } from '../../support/bot.js'
import { repliesOn } from '../../support/story.js'

const CHECK = 'plimsoll/compatibility'
const CONFIG = '.github/plimsoll.yml'
const RANGE = 'compatibility:\n  kubernetes: { oldest: 1.30 }\n'
const goMod = (minor: number) => `module ship\n\nrequire k8s.io/apiserver v0.${minor}.1\n`

async function openPull(files: Record<string, string | null>, config = RANGE, base: Record<string, string> = {}) {
  const bot = await startBot({ config, files: { 'go.mod': goMod(29), ...base } })
  const pull = bot.repo.openPull('rita', { title: 'Update', files })
  await bot.deliver()
  const state = () => [pull.check(CHECK)?.conclusion, pull.labelNames, repliesOn(pull).length]
  const push = async (more: Record<string, string | null>) => {
    pull.push('rita', more)
    await bot.deliver()
    return state()
  }
  return { ...bot, pull, push, state }
}

test('a breaking change is annotated, labelled and explained once, and a fix clears it', async () => {
  const { pull, push, state } = await openPull({ 'go.mod': goMod(31) })
  expect(state()).toEqual(['neutral', ['skew/breaking'], 1])
  expect(pull.check(CHECK)?.annotations).toMatchObject([{ path: 'go.mod', start_line: 3, annotation_level: 'warning' }])
  expect(repliesOn(pull)[0]).toMatchSnapshot()
  expect(await push({ 'go.mod': goMod(32) })).toEqual(['neutral', ['skew/breaking'], 1])
  expect(repliesOn(pull)[0]).toContain('v0.32')
  expect(await push({ 'go.mod': goMod(30) })).toEqual(['neutral', ['skew/notice'], 1])
  expect(await push({ 'go.mod': goMod(29) })).toEqual(['success', [], 1])
  expect(repliesOn(pull)[0]).toContain('are gone')
})

test('a change that no rule applies to succeeds, says so, and gets no comment', async () => {
  const { pull, state } = await openPull({ 'README.md': 'Hello' })
  expect(state()).toEqual(['success', [], 0])
  expect(pull.check(CHECK)?.summary).toContain('No rule applied')
})

test.each([
  ['', goMod(31), 'neutral'],
  ['', 'require (', 'neutral'],
  ['  enforce: true', goMod(31), 'failure'],
  ['  enforce: true', 'require (', 'failure'],
  ['  enforce: true', goMod(30), 'neutral'],
])('with %j, the go.mod %j concludes %s', async (enforce, text, conclusion) => {
  expect((await openPull({ 'go.mod': text }, RANGE + enforce)).pull.check(CHECK)?.conclusion).toBe(conclusion)
})

test("someone else's copy of our marker is not our comment", async () => {
  const { pull, push } = await openPull({ a: 'a' })
  const forged = pull.comment('sam', '<!-- plimsoll:v1 compatibility -->\nMine.')
  expect(await push({ 'go.mod': goMod(31) })).toEqual(['neutral', ['skew/breaking'], 1])
  expect(forged.body).toContain('Mine.')
})

test('an event that comes late checks the head as it is now', async () => {
  const { pull, pending, deliver, state } = await openPull({ a: 'a' })
  pull.push('rita', { 'go.mod': goMod(31) })
  pull.push('rita', { 'go.mod': goMod(29) })
  pending.reverse()
  await deliver()
  expect(state()).toEqual(['success', [], 0])
})

test('more than fifty annotations each show once, though an update fails after it lands', async () => {
  const modules = (minor: number) =>
    Object.fromEntries(Array.from({ length: 110 }, (_, i) => [`m${i}/go.mod`, goMod(minor).replace('ship', `m${i}`)]))
  const { sandbox, pull, push } = await openPull({ a: 'a' }, RANGE, modules(29))
  sandbox.network.failOnce(/PATCH .*check-runs/, { when: 'after' })
  await push(modules(31))
  expect(
    pull
      .check(CHECK)
      ?.annotations.map(({ path }) => path)
      .sort(),
  ).toEqual(Object.keys(modules(31)).sort())
})

test('a file past the 300 of a comparison, and too long for GraphQL, is still read whole', async () => {
  const filler = Object.fromEntries(Array.from({ length: 310 }, (_, i) => [`docs/${i}.md`, `Page ${i}`]))
  const { state } = await openPull({ ...filler, 'go.mod': `${'// filler\n'.repeat(60_000)}${goMod(31)}` })
  expect(state()).toEqual(['neutral', ['skew/breaking'], 1])
})

test("a changed config gets its own check, and the pull request is judged by the default branch's", async () => {
  const { pull, push, state } = await openPull({ 'go.mod': goMod(31), [CONFIG]: 'compatibility: false' })
  expect([pull.check('plimsoll/config')?.conclusion, state()[1]]).toEqual(['success', ['skew/breaking']])
  await push({ [CONFIG]: '# Ours\ncompatibilty: false' })
  expect(pull.check('plimsoll/config')).toMatchObject({
    conclusion: 'failure',
    annotations: [{ path: CONFIG, start_line: 2, message: expect.stringContaining('"compatibility"') }],
  })
  await push({ [CONFIG]: RANGE })
  expect(pull.check('plimsoll/config')).toBeUndefined()
})

test.each([
  [{ a: 'a' }, 'failure'],
  [{ [CONFIG]: 'still: wrong' }, 'failure'],
  [{ [CONFIG]: RANGE, 'go.mod': goMod(31) }, 'failure'],
  [{ [CONFIG]: RANGE }, 'success'],
  [{ [CONFIG]: null }, 'success'],
])('while the config is invalid, %j concludes %s', async (files, conclusion) => {
  expect((await openPull(files, 'wrong: true')).pull.check(CHECK)?.conclusion).toBe(conclusion)
})

test.each([
  [/compare/, 'Not checked: GitHub could not be read', []],
  [/query PullState/, '1 breaking change', ['skew/breaking']],
])('when %s is refused, the check still appears and fails', async (call, title, labels) => {
  const { sandbox, pull, push } = await openPull({ a: 'a' }, `${RANGE}  enforce: true`)
  sandbox.network.fault = ({ url, body }) =>
    call.test(url.pathname + JSON.stringify(body)) ? { status: 403 } : undefined
  expect([await push({ 'go.mod': goMod(31) }), pull.check(CHECK)?.title]).toEqual([['failure', labels, 0], title])
})
