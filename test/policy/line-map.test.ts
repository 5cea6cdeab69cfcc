import fc from 'fast-check'
import { expect, test } from 'vitest'
import { LineMap } from '../../src/policy/line-map.js'

const mapOf = (base: string, head: string) => new LineMap(base.replaceAll(' ', '\n'), head.replaceAll(' ', '\r\n'))

test.each([
  ['a b c', 'x a b c', 2, 3, false],
  ['a b c', 'a c', 2, 2, true],
  ['a b c', 'a b', 3, 2, true],
  ['a } b }', 'x a } b }', 4, 5, false],
  ['a b', 'b a', 1, 2, false],
  ['a b', '', 2, 1, true],
])('from %j to %j, line %i is at %i', (base, head, line, now, isDeleted) => {
  const map = mapOf(base, head)
  expect([map.atHead(line), map.isDeleted(line)]).toEqual([now, isDeleted])
})

test('every line lands within the head, and one that each side has once lands on itself', () => {
  const lines = fc.array(fc.constantFrom(...'abcdefgh'.split('')), { minLength: 1 })
  fc.assert(
    fc.property(lines, lines, (base, head) => {
      const map = mapOf(base.join(' '), head.join(' '))
      for (const [at, text] of base.entries()) {
        const landed = head[map.atHead(at + 1) - 1]
        const isUnique = [base, head].every((side) => side.filter((each) => each === text).length === 1)
        expect(isUnique ? [text] : head).toContain(landed)
      }
    }),
    { seed: 14 },
  )
})
