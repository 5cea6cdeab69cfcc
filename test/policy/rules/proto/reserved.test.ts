import fc from 'fast-check'
import { expect, test } from 'vitest'
import { uncovered } from '../../../../src/policy/rules/proto/reserved.js'

const ranges = fc.array(fc.tuple(fc.integer({ min: -5, max: 30 }), fc.nat(8)).map(([a, n]) => [a, a + n] as const))
const numbersIn = (all: readonly (readonly [number, number])[]) =>
  all.flatMap(([start, end]) => Array.from({ length: end - start + 1 }, (_, index) => start + index))

test('what is uncovered is the difference of the two sets, in order', () => {
  fc.assert(
    fc.property(ranges, ranges, (some, others) => {
      const expected = [...new Set(numbersIn(some))].filter((number) => !numbersIn(others).includes(number))
      expect(numbersIn(uncovered(some, others))).toEqual(expected.sort((a, b) => a - b))
    }),
  )
})
