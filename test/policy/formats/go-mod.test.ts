import fc from 'fast-check'
import { expect, test } from 'vitest'
import { minorOfModule } from '../../../src/policy/data/kubernetes-modules.js'
import { FormatError } from '../../../src/policy/formats/format-error.js'
import { parseGoMod } from '../../../src/policy/formats/go-mod.js'

test.each([
  ['require a.io/b v1.0.0', { version: 'v1.0.0', line: 1, isDirect: true }],
  ['require(\r\n  "a.io/b"\t`v1.0.0`//indirect\r\n) // end', { version: 'v1.0.0', line: 2, isDirect: false }],
  ['require a.io/b v1.0.0 // indirect; for tests', { isDirect: false }],
  ['require a.io/b v1.0.0 // indirectly needed', { isDirect: true }],
  ['require a.io/b v1.10.0\nrequire a.io/b v1.9.0 // indirect', { version: 'v1.10.0', line: 1, isDirect: true }],
  ['replace a.io/b => c.io/d v2.0.0\nrequire a.io/b v1.0.0', { suppliedBy: 'c.io/d', version: 'v2.0.0', line: 1 }],
  ['require a.io/b v1.0.0\nreplace (\na.io/b v1.0.0 => a.io/b v3.0.0\na.io/b => ./b\n)', { version: 'v3.0.0' }],
  ['require a.io/b v1.0.0\nreplace a.io/b => "../my dir//b"', { suppliedBy: '../my dir//b', version: undefined }],
  ['require ()\nretract [v1.0.0, v1.1.0]\nexclude a.io/b v2.0.0\nfuture x\nrequire a.io/b v1.0.0', { line: 5 }],
])('%j', (text, expected) => {
  expect(parseGoMod(text).requirements.get('a.io/b')).toMatchObject(expected)
})

test.each([
  ['module a\nrequire (\n', 2, 'never closed'],
  ['require a.io/b', 1, 'a module and a version'],
  ['\nreplace a.io/b v1.0.0', 2, '=>'],
  ['require "a.io/b v1.0.0', 1, 'quoted string'],
  ['module a\n<<<<<<< HEAD', 2, 'not a directive'],
  ['require ( a.io/b v1.0.0 )', 1, 'line of their own'],
])('%j is refused at line %i', (text, line, cause) => {
  expect(() => parseGoMod(text)).toThrow(expect.objectContaining({ line, message: expect.stringContaining(cause) }))
})

test('layout does not change what is required', () => {
  const modules = fc.dictionary(
    fc.stringMatching(/^[a-z]{1,5}\.io\/[a-z-]{1,5}$/),
    fc.nat().map((n) => `v0.${n}.0`),
  )
  const layout = fc.tuple(fc.boolean(), fc.constantFrom(' ', '\t', '  '), fc.constantFrom('\n', '\r\n', ' // )"\n\n'))
  fc.assert(
    fc.property(modules, layout, (versions, [inBlock, gap, end]) => {
      const lines = Object.entries(versions).map((pair) => `${inBlock ? '' : 'require'}${gap}${pair.join(gap)}${end}`)
      const { requirements } = parseGoMod(inBlock ? `require (${end}${lines.join('')})` : lines.join(''))
      expect(Array.from(requirements, ([name, { version }]) => [name, version])).toEqual(Object.entries(versions))
    }),
  )
})

test('any text is parsed, or refused with a FormatError', () => {
  const piece = fc.constantFrom('require', 'replace', '(', ')', '=>', '"', '`', '\\', '//', ' ', '\n', 'a', 'v1')
  const outcome = (text: string) => {
    try {
      return parseGoMod(text).requirements instanceof Map
    } catch (error) {
      return error instanceof FormatError
    }
  }
  fc.assert(
    fc.property(fc.string({ unit: piece }), (text) => {
      expect(outcome(text)).toBe(true)
    }),
  )
})

test.each([
  ['api', 'v0.17.0', 17],
  ['api', 'v0.29.1-0.20240101000000-abcdef123456', 29],
  ['api', 'kubernetes-1.15.3', 15],
  ['api', 'v1.29.2-k3s1', 29],
  ['api', 'v0.0.0', undefined],
  ['api', 'master', undefined],
  ['client-go', 'v11.0.0+incompatible', 14],
  ['client-go', 'v1.5.2', 5],
  ['kubernetes', 'v1.14.0', 14],
  ['kubernetes', 'v0.18.0', undefined],
])('k8s.io/%s %s is minor %j', (name, version, minor) => {
  expect(minorOfModule(`k8s.io/${name}`, version)).toBe(minor)
})
