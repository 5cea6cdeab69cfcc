import { expect, test } from 'vitest'
import { reportOn } from '../../support/change.js'

const json = (fields: object) => JSON.stringify({ name: 'app', ...fields }, null, '\t')

/** For each field: its file, and its text with the value on line 4. */
const FILES = {
  kubeVersion: ['charts/app/Chart.yaml', (value) => `apiVersion: v2\nname: app\n\nkubeVersion: ${value}\n`],
  template: ['Chart.template.yaml', (value) => `name: app\nversion: {{ .Version }}\n\nkubeVersion: ${value}\n`],
  engines: ['package.json', (node) => json({ engines: { node } })],
  peer: ['package.json', (react) => json({ peerDependencies: { react } })],
  python: [
    'pyproject.toml',
    (value) => `[project]\nname = "app"\n# requires-python = "2"\nrequires-python = "${value}"`,
  ],
  poetry: ['pyproject.toml', (value) => `[tool.other]\npython = "2"\n[tool.poetry.dependencies]\npython = "${value}"`],
  cfg: ['setup.cfg', (value) => `[metadata]\nname = app\n[options]\nPython_Requires = ${value}\n`],
  script: [
    'setup.py',
    (value) => `setup(\n  name="app",\n  # python_requires=">=2",\n  python_requires='${value}',\n)`,
  ],
  go: ['go.mod', (value) => `module example.org/app\n\n\ngo ${value}\n`],
  rust: ['Cargo.toml', (value) => `[package]\nname = "app"\n\nrust-version = "${value}"`],
  workspace: [
    'Cargo.toml',
    (value) => `[package]\nrust-version.workspace = true\n[workspace]\npackage.rust-version = "${value}"`,
  ],
}

function judge(field: string, before: string, after: string, settings = {}) {
  const [path, write] = FILES[field]
  return reportOn({ [path]: write(before) }, { [path]: `\uFEFF${write(after).replaceAll('\n', '\r\n')}` }, settings)
}

test.each([
  ['kubeVersion', '">=1.9.0-0"', '">=1.20.0-0"', 'breaking'],
  ['kubeVersion', '1.9', '1.20', 'breaking'],
  ['kubeVersion', '">=1.20.0-0"', "'>= 1.20.3'", undefined],
  ['kubeVersion', '">=1.20.0"', '">=1.19.0"', undefined],
  ['kubeVersion', '"<1.30.0"', '">=1.19.0 <1.30.0"', 'notice'],
  ['kubeVersion', '">=1.20.0"', '">=one"', 'notice'],
  ['kubeVersion', 'FILLED_IN', '">=1.20.0"', undefined],
  ['template', '">= 1.21.0-0"', '">= 1.22.0-0"', 'breaking'],
  ['engines', '>= 14.17.0', '>= 16.20.0', 'breaking'],
  ['engines', '^18.12 || >=20', '^18.18 || >=20', 'breaking'],
  ['engines', '>=18.12.0', '>=18.12.1', undefined],
  ['engines', '*', '>=18', 'notice'],
  ['peer', '^17 || ^18', '^18 || ^19', 'breaking'],
  ['peer', '^16 || ^17 || ^18', '^16 || ^18', 'breaking'],
  ['peer', '>=16', '>=16 <19', 'breaking'],
  ['peer', '^18.0.0', '^18.2.0', undefined],
  ['peer', '^0.2.0', '^0.3.0', 'breaking'],
  ['peer', '^0.2.0', '^0.2.5 || ^0.3.0', undefined],
  ['cfg', '>=3.9', '>=3.10, <4', 'breaking'],
  ['cfg', '>=3.9', '>= 3.9.2', undefined],
  ['script', '>=3.9', '>=3.10', 'breaking'],
  ['script', '>=3.9', '>=3.8', undefined],
  ['peer', '^18', '>=17', undefined],
  ['peer', '*', '^18', 'notice'],
  ['peer', '^18', 'workspace:^', undefined],
  ['python', '>=3.9', '>=3.10,<4', 'breaking'],
  ['python', '>=3.9', '>3.9.1', undefined],
  ['poetry', '^3.8', '^3.9', 'breaking'],
  ['go', '1.9', '1.20', 'notice'],
  ['go', '1.21rc2', '1.21.4\ntoolchain go1.23.0', undefined],
  ['rust', '1.70', '1.74.1', 'notice'],
  ['workspace', '1.70', '1.74', 'notice'],
])('%s from %s to %s is %s', async (field, before, after, severity) => {
  const { findings, skipped } = await judge(field, before, after)
  expect([findings, skipped]).toMatchObject([severity ? [{ rule: 'version-floor', severity, line: 4 }] : [], []])
})

