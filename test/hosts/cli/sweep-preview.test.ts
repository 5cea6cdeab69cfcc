import { Writable } from 'node:stream'
import { expect, test } from 'vitest'
import { DAY } from '../../../src/core/clock.js'
import { dayOf } from '../../../src/features/lifecycle/reasons.js'
import { progressBar } from '../../../src/hosts/cli/progress.js'
import { useBacklogs } from '../../support/sweep.js'

const newBacklog = useBacklogs()
const inDays = (days: number) => new Date(Date.now() + days * DAY).toISOString().slice(0, 10)

test('--explain says why an item is or is not due, and when it will be', async () => {
  const { idle, marked, sweep, requests } = newBacklog()
  const [due, soon, frozen] = [idle(100), idle(80), marked('lifecycle/frozen', 200)]
  const explain = (item, ...flags: string[]) => sweep(['--explain', `#${item.number}`, ...flags])
  expect((await explain(due)).stdout).toMatch(/^#1 The winch jams\nDue to be marked stale: idle since/)
  expect((await explain(frozen)).stdout).toMatch(/Not due: .*lifecycle\/frozen.*\nNo sweep will age it/)
  expect(JSON.parse((await explain(soon, '--format', 'json')).stdout)).toMatchObject({
    number: 2,
    action: null,
    dueAt: expect.stringContaining(inDays(10)),
  })
  expect((await explain(soon)).stdout).toContain(dayOf(Date.now() + 10 * DAY))
  expect((await explain(soon, '--as-of', inDays(10))).stdout).toContain('Due to be marked stale')
  expect(requests('write')).toBe(0)
})

test('--as-of previews the end of a later day', async () => {
  const { idle, sweep } = newBacklog()
  idle(80)
  const dueBy = async (days: number) =>
    JSON.parse((await sweep(['--as-of', inDays(days), '--format', 'json'])).stdout).actions.length
  expect([await dueBy(9), await dueBy(10)]).toEqual([0, 1])
})

test.each([
  [['--as-of', '2999-01-01', '--apply'], '--as-of'],
  [['--explain', '1', '--apply'], '--explain'],
  [['--as-of', '2999-02-30'], 'YYYY-MM-DD'],
  [['--as-of', '01/02/2999'], 'YYYY-MM-DD'],
  [['--as-of', '2020-01-01'], 'in the past'],
  [['--explain', '99'], 'no open issue or pull request #99'],
])('%j is refused', async (flags, cause) => {
  expect(await newBacklog().sweep(flags)).toMatchObject({ code: 2, stderr: expect.stringContaining(cause) })
})

test.each([true, false])('progress is drawn only on a terminal (%s)', (isTTY) => {
  let drawn = ''
  const write = (chunk, _encoding, done) => done(void (drawn += chunk))
  const bar = progressBar(Object.assign(new Writable({ write }), { isTTY, columns: 80 }))
  bar.update({ phase: 'reading', done: 3, total: 12 })
  bar.stop()
  expect([/reading .* 3\/12/.test(drawn), drawn === '']).toEqual([isTTY, !isTTY])
})
