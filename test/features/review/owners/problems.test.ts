import fc from 'fast-check'
import { expect, test } from 'vitest'
import { IS_LINK } from '../../../../src/core/source.js'
import { loadOwnership, problemsInOwnersFiles } from '../../../../src/features/review/owners/ownership.js'
import { ownersOf, readerOf } from '../../../support/owners.js'

const filters = (...patterns) => `filters:\n${patterns.map((pattern) => `  '${pattern}': {}\n`).join('')}`

test.each([
  ['OWNERS', 'approvers:\n- al\n\t- bo', 3, 'tab'],
  ['OWNERS', 'approvers:\n- al\n- @bo', 3, 'a name that starts with @ must be in quotes'],
  ['OWNERS', '# people\nal\nbo', 2, 'the file must hold "key: value" pairs'],
  ['OWNERS', '\r\napprovers: al', 2, 'approvers must be a list'],
  ['OWNERS', 'reviewers:\n- al\n- bo: lead', 3, 'each item of reviewers must be one name'],
  ['OWNERS', 'options:\n- no_parent_owners', 2, 'options must hold "key: value" pairs'],
  ['OWNERS', 'options:\n  no_parent_owners: 1', 2, 'must be true or false'],
  ['OWNERS', 'filters:\n  go$: [al]', 2, 'the filter "go$" must hold "key: value" pairs'],
  ['OWNERS', filters('a', '*.go'), 3, 'the filter "*.go" is not a Go regular expression: missing argument'],
  ['OWNERS', filters('(?!a)'), 2, 'is not a Go regular expression'],
  ['OWNERS', filters('a'.repeat(1001)), 2, 'limit of 1000 characters'],
  ['OWNERS', filters('a{1000}'.repeat(6), 'b{1000}'.repeat(6)), 3, 'limit of 10000 compiled steps'],
  ['OWNERS', filters(...Array(101).keys()), 102, 'limit of 100 filters'],
  ['OWNERS', `# ${'é'.repeat(128 * 1024)}`, 1, 'limit of 256 KB'],
  ['a/OWNERS', { unreadable: IS_LINK }, 1, IS_LINK],
  ['OWNERS_ALIASES', 'aliases:\n  team: al', 2, '"team" must be a list'],
  ['OWNERS_ALIASES', 'aliases:\n- team', 2, 'aliases must hold "key: value" pairs'],
  ['OWNERS_ALIASES', '\nalias:\n  team: [al]', 2, 'groups must be indented under "aliases:"'],
])('problem %#, in %s', async (path, content, line, message) => {
  const { read } = readerOf({ [path]: content })
  const expected = [{ path, line, message: expect.stringContaining(message) }]
  expect(await problemsInOwnersFiles([path, path], read)).toEqual(expected)
  expect((await loadOwnership([path], read)).problems).toEqual(expected)
})

test('only files that count are read, and a removed one is no problem', async () => {
  const { read, calls } = readerOf({})
  const others = ['a.go', 'CODEOWNERS', 'a/owners', 'a/OWNERS_ALIASES', 'vendor/a/b/OWNERS', 'x/vendor/a/b/c/OWNERS']
  expect(await problemsInOwnersFiles(others, read)).toEqual([])
  expect(await problemsInOwnersFiles([...others, 'vendor/a/OWNERS', 'OWNERS_ALIASES'], read)).toEqual([])
  expect(calls).toEqual([['vendor/a/OWNERS', 'OWNERS_ALIASES']])
})

const FILES = {
  OWNERS: 'approvers:\n- root\n',
  OWNERS_ALIASES: 'aliases:\n  team:\n  - al\n  other: [bo]\n',
  'a/OWNERS': 'options:\n  no_parent_owners: true\nfilters:\n  "\\\\.go$":\n    approvers: [team, other]\n',
}

test('a stray mark that breaks a file gives nobody a new right', async () => {
  const typo = fc.tuple(
    fc.constantFrom(...Object.keys(FILES)),
    fc.nat(),
    fc.constantFrom(...'[]{}:-"\'\t\n *&!|>@,#('.split('')),
  )
  await fc.assert(
    fc.asyncProperty(typo, async ([path, offset, mark]) => {
      const text = FILES[path]
      // Between words: a mark inside a word makes another word, which no reader could undo.
      const gaps = [...text.matchAll(/(?<!\w)|(?!\w)/g)]
      const at = gaps[offset % gaps.length].index
      const files = { ...FILES, [path]: text.slice(0, at) + mark + text.slice(at) }
      const ownership = await loadOwnership(['a/x.go'], readerOf(files).read)
      fc.pre(ownership.problems.length > 0 && mark !== '#')
      expect(['al', 'bo']).toEqual(expect.arrayContaining(ownership.of('a/x.go').approvers))
      expect(ownership.of('a/x.go').isWritersToApprove).toBe(false)
    }),
    { numRuns: 1000 },
  )
})

test('any text gives owners or a problem, never a crash', async () => {
  const words = [
    'approvers',
    'filters',
    'options',
    'aliases',
    'al',
    ':',
    ': ',
    '- ',
    '\n',
    '  ',
    ...'[]{}"*&(\\\0'.split(''),
  ]
  const text = fc.array(fc.constantFrom(...words), { maxLength: 20 }).map((parts) => parts.join(''))
  await fc.assert(
    fc.asyncProperty(text, text, async (OWNERS, OWNERS_ALIASES) => {
      const { approvers, file } = await ownersOf({ OWNERS, OWNERS_ALIASES }, 'x')
      expect(file).toBe(approvers.length > 0 ? 'OWNERS' : undefined)
    }),
    { numRuns: 500 },
  )
})