test.each([
  ['1.28', 'notice'],
  ['1.29', 'breaking'],
])('a chart that rises to %s, with 1.28 the oldest cluster, is %s', async (floor, severity) => {
  const report = await judge('kubeVersion', '">=1.25"', `">=${floor}"`, { kubernetes: { oldest: '1.28' } })
  expect(report.findings).toMatchObject([{ severity }])
})

const [NODE_18, NODE_20] = [{ engines: { node: '>=18' } }, { engines: { node: '>=20' } }]
const optional = (react: string) => ({
  peerDependencies: { react },
  peerDependenciesMeta: { react: { optional: true } },
})

test.each([
  ['a floor first appears', {}, NODE_20, ['notice']],
  ['a floor goes', NODE_20, {}, []],
  ['the package is private', { ...NODE_18, private: true }, { ...NODE_20, private: true }, []],
  ['the package is first published', { ...NODE_18, private: true }, NODE_20, []],
  ['the peer is optional', optional('^17'), optional('^18'), []],
])('when %s', async (_, base, head, expected) => {
  const { findings } = await reportOn({ 'package.json': json(base) }, { 'package.json': json(head) })
  expect(findings.map(({ severity }) => severity)).toEqual(expected)
})

test('a new package makes no finding, and one that moved keeps its id', async () => {
  expect((await reportOn({}, { 'package.json': json(NODE_20) })).findings).toEqual([])
  const moved = await reportOn({ 'package.json': json(NODE_18) }, { 'app/package.json': json(NODE_20) })
  const [{ id }] = (await judge('engines', '>=18', '>=20')).findings
  expect(moved.findings).toMatchObject([{ id, severity: 'breaking', path: 'app/package.json' }])
  expect((await judge('engines', '>=18', '>=22')).findings[0].id).not.toBe(id)
})

test('modules that rise together make one notice, on the outermost', async () => {
  const modules = (text: string) => ({ 'api/go.mod': text, 'go.mod': text })
  const { findings } = await reportOn(modules('go 1.22'), modules('go 1.23'))
  expect(findings).toMatchObject([{ path: 'go.mod', advice: expect.stringContaining('`api/go.mod`') }])
})

test.each([
  ['pyproject.toml', '[project]\nrequires-python = ">=3', 1],
  ['package.json', '{ "engines": { "node": ', 1],
  ['package.json', json({ engines: { node: '1 || '.repeat(200) } }), 1],
  ['package.json', '{ <% if (a) { %> "name": ', 0],
])('%s that cannot be read is skipped only if it names a floor', async (path, text, amount) => {
  expect((await reportOn({}, { [path]: text })).skipped).toHaveLength(amount)
})

test('the messages', async () => {
  const reports = await Promise.all([
    judge('kubeVersion', '">=1.25"', '">=1.29"'),
    judge('peer', '^17 || ^18', '^18'),
    judge('go', '1.22', '1.23'),
    judge('engines', '*', '>=20'),
  ])
  expect(reports.map(({ findings: [{ message, advice }] }) => `${message} ${advice}`)).toMatchSnapshot()
})
