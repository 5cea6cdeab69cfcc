import fc from 'fast-check'
import { dump } from 'js-yaml'
import { expect, test } from 'vitest'
import { FormatError } from '../../../src/policy/formats/format-error.js'
import { parseYaml } from '../../../src/policy/formats/yaml.js'

const plain = (node: any): any => {
  if (node.kind === 'scalar') return node.text
  if (node.kind === 'list') return node.items.map(plain)
  return Object.fromEntries([...node.entries].map(([key, { value }]) => [key, plain(value)]))
}

test.each([
  ['LF', 'a:\n  b: 1.30\n'],
  ['CRLF', 'a:\r\n  b: 1.30\r\n'],
  ['a BOM', '\uFEFFa:\n  b: 1.30\n'],
])('scalars keep their text and line with %s', (_, text) => {
  const [root]: any = parseYaml(text)
  expect(root.entries.get('a').value.entries.get('b').value).toMatchObject({ text: '1.30', line: 2 })
})

test('empty documents are left out', () => {
  expect(parseYaml('')).toEqual([])
  expect(parseYaml('---\n# none\n---\na: 1\n---\n').map(plain)).toEqual([{ a: '1' }])
})

test("a merge key fills in what the mapping's own keys leave out", () => {
  expect(plain(parseYaml('base: &b {x: 1, y: 2}\nown: {<<: *b, y: 3}')[0]).own).toEqual({ x: '1', y: '3' })
})

test('an alias bomb and deep nesting are refused, naming the limit', () => {
  const levels = Array.from({ length: 40 }, (_, i) => `l${i + 1}: &l${i + 1} [*l${i}, *l${i}]`)
  expect(() => parseYaml(`l0: &l0 x\n${levels.join('\n')}`)).toThrow(/limit of 100000/)
  expect(() => parseYaml('['.repeat(50_000))).toThrow(/100/)
  const chain = Array.from({ length: 150 }, (_, i) => `l${i + 1}: &l${i + 1} [*l${i}]`)
  expect(() => parseYaml(`l0: &l0 x\n${chain.join('\n')}`)).toThrow(/limit of 100 levels/)
})

test('too many nodes are refused before they are parsed', () => {
  expect(() => parseYaml(`[${'a,'.repeat(2_000_000)}]`)).toThrow(/limit of 400000/)
})

test('whatever js-yaml writes is read back', () => {
  const { tree } = fc.letrec((tie) => ({
    tree: fc.oneof({ maxDepth: 3 }, fc.string(), fc.array(tie('tree')), fc.dictionary(fc.lorem(), tie('tree'))),
  }))
  fc.assert(
    fc.property(tree, (value) => {
      expect(plain(parseYaml(dump({ value }))[0])).toEqual({ value })
    }),
  )
})

test('any text either parses or fails with a line', () => {
  const pieces = fc.constantFrom('a', ': ', '\n', '  ', '- ', '[', ']', '{', '}', '&x ', '*x', '<<', '"', '---', '? ')
  fc.assert(
    fc.property(fc.string({ unit: pieces }), (text) => {
      try {
        return Array.isArray(parseYaml(text))
      } catch (error) {
        return error instanceof FormatError && error.line >= 1
      }
    }),
    { numRuns: 1000 },
  )
  expect(() => parseYaml('a: 1\nb: [')).toThrow(FormatError)
})
