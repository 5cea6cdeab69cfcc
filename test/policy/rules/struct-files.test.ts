import { expect, it } from 'vitest'
import { textsAbout } from '../../../src/policy/rules/go/struct-files.js'

const struct = (name: string, field = 'Keep int `json:"keep"`') => `type ${name} struct {\n\t${field}\n}\n`

it.each([
  ['an unrelated struct', struct('Config'), struct('Other'), false],
  ['a comment that names the key', struct('Config'), `// The depth.\n${struct('Other')}`, false],
  ["a field's type", struct('Config', 'Inner Other `json:"inner"`'), struct('Other'), false],
  ['the key in another struct', struct('Config'), struct('Other', 'Deep int `json:"depth"`'), true],
  ['the key without a tag', struct('Config'), struct('Other', 'Depth int'), true],
  ['an embedded type', struct('Config', '*base.Other'), struct('Other'), true],
  ['an inline type', struct('Config', 'Inner Other `yaml:",inline"`'), struct('Other'), true],
  ['the target of an alias', 'type Config = base.Other\n', struct('Other'), true],
  ['a type in a group', struct('Config', 'Other'), 'type (\n\tOther struct {\n\t}\n)\n', true],
  ["a neighbour's new home", struct('Config') + struct('Other'), struct('Other'), true],
])('tells whether %s bears on a key', (_, own, other, expected) => {
  const files = [own, other].map((text, at) => ({ path: `${at}.go`, basePath: `${at}.go`, base: text, head: text }))
  expect(textsAbout(['Config', 'depth'], files).has(other)).toBe(expected)
})
