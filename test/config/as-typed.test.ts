import { isDeepStrictEqual } from 'node:util'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { configJsonSchema } from '../../scripts/json-schema.js'
import { problemsOf, validConfig } from '../support/config.js'

/** Every key that takes a boolean or a whole number, with one that it takes. Lists need more keys, and come below. */
function* typedKeys(schema, path: string[] = []): Generator<[string[], boolean | number]> {
  for (const branch of schema.anyOf ?? []) yield* typedKeys(branch, path)
  const literals = 'const' in schema ? [schema.const] : schema.enum
  for (const value of literals ?? (schema.type === 'boolean' ? [true, false] : [])) {
    if (typeof value === 'boolean') yield [path, value]
  }
  if (schema.type === 'integer') yield [path, 1]
  for (const [key, child] of Object.entries(schema.properties ?? {})) yield* typedKeys(child, [...path, key])
  if (typeof schema.additionalProperties === 'object') yield* typedKeys(schema.additionalProperties, [...path, 'main'])
}

const SPELLINGS = {
  true: ['"true"', "'True'", 'yes', 'YES', 'on', '"on"', 'y'],
  false: ['"false"', "'FALSE'", 'no', '"No"', 'off', 'n', '" false "'],
  1: ['"1"', "' 1 '", '+1', '1.0', '01'],
}

test('every number and on/off key reads the same however it is spelled', () => {
  const keys = [...typedKeys(configJsonSchema())]
  expect(keys.length).toBeGreaterThan(50)
  for (const [path, value] of keys) {
    const [section, ...rest] = path
    const needed = section === 'merge' ? 'review: { enabled: true }\n' : ''
    const config = (text: string) =>
      validConfig(`${needed}${section}: ${rest.reduceRight((inner, key) => `{ ${key}: ${inner} }`, text)}`)
    const wanted = config(String(value))
    for (const spelling of SPELLINGS[String(value)]) expect([path, config(spelling)]).toEqual([path, wanted])
  }
})

test('the same holds in lists, for commands, and for an alias that is text elsewhere', () => {
  const config = validConfig(`
commands: { close: off }
compatibility: { components: [{ name: a, against: b, older: "2" }], rules: { crd: off } }
labels: { names: { kind/bug: &word no }, size: *word, require: [on] }
lifecycle: { exempt: { labels: [yes, "007", "false"] }, messages: { stale: "no" } }`)
  expect(config).toMatchObject({
    commands: { close: false },
    compatibility: { components: [{ older: 2 }], rules: { crd: 'off' } },
    labels: { names: { 'kind/bug': ['no'] }, size: false, require: ['on'] },
    lifecycle: { exempt: { labels: ['yes', '007', 'false'] }, messages: { stale: 'no' } },
  })
})

test.each([
  ['lifecycle: { staleAfter: "0" }', 'must be at least 1'],
  ['lifecycle: { staleAfter: 1.000 }', 'whole number'],
  ['lifecycle: { staleAfter: yes }', 'whole number'],
  ['lifecycle: { limit: "" }', 'number'],
  ['lifecycle: { enabled: "1" }', 'true or false'],
  ['version: "2"', 'upgrade Plimsoll'],
  ['compatibility: { kubernetes: { oldest: "01.30" } }', 'Kubernetes minor'],
  ['```yaml\ngate: true\n```', ':1: this line is a Markdown code fence'],
  ['gate: true\r\n```\r\n', ':2: this line is a Markdown code fence'],
  ['  ~~~\n  gate: true\n  ~~~', ':1: this line is a Markdown code fence'],
  ['labels:\n\u00a0\u00a0size: true', ':2: column 1 holds a no-break space (U+00A0)'],
  ['gate:\u00a0true', ':1: column 6 holds a no-break space'],
  ['gate: true\nlabels:\u00a0\n  size: true', ':2: column 8 holds a no-break space'],
  ['lifecycle:\n  exempt:\n    labels:\n      -\u00a0pinned', ':4: column 8 holds a no-break space'],
  ['lifecycle:\n  exempt:\n    labels: [help\u202fwanted]', 'no-break space (U+202F)'],
  ['labels:\n  paths:\n    \u00a0 a: b', ':3: column 5 holds a no-break space'],
  ['labels:\n  paths:\n    a: docs/**\u00a0# docs', ':3: column 15 holds a no-break space'],
  ['ga\u200bte: true', 'invisible space (U+200B)'],
  ['labels: { paths: { a: "@(a/b|c)/**" } }', 'labels.paths.a has a slash inside an extended group'],
  ['compatibility: { branches: { "+(release/*|main)": false } }', 'has a slash inside'],
  ['release: { milestones: { "@(release/*)": v1 } }', 'has a slash inside'],
  [`compatibility: { ignore: ["${'{a,b}'.repeat(190)}"] }`, 'more than 256 patterns'],
  [`release: { freeze: { milestone: v1, branches: "${'+(*a|a*)'.repeat(9)}" } }`, 'limit of 8 extended groups'],
])('problem %#', (text, expected) => {
  expect(problemsOf(text)[0]).toContain(expected)
})

test('a fence or a no-break space may be meant in a message, a comment or a quoted name', () => {
  const text =
    '# a\u00a0b\nlifecycle:\n  exempt: { labels: ["à\u00a0faire"] }\n  messages:\n    close: Merci\u00a0!\n    stale: |\n      ```\n      x\n      ```\n'
  expect(validConfig(text).lifecycle.messages).toEqual({ close: 'Merci\u00a0!', stale: '```\nx\n```' })
  expect(problemsOf(`${text}gat: true`)).toEqual([expect.stringContaining('Did you mean "gate"?')])
})

test('with any spaces swapped for no-break ones, a config reads the same or the message names them', () => {
  const text = `gate: true # on
labels:
  require: [kind, priority]
  paths:
    area/docs: docs/** # the manual
    needs docs:
      - "*.md"
      - api/**
lifecycle: { staleAfter: 60, exempt: { labels: [help wanted, pinned] } }
`
  const spaces = Array.from(text.matchAll(/ /g), ({ index }) => index)
  fc.assert(
    fc.property(fc.subarray(spaces, { minLength: 1, maxLength: 3 }), (swapped) => {
      const pasted = text.replace(/ /g, (space, at) => (swapped.includes(at) ? '\u00a0' : space))
      const [problem] = problemsOf(pasted)
      return problem ? problem.includes('no-break space') : isDeepStrictEqual(validConfig(pasted), validConfig(text))
    }),
    { numRuns: 500 },
  )
})
