import fc from 'fast-check'
import { fewestApprovers } from '../../../../src/features/review/owners/suggest.js'

/** "al bo > root" has al and bo in the nearest file, and root above. */
function need(text) {
  const [nearest, above = []] = text.split('>').map((names) => names.split(' ').filter(Boolean))
  return { approvers: [...nearest, ...above], nearest }
}

const suggest = (needs, seed = 1) => fewestApprovers(needs, { author: 'Me', seed })
const covers = (names, needs) => needs.every(({ approvers }) => approvers.some((name) => names.includes(name)))

test.each([
  ['nothing to approve', [], ''],
  ['nobody to ask', ['', 'al'], 'al'],
  ['the nearest before a parent', ['al > root'], 'al'],
  ['one parent before two of the nearest', ['al > root', 'bo > root'], 'root'],
  ['whoever is nearest to most', ['al > bo', 'al cy > bo', 'bo > al'], 'al'],
  ['a parent before the author', ['me > root'], 'root'],
  ['the author only where alone', ['me', 'me al'], 'al me'],
  ['fewer than a greedy choice', ['al cy', 'al cy d', 'al e f', 'bo cy g', 'bo cy h', 'bo i j'], 'al bo'],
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

test('no cover is smaller, and none as small is nearer', () => {
  const people = 'abcdefgh'.split('')
  const subsets = Array.from({ length: 2 ** people.length }, (_, bits) => people.filter((_, at) => bits & (1 << at)))
  const keyOf = ({ approvers, nearest }) => `${approvers.toSorted().join()}/${nearest.toSorted().join()}`
  fc.assert(
    fc.property(needsAmong(people, 14), fc.nat(), (needs, seed) => {
      const nearness = (names) =>
        new Set(needs.filter(({ nearest }) => nearest.some((name) => names.includes(name))).map(keyOf)).size
      const [best] = subsets
        .filter((names) => covers(names, needs))
        .sort((a, b) => a.length - b.length || nearness(b) - nearness(a))
      const names = suggest(needs, seed)
      expect([covers(names, needs), names.length, nearness(names)]).toEqual([true, best.length, nearness(best)])
      expect(suggest(needs.toReversed(), seed)).toEqual(names)
    }),
    { numRuns: 500 },
  )
})

test('past the bounds of the search, every path is still covered and nobody is needless', () => {
  const people = Array.from({ length: 200 }, (_, at) => `p${at}`)
  const threes = fc.sample(fc.shuffledSubarray(people, { minLength: 3, maxLength: 3 }), 600)
  const needs = threes.map((names) => need(names.join(' ')))
  const names = suggest(needs)
  expect(covers(names, needs)).toBe(true)
  expect(names.filter((_, at) => covers(names.toSpliced(at, 1), needs))).toEqual([])
})

test('thousands of separate directories take one person each', () => {
  expect(suggest(Array.from({ length: 6000 }, (_, at) => need(`a${at} b${at}`)))).toHaveLength(6000)
})
