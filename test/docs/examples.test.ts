// Runs the code blocks of every page. CONTRIBUTING.md says how to write one of each kind.
import { readFileSync } from 'node:fs'
import { runInNewContext } from 'node:vm'
import { Ajv } from 'ajv'
import { load } from 'js-yaml'
import { expect, test } from 'vitest'
import { noteIn } from '../../src/features/release-notes/note.js'
import { problemsInOwnersFiles } from '../../src/features/review/owners/ownership.js'
import * as policy from '../../src/policy/index.js'
import { RULES } from '../../src/policy/rules/registry.js'
import { reportOn } from '../support/change.js'
import { problemsOf, validConfig } from '../support/config.js'
import { BLOCKS, blocksOf, SPANS } from './pages.js'

test('every block is of a kind that some test runs, or is output', () => {
  const kinds = ['config', 'owners', 'workflow', 'comment', 'sh', 'json', 'diff', 'markdown', 'js', 'ts', 'output']
  expect(BLOCKS.filter(({ kind }) => !kinds.includes(kind)).map(({ at }) => at)).toEqual([])
  expect(kinds.filter((kind) => blocksOf(kind).length === 0)).toEqual([])
})

const validate = new Ajv({ strict: false }).compile(JSON.parse(readFileSync('plimsoll.schema.json', 'utf8')))

test.each(blocksOf('config'))('the config at $at is valid, to the parser and to the JSON Schema', ({ text }) => {
  // No parent can be read here, so that is all that may be wrong.
  expect(problemsOf(text.replace(/^_extends: .*/m, ''))).toEqual([])
  expect(problemsOf(text).filter((problem) => !problem.endsWith('has not been read'))).toEqual([])
  expect(validate(load(text)) || validate.errors).toBe(true)
})

test.each(blocksOf('owners'))('the OWNERS file at $at is valid', async ({ text }) => {
  const path = text.split('\n')[0].slice('# '.length)
  expect(await problemsInOwnersFiles([path], async (paths) => paths.map(() => text))).toEqual([])
})

test.each(blocksOf('markdown'))('the release note at $at is read as it is written', ({ text }) => {
  const written = text.split('\n')[1]
  expect(noteIn(text)).toMatchObject(written ? { text: written } : { kind: 'missing' })
})

/** Source promises something only as part of a package. */
const MANIFESTS = {
  go: { 'go.mod': 'module example.com/ship' },
  py: { 'pyproject.toml': '[project]\nname = "ship"' },
  rs: { 'Cargo.toml': '[package]\nname = "ship"\nversion = "1.0.0"' },
  ts: { 'package.json': '{ "name": "ship", "exports": "./index.ts" }' },
}

test.each(blocksOf('diff'))(
  'the change at $at gets the findings that it names',
  async ({ text, tags, config, page, at }) => {
    const [path, ...expected] = tags
    // A chart's values count only beside its Chart.yaml.
    const chart = path.endsWith('/values.yaml') && { [path.replace(/values.yaml$/, 'Chart.yaml')]: 'name: ship' }
    const without = (mark) => ({
      ...chart,
      ...(expected[0]?.startsWith('api:') && MANIFESTS[path.split('.').at(-1)]),
      [path]: text.replace(new RegExp(`^[${mark}].*\n`, 'gm'), '').replace(/^[-+ ]/gm, ''),
    })
    const { findings, skipped } = await reportOn(
      without('+'),
      without('-'),
      validConfig(JSON.stringify(config)).compatibility,
    )

    expect(expected).not.toEqual([])
    expect([findings.map(({ rule, severity }) => `${rule}:${severity}`), skipped]).toEqual([expected, []])
    const below = readFileSync(page, 'utf8')
      .split('\n')
      .slice(Number(at.split(':')[1]) + text.split('\n').length + 1)
    const quoted = below
      .slice(
        0,
        below.findIndex((line) => !line.startsWith('> ')),
      )
      .map((line) => line.slice(2))
    expect(`${findings[0].message} ${findings[0].advice}`).toContain(quoted.join(' '))
  },
)

test('the index of rules names every rule', () => {
  const named = SPANS.filter(({ page }) => page === 'docs/reference/rules/README.md').map(({ text }) => text)
  expect(named).toEqual(expect.arrayContaining(Object.keys(RULES)))
})

test.each(blocksOf('js'))('the program at $at prints what its comments say', async ({ text }) => {
  const printed = []
  const body = text.replace(/^import (.*) from 'plimsoll\/policy'/, 'const $1 = policy')
  await runInNewContext(`(async () => { ${body}\n })()`, {
    policy,
    console: { log: (...values) => printed.push(values.join(' ')) },
  })

  const expected = Array.from(text.matchAll(/^console\.log.* \/\/ (.*)$/gm), ([, comment]) => comment)
  expect(expected).not.toEqual([])
  expect(printed).toEqual(expected)
})
