import fc from 'fast-check'
import { expect, test } from 'vitest'
import { matchLengths } from '../../../src/policy/formats/schema/pattern.js'

test.each([
  ['^[a-z]{1,63}$', [1, 63]],
  ['^a(?:-[b\\]]{2}){0,3}?\\d?$', [1, 11]],
  ['^(ab|c)$|^$', [0, 2]],
  ['^a|b$', [1, Infinity]],
  ['^a+$', [1, Infinity]],
  ['^a\\$', [2, Infinity]],
  ['^\\p{L}$', undefined],
  ['(?m)^a$', undefined],
  ['^a)$', undefined],
])('%s matches lengths %j', (pattern, expected) => {
  expect(matchLengths(pattern)).toEqual(expected)
})

test('no string that a pattern matches is outside its lengths', () => {
  const { pattern } = fc.letrec<{ pattern: string }>((tie) => ({
    pattern: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom('a', '[ab]', '.', '^', '$', ''),
      fc.tuple(tie('pattern'), fc.constantFrom('', '|'), tie('pattern')).map((parts) => parts.join('')),
      fc.tuple(tie('pattern'), fc.constantFrom('', '?', '*', '+', '{2}', '{1,2}')).map(([p, q]) => `(${p})${q}`),
    ),
  }))
  const property = fc.property(pattern, fc.boolean(), (inner, isAnchored) => {
    const source = isAnchored ? `^${inner}$` : inner
    const [least, greatest] = matchLengths(source) ?? [NaN, NaN]
    const lengths = [0, 1, 2, 3, 4, 5, 6].filter((length) => new RegExp(source).test('a'.repeat(length)))
    expect(lengths.filter((length) => !(least <= length && length <= greatest))).toEqual([])
  })
  fc.assert(property, { seed: 7, numRuns: 300 })
})
