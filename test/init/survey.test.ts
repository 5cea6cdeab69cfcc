import { expect, test } from 'vitest'
import { reportLines } from '../../src/init/report.js'
import { survey } from '../../src/init/survey.js'
import { initOn } from '../support/checkout.js'

test.each([
  ['a/**', ['a/**'], []],
  ['[a/**, b]', ['a/**', 'b'], []],
  ['[b, { any: [a/**, "!a/x"] }]', ['a/**', '!a/x', 'b'], []],
  ['["!a/**"]', ['**', '!a/**'], []],
  ['[{ any: [a/**, "**/*.go"] }, { all: [c] }, b]', ['b'], ['any', 'all']],
  ['["+(a|b)/**", "@(c/d|e)", "!(f)/**"]', ['+(a|b)/**'], ['"@(c/d|e)"', '"!(f)/**"']],
  ['[{ changed-files: [{ any-glob-to-any-file: [a, b] }] }, { head-branch: ^x }]', ['a', 'b'], ['head-branch']],
  ['[{ any: [{ changed-files: [{ all-globs-to-any-file: [a/**, "!a/x"] }] }] }]', ['a/**', '!a/x'], []],
  ['[{ all: [{ changed-files: [{ any-glob-to-any-file: a }] }] }]', ['a'], []],
  ['[{ changed-files: [{ any-glob-to-all-files: a }] }]', undefined, ['any-glob-to-all-files']],
  [
    '[{ all: [{ changed-files: [{ any-glob-to-any-file: a }] }, { base-branch: main }] }]',
    undefined,
    ['a rule whose conditions must all hold'],
  ],
])('labeler: %s', (rules, globs, left) => {
  const { config, notes } = initOn({ '.github/labeler.yml': `x: ${rules}` })
  expect(config.labels.paths.x).toEqual(globs)
  expect(notes).toEqual(left.map((name) => `x: ${name} is not carried over`))
})

test('a glob with an outer slash is kept, and named', () => {
  const { config, notes } = initOn({ '.github/labeler.yml': 'x: ./a.go' })
  expect([config.labels.paths.x, notes]).toEqual([['./a.go'], [expect.stringContaining('may match more')]])
})

test('a table that merely lists APIService ships none', () => {
  const files = { 'go.mod': 'require k8s.io/api v0.29.0', 'versions.yaml': '- version: v1\n  kind: APIService' }
  expect(initOn(files).text).toContain('servesApi: false')
})

test("the labeler's config is read from where its workflow says", () => {
  const { config } = initOn({
    '.github/workflows/l.yml':
      'jobs: { l: { steps: [{ uses: actions/labeler@v5, with: { configuration-path: l.yml } }] } }',
    '.github/labeler.yml': 'unused: a',
    'l.yml': 'used: b',
  })
  expect(config.labels.paths).toEqual({ used: ['b'] })
})

test('OWNERS labels hold down to a directory without parent owners', () => {
  const { config, notes } = initOn({
    'pkg/OWNERS': 'labels: [sig/node]',
    'pkg/api/OWNERS':
      'options: { no_parent_owners: true }\nfilters: { ".*": { labels: [sig/api] }, go$: { labels: [go] } }',
  })
  expect(config.labels.paths).toEqual({ 'sig/node': ['pkg/**', '!pkg/api/**'], 'sig/api': ['pkg/api/**'] })
  expect(notes).toEqual(['go, for files that match go$, is not carried over'])
})

test('names come from issue templates, unless the standard name is in use too', () => {
  const { config } = initOn({
    '.github/ISSUE_TEMPLATE/a.md': '---\r\nlabels: "Type: Bug 🐛, question"\r\n---\r\nlabels: docs',
    '.github/ISSUE_TEMPLATE/b.yml': 'labels: [enhancement, kind/support]',
  })
  expect(config.labels.names).toEqual({ 'kind/bug': ['Type: Bug 🐛'], 'kind/feature': ['enhancement'] })
})

test.each([
  ['deploy/service.yaml', true],
  ['test/service.yaml', false],
  ['hack/service.yaml', false],
])('an APIService in %s: servesApi is %s', (path, expected) => {
  const { text } = initOn({ 'go.mod': 'module a\nrequire k8s.io/apiserver v0.29.0\n', [path]: 'kind: APIService\n' })
  expect(text).toContain(`servesApi: ${expected}`)
})

test("the oldest cluster is the lowest floor of the project's own charts, or is asked for", () => {
  const { text } = initOn({
    'charts/a/Chart.yaml': 'kubeVersion: ">=1.30.0-0"',
    'charts/b/Chart.yaml': 'kubeVersion: ">= 1.31"',
    'charts/a/charts/dependency/Chart.yaml': 'kubeVersion: ">=1.16"',
  })
  expect(text).toContain('    oldest: "1.30"')
  expect(initOn({ 'Chart.yaml': 'kubeVersion: "*"' }).text).toContain('  # kubernetes: { oldest:')
})

test('CODEOWNERS is reported, with the lines that are skipped, and review is offered', () => {
  const files = { '.github/CODEOWNERS': '* @ann @acme/deck\n!a @bob\n', CODEOWNERS: '* @cat' }
  const report = reportLines(survey({ paths: Object.keys(files), read: (path) => files[path] })).join('\n')
  expect(report).toContain(`Code owners:
  .github/CODEOWNERS has 1 rule and 2 owners
  it comes before CODEOWNERS, which GitHub and Plimsoll ignore
  it names 1 team: the Action needs a token input that can read the organisation's members
  .github/CODEOWNERS:2: skipped: a pattern cannot be negated with !`)
  expect(initOn(files).text).toContain('review:\n  enabled: false')
})
