import fc from 'fast-check'
import { expect, test } from 'vitest'
import { parseToml } from '../../../src/policy/formats/toml.js'

test.each([
  ['[a]\nb = 1.30', ['a', 'b'], { text: '1.30', line: 2 }],
  ['\na."b.c"\t= "x"', ['a', 'b.c'], { text: 'x', line: 2 }],
  ['\na = { b = true }', ['a', 'b'], { text: 'true', line: 2 }],
  ['[[a]]\nb = "x"\n[[a]]\nb = "y"', ['a', '1', 'b'], { text: 'y', line: 4 }],
  ['a = ["x", "y"]', ['a', '1'], { text: 'y', line: 1 }],
  ['[a]\nb = 1', ['a'], undefined],
  ['a = "x"', ['a', 'length'], undefined],
])('%j at %j', (text, keys, expected) => {
  expect(parseToml(text)(...keys)).toEqual(expected)
})

test('finds the line among lookalikes', () => {
  const decoys = fc.subarray([
    '# key = "no"',
    'a = """\nkey = "no"\n"""',
    'my-key = "no"',
    'b = { key = "no" }',
    'c.key = 1',
  ])
  fc.assert(
    fc.property(decoys, (lines) => {
      const text = [...lines, '[real]', ...lines, 'key = "yes"'].join('\r\n')
      expect(parseToml(text)('real', 'key')).toEqual({ text: 'yes', line: text.split('\n').length })
    }),
  )
})

test.each([
  ['a = 1\nb = ', 2],
  [`a = ${'['.repeat(10_000)}`, 1],
  [`${'a.'.repeat(600_000)}a = 1`, 1],
])('refuses bad input %#, with its line', (text, line) => {
  expect(() => parseToml(text)).toThrow(expect.objectContaining({ name: 'FormatError', line }))
})
