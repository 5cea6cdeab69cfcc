import { afterEach, expect, test } from 'vitest'
import { crd } from '../../../bench/samples.js'
import { Postponed } from '../../../src/core/errors.js'
import { LIMITS, RulePool } from '../../../src/hosts/server/rules/pool.js'
import { inspect } from '../../../src/policy/check.js'
import { PAST_ALLOWANCE } from '../../../src/policy/limits.js'
import { changeOf } from '../../support/change.js'
import { latch } from '../../support/store.js'

const pools: RulePool[] = []
afterEach(() => Promise.all(pools.splice(0).map((pool) => pool.close())))

function start(limits = {}) {
  const pool = new RulePool({ ...LIMITS, lightMs: Infinity, ...limits })
  pools.push(pool)
  return (source) => pool.inspectorFor('acme')(source, {})
}

const narrowing = (sizes: Record<string, number>) => {
  const side = (less: number) =>
    Object.fromEntries(Object.entries(sizes).map(([name, fields]) => [`${name}.yaml`, crd(name, fields - less)]))
  return changeOf(side(0), side(1))
}
const paths = (entries) => [...new Set(entries.map(({ path }) => path))]
const plain = (report) => JSON.stringify({ ...report, parts: [...report.parts] })

test('a thread reports what this one would, in the same rounds, and hands on a failure of the source', async () => {
  const run = start()
  const change = () => changeOf({ 'a.yaml': crd('a', 3), 'b.yaml': crd('b', 3) }, { 'a.yaml': crd('a', 2) })
  const [here, there] = [change(), change()]
  const report = await run(there)
  expect([plain(report), there.rounds]).toEqual([plain(await inspect(here, {})), here.rounds])
  expect(paths(report.findings)).toEqual(['a.yaml', 'b.yaml'])

  const failure = new Error('GitHub is down')
  await expect(run({ ...change(), read: () => Promise.reject(failure) })).rejects.toBe(failure)
})

test("a thread loads Python's parser", async () => {
  const project = { 'pyproject.toml': '[project]\nname = "ship"\n' }
  const report = await start()(changeOf({ ...project, 'ship.py': 'a = 1\n' }, { ...project, 'ship.py': '' }))
  expect([paths(report.findings), report.skipped]).toEqual([['ship.py'], []])
})

test('heavy changes load one at a time, hold up no light one, and are postponed once too many wait', async () => {
  const run = start({ threadsPerOwner: 1, heavyChanges: 2 })
  const slow = latch()
  const loading: string[] = []
  const heavy = (name: string) => {
    const change = narrowing({ [name]: 3 })
    return run({
      ...change,
      async read(requests, options) {
        options?.beforeLoading(LIMITS.lightBytes + 1)
        loading.push(name)
        await slow.opened
        return change.read(requests)
      },
    })
  }
  const waiting = [heavy('a'), heavy('b')]
  await expect(heavy('c')).rejects.toThrow(Postponed)
  expect([paths((await run(narrowing({ light: 3 }))).findings), loading]).toEqual([['light.yaml'], ['a']])
  slow.open()
  expect((await Promise.all(waiting)).map(({ findings }) => paths(findings))).toEqual([['a.yaml'], ['b.yaml']])
})

test('past the limit of memory, the large files are skipped by name and the rest are checked', async () => {
  const { findings, skipped } = await start({ heapMb: 40 })(narrowing({ large: 25_000, small: 3 }))
  expect([paths(findings), skipped]).toEqual([
    ['small.yaml'],
    [{ path: 'large.yaml', reason: expect.stringContaining('time or memory') }],
  ])
})

test('a change that is past the limits even then has every file skipped by name', async () => {
  const change = { ...narrowing({ a: 3, b: 3 }), read: () => new Promise(() => {}) }
  const { findings, skipped } = await start({ heavyMs: -1 })(change)
  expect([findings, paths(skipped)]).toEqual([[], ['a.yaml', 'b.yaml']])
})

test('a file that larger ones crowded out is skipped, though its name tells nothing', async () => {
  const side = () => ({ 'all.yaml': { unreadable: PAST_ALLOWANCE } })
  const { skipped } = await inspect(changeOf(side(), side()), {})
  expect(skipped).toEqual([{ path: 'all.yaml', reason: expect.stringContaining('64 MB') }])
})
