import fc from 'fast-check'
import { expect, test } from 'vitest'
import { DAY, HOUR } from '../../../src/core/clock.js'
import { seriesOf } from '../../../src/features/burndown/series.js'

const START = Date.parse('2030-01-01T00:00:00Z')
const at = (day: number) => START + day * DAY + HOUR
const milestone = (number: number, title: string, more = {}) => ({
  number,
  title,
  isOpen: true,
  url: '',
  createdAt: START,
  ...more,
})
const entered = (day: number, title = 'v1') => ({ kind: 'entered' as const, at: at(day), title })
const left = (day: number, title = 'v1') => ({ kind: 'left' as const, at: at(day), title })
const closed = (day: number) => ({ kind: 'closed' as const, at: at(day) })
const item = (inMilestone: number | undefined, moves: any[], closedAt?: number) => ({
  number: 1,
  createdAt: START,
  closedAt,
  milestone: inMilestone,
  moves,
})
const TWO = [milestone(1, 'v1'), milestone(2, 'v2')]

test.each<[string, any[], number[], any[]?]>([
  ['nothing', [], []],
  ['an item that entered closed', [item(1, [closed(0), entered(2)], at(0))], [0, 0, 0]],
  ['a move whose events are out of order', [item(1, [entered(0, 'v2'), entered(2), left(2, 'v2')])], [1, 1, 1]],
  ['an import with no events', [item(1, []), item(1, [], at(2))], [2, 2, 1, 1, 1]],
  ['a leaving with no entry', [item(undefined, [left(1)])], [1, 0, 0, 0, 0]],
  ['a deleted milestone of the same name', [item(undefined, [entered(0)]), item(1, [entered(3)])], [1, 1]],
  ['a clock that is ahead', [item(1, [entered(5)])], [1]],
  [
    'a renaming',
    [item(1, [entered(1, 'Next')]), item(undefined, [entered(0, 'Next'), left(2, 'Next')])],
    [1, 2, 1, 1, 1],
  ],
  [
    'a renaming that only a leaver shows',
    [item(undefined, [entered(0, 'Next'), left(3)]), item(undefined, [entered(0, 'Next'), left(1, 'Next')])],
    [2, 1, 1, 0, 0],
  ],
  [
    'an old title that a newer milestone took',
    [
      item(1, [entered(0, 'Next')]),
      item(undefined, [entered(0, 'Next'), left(1, 'Next')]),
      item(undefined, [entered(3, 'Next'), left(4, 'Next')]),
      item(2, [entered(3, 'Next')]),
    ],
    [2, 1, 1, 1, 1],
    [milestone(1, 'v1'), milestone(2, 'Next', { createdAt: at(2) })],
  ],
  [
    'a title taken from an older milestone',
    [
      item(2, [entered(0, 'Next')]),
      item(undefined, [entered(0, 'Next'), left(1, 'Next')]),
      item(1, [entered(3, 'Next')]),
    ],
    [1, 1],
    [milestone(1, 'Next', { createdAt: at(2) }), milestone(2, 'v0')],
  ],
  [
    'a closed milestone',
    [item(1, [entered(0), closed(1)], at(1))],
    [1, 0, 0],
    [milestone(1, 'v1', { closedAt: at(2) })],
  ],
  [
    'a change after it closed',
    [item(1, [entered(0), closed(3)], at(3))],
    [1, 1, 1, 0],
    [milestone(1, 'v1', { closedAt: at(1) })],
  ],
])('counts %s', (_, items, expected, milestones = TWO) => {
  expect(seriesOf(milestones[0], items, milestones, at(4)).map(({ open }) => open)).toEqual(expected)
})

const DAYS = 12
const step = fc.record({
  who: fc.nat(4),
  hour: fc.nat(DAYS * 24 - 1),
  act: fc.constantFrom('close', 'reopen', 1, 2, undefined),
  isSwapped: fc.boolean(),
})

test('agrees with playing the days one by one, and ends at the number now open', () => {
  fc.assert(
    fc.property(fc.array(step, { maxLength: 60, size: 'max' }), fc.nat(DAYS * 24), (steps, renamedAt) => {
      const items: any[] = Array.from({ length: 5 }, () => item(undefined, []))
      // This one stays, and so shows what the milestone was first called.
      items.push(item(1, [{ kind: 'entered', at: START, title: 'Next' }]))
      const expected: { date: string; open: number }[] = []
      for (let hour = 0; hour < DAYS * 24; hour++) {
        const now = START + hour * HOUR
        const titleOf = (number: number) => (number === 1 && hour <= renamedAt ? 'Next' : `v${number}`)
        for (const { who, act, isSwapped } of steps.filter((each) => each.hour === hour)) {
          const it = items[who]
          if (typeof act === 'string') {
            if ((act === 'close') === (it.closedAt !== undefined)) continue
            it.closedAt = act === 'close' ? now : undefined
            it.moves.push({ kind: act === 'close' ? 'closed' : 'reopened', at: now })
          } else if (act !== it.milestone) {
            const events = [
              ...(it.milestone ? [{ kind: 'left', at: now, title: titleOf(it.milestone) }] : []),
              ...(act ? [{ kind: 'entered', at: now, title: titleOf(act) }] : []),
            ]
            it.moves.push(...(isSwapped ? events.reverse() : events))
            it.milestone = act
          }
        }
        const open = items.filter((it) => it.milestone === 1 && it.closedAt === undefined).length
        if (hour % 24 === 23) expected.push({ date: new Date(now).toISOString().slice(0, 10), open })
      }
      expect(seriesOf(TWO[0]!, items, TWO, START + DAYS * DAY - 1)).toEqual(expected)
    }),
    { numRuns: 300 },
  )
})
