import { expect, test } from 'vitest'
import { checkCompatibility } from '../../../src/policy/index.js'
import { changeOf, reportOn } from '../../support/change.js'

const pairOf = (...values: any[]) => ({ pairs: [{ name: 'Release', values }] })
const ABC = pairOf({ file: 'A' }, { file: 'B' }, { file: 'C' })
/** `1-2` is A at 1, no B, and C at 2. */
const files = (values: string) =>
  Object.fromEntries(['A', 'B', 'C'].map((name, index) => [name, values[index]]).filter(([, value]) => value !== '-'))

test.each([
  ['111', '222', []],
  ['111', '121', ['breaking B']],
  ['111', '221', ['breaking A']],
  ['121', '111', []],
  ['121', '131', ['notice B']],
  ['112', '122', ['breaking B']],
  ['1-1', '121', ['breaking B']],
  ['1-1', '111', []],
  ['111', '1-1', ['notice B']],
  ['1-1', '2-2', ['notice A']],
])('from %s to %s is %j', async (base, head, expected) => {
  const { findings } = await reportOn(files(base), files(head), ABC)
  expect(findings.map(({ severity, path }) => `${severity} ${path}`)).toEqual(expected)
})

const GO = 'package app\n// Version = "0"\nconst (\n\tMinVersion = "0"\n\tVersion    = "v1.30" // bumped\n)'

test.each([
  [{ file: 'VERSION.txt' }, ' v1.30\n', 1],
  [{ file: 'a.yaml', key: 'image.tag' }, 'name: a\n---\nimage:\n  tag: 1.30', 4],
  [{ file: 'a.yaml', key: ['labels', 'a.io/version'] }, '{{ if .a }}\nlabels:\n  a.io/version: 1.30\n{{ end }}', 3],
  [{ file: 'a.yaml', key: 'pods.1.image', after: 'app:' }, 'pods:\n- image: app:0\n- image: org/app:1.30', 3],
  [{ file: 'a.json', key: 'version' }, '{\n\t"version": "1.30"\n}', 2],
  [{ file: 'a.toml', key: 'project.version' }, '[project]\nversion = "1.30"', 2],
  [{ file: 'a.go', after: 'Version =' }, GO, 5],
  [{ file: 'Makefile', after: 'VERSION ?=' }, 'all:\nVERSION ?= 1.30 # now', 2],
  [{ file: 'README.md', after: '(.*)+ release' }, '\n# (.*)+ release 1.30.', 2],
  [{ file: 'test/[id]/{a,b}!' }, '1.30', 1],
])('reads %j', async (value, content, line) => {
  const settings = pairOf({ file: 'VERSION' }, value)
  const text = `\uFEFF${content.replaceAll('\n', '\r\n')}`
  const base = { VERSION: '1.30\n', [value.file]: text }
  expect(await reportOn({ VERSION: base.VERSION }, base, settings)).toMatchObject({ findings: [], skipped: [] })
  const { findings } = await reportOn(base, { ...base, [value.file]: text.replace('1.30', '1.3') }, settings)
  expect(findings).toMatchObject([{ severity: 'breaking', path: value.file, line }])
})

const CHART = pairOf({ file: 'VERSION' }, { file: 'chart.txt', key: 'appVersion' })
const AGREED = { VERSION: '1.0', 'chart.txt': 'name: a\nappVersion: 1.0' }

test('an unchanged file is read once, and an untouched pair not at all', async () => {
  const source = changeOf(AGREED, { ...AGREED, VERSION: '1.1' })
  await checkCompatibility(source, { pairs: [...CHART.pairs, { ...ABC.pairs[0], name: 'Other' }] })
  expect(source.rounds).toEqual([['head:VERSION', 'base:VERSION', 'head:chart.txt']])
})

test('an old disagreement that the change leaves alone is no finding', async () => {
  const base = { ...AGREED, VERSION: '0.9' }
  expect((await reportOn(base, { ...base, 'chart.txt': 'appVersion: "1.0"' }, CHART)).findings).toEqual([])
})

test.each([
  ['chart.txt', 'appVersion: ['],
  ['VERSION', '1'.repeat(5000)],
])('%s that cannot be read is skipped, and is not called lost', async (path, text) => {
  expect(await reportOn(AGREED, { ...AGREED, [path]: text }, CHART)).toMatchObject({
    findings: [],
    skipped: [{ path }],
  })
})

test('the messages', async () => {
  const edits = [{ VERSION: '1.1' }, { 'chart.txt': 'version: 1.0' }]
  const reports = await Promise.all(edits.map((edit) => reportOn(AGREED, { ...AGREED, ...edit }, CHART)))
  expect(reports.map(({ findings: [{ message, advice }] }) => `${message} ${advice}`)).toMatchSnapshot()
})
