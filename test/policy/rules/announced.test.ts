import fc from 'fast-check'
import { expect, test } from 'vitest'
import { announcementsIn } from '../../../src/policy/announcements.js'
import { checkCompatibility } from '../../../src/policy/index.js'
import { changeOf } from '../../support/change.js'

const said = (title: string, body = '', commit?: string) =>
  announcementsIn([{ title, body, commit }]).map(({ text }) => text)

test.each([
  ['feat!: ring twice', ['ring twice']],
  ['[release-1.2] Fix(core)!:  ring twice (#12)', ['ring twice']],
  ['BREAKING CHANGE: ring twice', ['ring twice']],
  ['feat: ring twice!', []],
  ['Revert "feat!: ring twice"', []],
  ['docs: explain feat!: and BREAKING CHANGE: footers', []],
])('the title %s', (title, expected) => {
  expect(said(title)).toEqual(expected)
})

test.each([
  ['Why.\n\nBREAKING CHANGE: it rings\ntwice.\nSigned-off-by: A', 'it rings twice.'],
  ['BREAKING-CHANGE: No longer rings\nCloses #1', 'No longer rings'],
  ['**BREAKING CHANGE:** None of the bells ring', 'None of the bells ring'],
  ['**BREAKING CHANGE**: twice', 'twice'],
  ['## BREAKING CHANGES:\n<!-- say what -->\n\n- no bell\n- no horn\n\n## Tests', 'no bell; no horn'],
  ['- [x] BREAKING CHANGE: twice\n- [ ] Docs', 'twice'],
  ['<details>\n<summary>More</summary>\n\nBREAKING CHANGE: twice\n\n</details>', 'twice'],
])('announces: %j', (body, text) => {
  expect(said('Ring', body)).toEqual([text])
  expect(said('Ring', `\uFEFF${body.replaceAll('\n', ' \r\n')}`)).toEqual([text])
})

test.each([
  ...[
    '',
    'None',
    'none.',
    '_N/A_',
    'No',
    'No breaking changes',
    'None, it is internal',
    '-',
    '<description>',
    '...',
  ].map((text) => `BREAKING CHANGE: ${text}`),
  'BREAKING CHANGE: none\nIt is only a refactoring',
  'BREAKING CHANGE:\n\n## Tests\nAll pass',
  'BREAKING CHANGE:\n\nFixes #12',
  'BREAKING CHANGE: <!-- what breaks -->\n\n**Checklist**',
  '### BREAKING CHANGE:\n\nDescribe any breaking changes here',
  '### BREAKING CHANGE:\n- [ ] Yes\n- [x] No',
  '- [ ] BREAKING CHANGE: a fix that changes behaviour',
  '<!--\n\nBREAKING CHANGE: twice\n\n-->',
  '```\nBREAKING CHANGE: twice\n```',
  'As in:\n\n    BREAKING CHANGE: twice',
  '> They said\nBREAKING CHANGE: twice',
  'This is no BREAKING CHANGE: it only rings',
  '`BREAKING CHANGE: x` is now parsed',
  'Bumps x.\n<details>\n<summary>Release notes</summary>\n\nBREAKING CHANGE: twice\n</details>',
  '### Release Notes\n\n<details>\n<summary>x</summary>\n\n- BREAKING CHANGE: twice\n\n</details>',
])('announces nothing: %j', (body) => {
  expect(said('Ring', body)).toEqual([])
})

test("GitHub's merges and squashes are read as what they hold", () => {
  expect(said('Merge pull request #1 from a/b', '\nfeat!: ring twice', 'a')).toEqual(['ring twice'])
  expect(said('Ring (#1)', '\n* fix: tidy\n\n* feat!: ring twice\n\nWhy.', 'a')).toEqual(['ring twice'])
})

test('any text gives at most twenty announcements of one line', () => {
  const piece = fc.constantFrom('BREAKING CHANGE:', '\n', '\r', ' ', '- ', '> ', '`', '<!--', '-->', 'a', '#', '*')
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 60 }), (pieces) => {
      const texts = said('Ring', pieces.join(''))
      expect(texts.length <= 20 && texts.every((text) => /^\S.*$/.test(text))).toBe(true)
    }),
  )
})

test('the same words make one bounded finding, on a changed file that the scope names', async () => {
  const words = `@all \`ring\` ${'twice '.repeat(200)}`
  const messages = [
    { title: 'feat(core)!: ring twice', body: `BREAKING CHANGE: ${words}.` },
    { title: 'feat(core)!: Ring twice', commit: 'a' },
    { title: 'fix: ring', body: `BREAKING CHANGE: ${words.replace('twice ', 'twice\n')}`, commit: 'b' },
  ]
  const { findings } = await checkCompatibility({
    ...changeOf({}, { 'README.md': '', 'a.c': '', 'core/b.c': '' }),
    messages,
  })
  expect(findings).toMatchObject([{ rule: 'announced', severity: 'breaking', path: 'core/b.c' }])
  expect(findings[0]?.message).toMatch(/^The author announces a breaking change: `` @all `ring` .{380,400}… ``$/)
  const inTests = await checkCompatibility({ ...changeOf({}, { 'test/a.c': '' }), messages })
  expect(inTests.findings).toMatchObject([{ id: findings[0]?.id, path: 'test/a.c' }])
})
