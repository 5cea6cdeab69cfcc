import fc from 'fast-check'
import { expect, test } from 'vitest'
import { callDifferences } from '../../../../src/policy/rules/api/signatures.js'

/** `a` is positional, `a=` either way and `=a` by name. `?` makes it optional, `*` a rest, and `:T` gives a type. */
const signature = (text: string) => ({
  parameters: (text.match(/\S+/g) ?? []).map((word) => {
    const [written, type] = word.split(':')
    return {
      name: /\w+/.exec(written)![0],
      passedBy: written.startsWith('=') ? 'name' : written.includes('=') ? 'either' : 'position',
      isOptional: written.includes('?'),
      isRest: written.includes('*'),
      type: type ? { text: type } : undefined,
    }
  }),
})
/** A type is a set of letters. */
const language = {
  mismatch: (wanted, given) => (given.text.split('').every((each) => wanted.text.includes(each)) ? undefined : {}),
}
const between = (base: string, head: string) =>
  callDifferences(base.split('|').map(signature), head.split('|').map(signature), language).map(({ text, isNotice }) =>
    isNotice ? `notice: ${text}` : text,
  )

test.each([
  ['a b', 'x y', []],
  ['a', 'a b?', []],
  ['a b', 'a *rest', []],
  ['a b c', 'a c', ['no longer takes `b`']],
  ['a', 'b a', ['now requires `b`']],
  ['a b?', 'a b', ['now requires `b`']],
  ['*rest', '', ['no longer takes `rest`']],
  ['a:x', 'a:xy', []],
  ['a:xy', 'a:x', ['changes the type of `a` from `xy` to `x`']],
  ['a=', 'b=', ['renames the parameter `a` to `b`']],
  ['a=', 'a', ['takes `a` only by position']],
  ['a=', '=a', ['takes `a` only by name']],
  ['=a =b', '=b =a', []],
  ['=a', '=*rest', []],
  ['a= b=? c=?', 'a= x=? b=? c=?', ['moves the parameter `b`']],
  ['a= b= c= d=?', 'a= b= c= x=? d=?', ['notice: moves the parameter `d`']],
  ['a', 'a b | a', []],
  ['a:xy', 'a:x | a:y', ['notice: changes the type of `a` from `xy` to `x`']],
])('(%s) to (%s) gives %j', (base, head, differences) => {
  expect(between(base, head)).toEqual(differences)
})

test('a change of positional parameters is reported exactly when some old call no longer fits', () => {
  const shape = fc.record({ required: fc.nat(3), optional: fc.nat(3), hasRest: fc.boolean() })
  const written = ({ required, optional, hasRest }) =>
    Array.from({ length: required + optional }, (_, at) => `p${at}${at < required ? '' : '?'}`)
      .concat(hasRest ? ['*rest'] : [])
      .join(' ')
  const takes = ({ required, optional, hasRest }, amount) =>
    amount >= required && (hasRest || amount <= required + optional)
  fc.assert(
    fc.property(shape, shape, (base, head) => {
      const breaks = [...Array(8).keys()].some((amount) => takes(base, amount) && !takes(head, amount))
      expect(between(written(base), written(head)).length > 0).toBe(breaks)
    }),
    { seed: 14, numRuns: 500 },
  )
})
