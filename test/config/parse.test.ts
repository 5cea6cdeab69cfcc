import { readFileSync } from 'node:fs'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { DEFAULT_CONFIG } from '../../src/config/schema.js'
import { problemsOf, validConfig } from '../support/config.js'

test.each(['', '\n', '# nothing yet\n', '---\n', 'labels:\n  # size: true\n', '\uFEFF'])(
  '%j is the defaults',
  (text) => {
    expect(validConfig(text)).toEqual(DEFAULT_CONFIG)
  },
)

test('a file reads the same however it was saved', () => {
  const text = 'robots: [sweeper]\nlabels:\n  size: true\n  require: [kind]\n'
  const variants = [
    text.replaceAll('\n', '\r\n'),
    `\uFEFF${text}`,
    `---\n${text}`,
    text.replace('true', 'True  '),
    text.replace('[kind]', 'Kind/'),
  ]
  for (const variant of variants) expect(validConfig(variant)).toEqual(validConfig(text))
})

test('audiences and logins are read as people type them', () => {
  const config = validConfig('robots: "@sweeper"\ncommands:\n  close: { allow: [Write, "team: Release", "user:@Ann"] }')
  expect([config.robots, config.commands]).toEqual([
    ['sweeper'],
    { close: { allow: ['write', 'team:release', 'user:ann'] } },
  ])
})

test.each([
  ['lables:\n  size: true', '1: lables is not a known key. Did you mean "labels"?'],
  [
    'commands:\n  close:\n    allow: [admin]\n    alow: x',
    '4: commands.close.alow is not a known key. Did you mean "allow"?',
  ],
  ['commands:\n  priorty: false', '2: commands.priorty is not a known command. Did you mean "priority"?'],
  ['commands:\n  close: true', '2: commands.close must be false or a mapping of keys to values'],
  [
    'commands:\n  close:\n    allow:\n      - write\n      - owners',
    '5: commands.close.allow[1] must be anyone, author,',
  ],
  ['commands:\n  close:\n    allow:\n      - team: crew', '4: commands.close.allow[0] must be anyone'],
  ['commands:\n  close:\n    allow:', '3: commands.close.allow must be'],
  ['triagers: [anyone]', '1: triagers[0] must be member, team:SLUG or user:LOGIN'],
  ['labels:\n  size: nope', '2: labels.size must be true or false'],
  ['labels:\n  prefixes: [close]', '2: labels.prefixes lists close, which is a command already'],
  [
    'labels:\n  names:\n    kind/bug: bad\n    kind/flake: BAD',
    '4: labels.names.kind/flake uses "BAD", which stands for kind/bug',
  ],
  [`labels:\n  paths:\n    ${'x'.repeat(51)}: [a]`, 'limit of 50 characters'],
  ['robots: [a]\nrobots: [b]', '2: the key "robots" is already on line 1'],
  ['robots: [a]\n---\nrobots: [b]', '3: the file holds a second YAML document'],
  ['labels:\n\tsize: true', '2: '],
  ['- a', '1: the file must be a mapping'],
  ['__proto__: { version: 9 }', '1: __proto__ is not a known key'],
  ['a\0:\0', 'not UTF-8 text'],
  [`# ${'x'.repeat(300_000)}`, 'over the limit of 256 KB'],
])('problem %#', (text, expected) => {
  expect(problemsOf(text)).toContainEqual(expect.stringContaining(expected))
})

test('a newer version is the only problem named', () => {
  expect(problemsOf('version: 2\nfuture: true')).toEqual([
    'plimsoll.yml:1: version is newer than this Plimsoll, which reads version 1: upgrade Plimsoll',
  ])
})

test("a repository's own prefix can be configured like any command", () => {
  expect(validConfig('labels: { prefixes: [wg] }\ncommands: { wg: { allow: triage } }').commands).toEqual({
    wg: { allow: ['triage'] },
  })
})

test('any text is valid, or has problems that each name a line', () => {
  const words = [
    'labels',
    'commands',
    'names',
    'allow',
    'close',
    'lifecycle',
    ': ',
    '\n',
    '  ',
    '- ',
    '[',
    ']',
    'false',
    '1.30',
    '~',
  ]
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...words) }), (text) =>
      problemsOf(text).every(
        (problem) => /^plimsoll\.yml:[1-9]\d*: \S/.test(problem) && !problem.includes('Invalid input'),
      ),
    ),
    { numRuns: 1000 },
  )
})

test("the project's own config is valid", () => {
  expect(problemsOf(readFileSync('.github/plimsoll.yml', 'utf8'))).toEqual([])
})
