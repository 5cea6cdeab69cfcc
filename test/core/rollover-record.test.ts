import fc from 'fast-check'
import { expect, test } from 'vitest'
import { rolloversIn, withoutRollovers, withRollover, withRollovers } from '../../src/core/rollover-record.js'
import { did, said } from '../support/backlog.js'

const record = { from: 'v1', to: 'v2', items: [1] }
const move = (day: number, login: string, left = 'v1', joined = 'v2') => [
  did(day, login, 'milestone', { left }),
  did(day, login, 'milestone', { joined }),
]
const notice = said(5, 'tom', withRollover(record, 'Moving.'))
const recorded = withRollovers('Ships in May.', [record])

test.each([
  ['a recorded move', move(5, 'maya'), recorded, []],
  ['once GitHub has saved the description with CRLF', move(5, 'maya'), recorded.replaceAll('\n', '\r\n'), []],
  ['a move of another item', move(5, 'maya'), withRollovers('', [{ ...record, items: [11] }]), [0, 1]],
  ['a move from elsewhere', move(5, 'maya', 'v0'), recorded, [0, 1]],
  [
    'the same move again',
    [...move(5, 'maya'), ...move(6, 'maya', 'v2', 'v1'), ...move(7, 'maya')],
    recorded,
    [2, 3, 4, 5],
  ],
  ['a move with its comment', [notice, ...move(5, 'tom')], '', []],
  ["a move after someone else's comment", [notice, ...move(5, 'maya')], '', [1, 2]],
] as [string, any[], string, number[]][])('%s', (_, history, description, kept) => {
  expect(withoutRollovers(history, 1, description)).toEqual(kept.map((index) => history[index]))
})

test('any titles are read back, the description keeps its text, and recording twice adds nothing', () => {
  const title = fc.oneof(fc.string({ unit: 'grapheme', minLength: 1 }), fc.constantFrom('a --> b', '1+1 & 50%'))
  const records = fc.record({ from: title, to: title, items: fc.uniqueArray(fc.nat(99_999), { minLength: 1 }) })
  fc.assert(
    fc.property(fc.string(), records, (text, one) => {
      const description = withRollovers(text, [one])
      expect([description.startsWith(text), rolloversIn(description)]).toEqual([true, [one]])
      expect(withRollovers(description, [one])).toBe(description)
    }),
    { seed: 1 },
  )
})
