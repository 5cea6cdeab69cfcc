import fc from 'fast-check'
import { expect, test } from 'vitest'
import { mergeLines } from '../../../src/features/review/merge-lines.js'

const text = (letters?: string) => letters?.replace(/\w/g, '$&\n')

test.each([
  ['abcde', 'aXcde', 'abcYe', 'aXcYe'],
  ['abcde', 'Xabcde', 'abcdeY', 'XabcdeY'],
  ['abcde', 'acde', 'abcd', 'acd'],
  ['abcde', 'aXcde', 'aXcdeY', 'aXcdeY'],
  ['abcde', 'aXcde', 'aYcde', undefined],
  ['abcde', 'aXcde', 'abYde', undefined],
  ['ab', 'aXb', 'aYb', undefined],
])('%s, changed to %s and to %s, merges to %s', async (base, ours, theirs, merged) => {
  expect(await mergeLines(text(base)!, text(ours)!, text(theirs)!)).toBe(text(merged))
})

test('a change merged with none is itself, whatever its line ends', async () => {
  const file = fc.string({ unit: fc.constantFrom('a', 'b', '\n', '\r\n'), maxLength: 12 })
  await fc.assert(
    fc.asyncProperty(file, file, async (base, ours) => {
      expect([await mergeLines(base, ours, base), await mergeLines(base, base, ours)]).toEqual([ours, ours])
    }),
    { numRuns: 40 },
  )
})
