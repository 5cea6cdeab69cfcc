import fc from 'fast-check'
import { expect, test } from 'vitest'
import { classified, withPaths } from '../../../../src/features/release-notes/changelog/classify.js'
import { entryFor, foldedEntries } from '../../../../src/features/release-notes/changelog/entries.js'
import { sectionsOf } from '../../../../src/features/release-notes/changelog/sections.js'
import { noteBlock, noteIn } from '../../../../src/features/release-notes/note.js'

const change = (title: string, { note = '', paths = [], ...rest }: any = {}) =>
  withPaths(
    classified(
      { pull: 1, commit: 'c', title, note: noteIn(noteBlock(note)), kinds: [], origins: [], reverts: [], ...rest },
      ['deckhand'],
    ),
    paths,
  )

test.each([
  ['feat: add a bell', {}, 'feature', 'Features'],
  ['Fix(cli): mend it', {}, 'fix', 'Bugs and regressions'],
  ['perf: hurry', {}, 'fix', 'Performance'],
  ['chore: tidy', {}, 'chore', 'Maintenance'],
  ['chore: tidy', { kinds: ['bug'] }, 'fix', 'Bugs and regressions'],
  ['Tidy', { kinds: ['cleanup'] }, 'chore', 'Maintenance'],
  ['Tidy', { kinds: ['cleanup'], note: 'It is tidy.' }, 'other', 'Cleanups and flakes'],
  ['feat: add a bell', { note: 'NONE' }, 'chore', undefined],
  ['feat!: drop it', { note: 'NONE', breaks: ['drop it'] }, 'breaking', 'Breaking changes'],
  ['Drop it', { note: 'Action required: move.' }, 'breaking', 'Action required'],
  ['Add a bell', {}, 'other', 'Features'],
  ['🐛 Mend it', {}, 'other', 'Bugs and regressions'],
  ['✨ A bell', {}, 'feature', 'Features'],
  ['⚠️ Drop the horn', {}, 'breaking', 'Breaking changes'],
  ['chore(app): update app to v2.1', { paths: ['charts/app/Chart.yaml'] }, 'dependency', 'Dependencies'],
  ['chore(app): update app to v2.1', { paths: ['test/app/Chart.yaml'] }, 'chore', 'Maintenance'],
  ['chore: tidy', { paths: ['charts/app/values.yaml'] }, 'chore', 'Maintenance'],
  ['TAS: fix a panic', {}, 'other', 'Bugs and regressions'],
  ['Fix a typo', { note: 'The flag is `--colour`.' }, 'other', 'Other changes'],
  ['Add a bell', { paths: ['docs/bell.txt', 'a/bell_test.go'] }, 'chore', 'Maintenance'],
  ['Paint it', { paths: ['docs/bell.txt', 'a/bell.go'] }, 'other', 'Other changes'],
  ['fix: mend a test', { paths: ['test/a.ts'] }, 'fix', 'Maintenance'],
  ['fix(ci): mend the job', {}, 'fix', 'Maintenance'],
  ['Bump rope from 1.0 to 1.1', {}, 'dependency', 'Dependencies'],
  ['feat(deps): update rope docker tag to v3', {}, 'feature', 'Dependencies'],
  ['build(deps-dev): bump rope from 1.0 to 1.1', {}, 'chore', 'Maintenance'],
  ['Bump version to 1.2.0', {}, 'chore', 'Maintenance'],
  ['Update timeout to 30s', {}, 'other', 'Other changes'],
  ['Bump timeout to 30s', {}, 'other', 'Other changes'],
  ['Merge stable into main.', {}, 'chore', undefined],
  ['Merge labels into one', {}, 'other', 'Other changes'],
])('%s with %j is %s, under %s', (title, details, category, heading) => {
  const [subject, beside] = [change(title, details), change('Something', { kinds: ['design'], note: 'More.' })]
  const section = sectionsOf([subject, beside]).find(({ entries }) => entries.includes(subject))
  expect([subject.category, section?.heading]).toEqual([category, heading])
})

test.each([
  ['[release-1.13] fix(cli): :bug: mend it.', {}, '- **cli:** Mend it (#1)'],
  ['[TAS] Mend it (#7)', {}, '- **TAS:** Mend it (#1)'],
  ['fix: ipFamily is read', {}, '- ipFamily is read (#1)'],
  ['fix(@all): greet @all', { author: { login: 'ana' } }, '- **`@all`:** Greet `@all` (#1 by @ana)'],
  ['Mend', { author: { name: '@all <b>' } }, '- Mend (#1 by `@all` \\<b>)'],
  ['Mend', { author: { login: 'k8s-ci-robot' } }, '- Mend (#1)'],
  ['Mend', { author: { login: 'pick-robot' }, coAuthor: { name: 'Ana' } }, '- Mend (#1 by Ana)'],
  ['Mend', { author: { login: 'Deckhand' } }, '- Mend (#1)'],
  ['Mend', { author: { login: 'talbot' } }, '- Mend (#1 by @talbot)'],
])('%s with %j reads %s', (title, details, entry) => {
  expect(entryFor(change(title, details))).toBe(entry)
})

test('the updates of a dependency share a line', () => {
  const titles = [
    'Bump rope from 1.0.0 to 1.1.0 in /deck',
    'chore(deps): update github actions',
    'chore(deps): update dependency rope to v2.0.0',
    'chore(deps): update github actions',
    'Bump the k8s group across 2 directories with 3 updates',
  ]
  expect(foldedEntries(titles.map((title, at) => change(title, { pull: at + 1 })))).toEqual([
    '- Update `rope` from 1.0.0 to v2.0.0 (#1, #3)',
    '- Update the k8s group (#5)',
    '- Update github actions (#2, #4)',
  ])
})

test('no title mentions anyone, or takes more than a line', () => {
  const words = fc.constantFrom(
    'fix',
    '(',
    ')',
    ': ',
    '!',
    '[',
    '] ',
    '@all',
    '`',
    ' ',
    'Bump ',
    ' to ',
    '1.0',
    'deps',
    '\n',
  )
  fc.assert(
    fc.property(fc.array(words, { maxLength: 12 }), (parts) => {
      const [entry = ''] = foldedEntries([change(parts.join(''))])
      expect(entry.replace(/(?<![`\\])(`+)(?!`).+?(?<!`)\1(?!`)/g, '')).not.toMatch(/@|\n/)
    }),
    { seed: 1, numRuns: 500 },
  )
})
