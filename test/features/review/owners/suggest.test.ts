import fc from 'fast-check'
import { expect, test } from 'vitest'
import { suggestApprovers } from '../../../../src/features/review/owners/suggest.js'

/** "al bo > root" has al and bo in the nearest file, and root above. */
function need(text) {
  const [nearest, above = []] = text.split('>').map((names) => names.split(' ').filter(Boolean))
  return { approvers: [...nearest, ...above], nearest }
}

const suggest = (needs, seed = 1) => suggestApprovers(needs, { author: 'Me', seed })
const covers = (names, needs) => needs.every(({ approvers }) => approvers.some((name) => names.includes(name)))

test.each([
  ['nothing to approve', [], ''],
  ['nobody to ask', ['', 'al'], 'al'],
  ['the nearest before a parent', ['al > root'], 'al'],
  ['one parent before two of the nearest', ['al > root', 'bo > root'], 'root'],
  ['whoever is nearest to most', ['al > bo', 'al cy > bo', 'bo > al'], 'al'],
  ['a parent before the author', ['me > root'], 'root'],
  ['the author only where alone', ['me', 'me al'], 'al me'],
  ['whoever is left without a choice first', ['al', 'al cy', 'al cy d', 'bo', 'bo cy g', 'bo cy h'], 'al bo'],
])('%s', (_, needs, expected) => {
  for (let seed = 0; seed < 10; seed++) expect(suggest(needs.map(need), seed).join(' ')).toBe(expected)
})

test('the seed spreads the load', () => {
  const asked = Array.from({ length: 300 }, (_, seed) => suggest([need('al bo cy > root')], seed).join())
  for (const name of ['al', 'bo', 'cy']) expect(asked.filter((one) => one === name).length).toBeGreaterThan(75)
})

const needsAmong = (people, maxLength) =>
  fc.array(
    fc
      .tuple(fc.uniqueArray(fc.constantFrom(...people), { minLength: 1, maxLength: 4 }), fc.integer({ min: 1, max: 4 }))
      .map(([approvers, near]) => ({ approvers, nearest: approvers.slice(0, near) })),
    { maxLength, size: 'max' },
  )

test('every path is covered, nobody is needless, and the order of the paths does not matter', () => {
  const check = (needs, seed) => {
    const names = suggest(needs, seed)
    expect(covers(names, needs)).toBe(true)
    expect(names.filter((_, at) => covers(names.toSpliced(at, 1), needs))).toEqual([])
    expect(suggest(needs.toReversed(), seed)).toEqual(names)
  }
  fc.assert(fc.property(needsAmong('abcdefgh'.split(''), 14), fc.nat(), check))
  const people = Array.from({ length: 200 }, (_, at) => `p${at}`)
  fc.assert(fc.property(needsAmong(people, 600), fc.nat(), check), { numRuns: 3 })
})

test('thousands of separate directories take one person each', () => {
  expect(suggest(Array.from({ length: 6000 }, (_, at) => need(`a${at} b${at}`)))).toHaveLength(6000)
})
