import { expect, test } from 'vitest'
import { startBot } from '../../support/bot.js'

const CHECK = 'plimsoll/compatibility'
const config = 'compatibility: { enforce: true }\n'
const main = (...names: string[]) => ({
  'main.go': `package main\nimport "flag"\n${names.map((name) => `var ${name} = flag.Bool("${name}", false, "")\n`).join('')}`,
})

test('a notice for what was never released turns breaking with the next release, and no other check runs', async () => {
  const { repo, deliver, recheck } = await startBot({ config, files: main('keep') })
  repo.tag('ada', 'v1.0.0')
  repo.push('ada', main('keep', 'depth'))
  const other = repo.openPull('rita', { title: 'Docs', files: { 'README.md': 'Hello' } })
  expect((await deliver()).join()).not.toContain('matching-refs')
  const pull = repo.openPull('rita', { title: 'Tidy', files: main('keep') })
  await deliver()
  expect([pull.labelNames, pull.check(CHECK)?.summary]).toEqual([['skew/notice'], expect.stringContaining('`v1.0.0`')])

  const queued = pull.enqueue('ada')
  await deliver()
  expect(repo.checkRuns.findLast(({ headSha }) => headSha === queued)).toMatchObject({
    name: CHECK,
    conclusion: 'neutral',
  })

  repo.tag('ada', 'v1.1.0-rc.1')
  expect(await recheck()).toEqual([])
  repo.tag('ada', 'v1.1.0')
  expect([await recheck(), await recheck()]).toEqual([[pull.number], []])
  expect([pull.labelNames, other.labelNames]).toEqual([['skew/breaking'], []])
})

test('an edit checks again only if it changes what is announced', async () => {
  const { repo, deliver, recheck, pending } = await startBot({ config })
  const pull = repo.openPull('rita', { title: 'Ring', files: { 'bell.c': '' } })
  const after = async (act: () => unknown) => {
    act()
    const wrote = (await deliver()).some((call) => /^(POST|PATCH) .*check-runs/.test(call))
    return [wrote, ...pull.labelNames]
  }
  await deliver()
  expect(await after(() => pull.editBody('rita', 'BREAKING CHANGE: none'))).toEqual([false])
  expect(await after(() => pull.retitle('rita', 'feat!: ring'))).toEqual([true, 'skew/breaking'])
  expect(await after(() => pull.editBody('rita', 'It rings.'))).toEqual([false, 'skew/breaking'])
  expect(await after(() => pull.comment('maya', '/retitle feat: ring'))).toEqual([true])
  pull.editBody('rita', 'BREAKING CHANGE: it rings twice')
  pending.length = 0
  expect([await recheck(), pull.labelNames, await recheck()]).toEqual([[1], ['skew/breaking'], []])
})

test("a commit's announcement stays accepted on another file and in the queue, and goes with its revert", async () => {
  const { repo, sandbox, deliver } = await startBot({ config })
  const pull = repo.openPull('rita', { title: 'Ring', files: { 'bell.c': '' } })
  pull.push('rita', { 'bell.c': 'twice' }, 'feat!: ring twice')
  const announcing = pull.headSha
  await deliver()
  expect(pull.labelNames).toEqual(['skew/breaking'])
  sandbox.now = () => Date.now() + 5000
  pull.comment('maya', '/skew-accept intended')
  await deliver()
  pull.push('rita', { 'anchor.c': '' })
  pull.retitle('rita', 'feat(bell)!: Ring twice')
  const queued = pull.enqueue('ada')
  await deliver()
  expect(pull.labelNames).toEqual(['skew/accepted'])
  expect(repo.checkRuns.findLast(({ headSha }) => headSha === queued)?.title).toBe('1 breaking change, accepted')
  pull.retitle('rita', 'Ring')
  pull.push('rita', { 'bell.c': '' }, `Revert "feat!: ring twice"\n\nThis reverts commit ${announcing}.`)
  await deliver()
  expect(pull.check(CHECK)?.conclusion).toBe('success')
})
