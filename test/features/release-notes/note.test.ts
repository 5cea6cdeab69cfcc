import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { noteBlock, noteIn } from '../../../src/features/release-notes/note.js'

const F = '```'
const fenced = (text, tag = 'release-note') => `${F}${tag}\n${text}\n${F}`
const TRAILERS = '\n\nSigned-off-by: A <a@example.com>\nKubernetes-commit: 3933ddbc'
const ADVICE = '<!--\nWithout a note, write "NONE".\n\nSay "action required" if users must act.\n-->'
const template = (text) =>
  `#### What it does\n\nThings.\n\n#### Does this PR introduce a user-facing change?\n${ADVICE}\n${text}\n\n#### More docs\n\n${ADVICE}\n${fenced('', 'docs')}`

const SUMMARY =
  '<!-- This is an auto-generated comment: release notes by a.bot -->\n## Release Notes\n\n* Many things\n<!-- end of auto-generated comment: release notes by a.bot -->'
const CHANGELOG =
  '### Release Notes\n\n<details>\n<summary>a/dependency</summary>\n\n#### Release notes\n\nAction required: theirs.\n\n</details>'

const NOTES = [
  template(fenced(`NONE\n${fenced('Adds a flag.')}`)),
  template(fenced(`${fenced('Adds a flag.')}\nNONE`)),
  `${CHANGELOG}\n\n${fenced('Adds a flag.')}`,
  `### Release Notes\n\n<details>\n\n${fenced('Adds a flag.')}\n\n</details>`,
  fenced('Adds a flag.'),
  fenced('\n  Adds a flag.  \n', 'Release-Notes'),
  fenced('Adds a flag.', ' release-note '),
  fenced('Adds a flag.', 'release-note:enhancement'),
  fenced('<!-- Your words: -->\nAdds a flag.'),
  '~~~release-note\nAdds a flag.\n~~~',
  `${F}release-note\nAdds a flag.`,
  `${F}release-note\nAdds a flag.${F}`,
  `${F}release-note Adds a flag.${F}`,
  `${F}release-note Adds a flag.\n${F}`,
  `**Release note**: ${fenced('Adds a flag.')}`,
  `<details>\n${fenced('Adds a flag.')}\n</details>`,
  `- Note:\n  ${F}release-note\n  Adds a flag.\n  ${F}`,
  `${fenced('NONE')}\n${fenced('Adds a flag.')}`,
  `${fenced('Adds a flag.')}\n${fenced('Adds a flag.')}`,
  `<!--\n${fenced('An example.')}\n-->\n${fenced('Adds a flag.')}`,
  template(fenced('Adds a flag.')),
  template(fenced(fenced('Adds a flag.'))),
  `${'- '.repeat(20)}Deep.\n\n${fenced('Adds a flag.')}`,
  '## 📝 Release notes\nAdds a flag.',
  template(fenced('Adds a flag.', '')),
  template(`${F}release-note\nAdds a flag.`),
  template(`${F}release-note\nAdds a flag.${F}`),
  `**Release note**:\n${ADVICE}\n${fenced('Adds a flag.', '')}`,
  `**Release note**:\n${F}Adds a flag.${F}`,
  `**Release note**:\n${F}Adds a flag.\n${F}`,
  `## Release notes\n${fenced('Adds a flag.', 'text')}`,
  '**Release note**: Adds a flag.',
  '**Release note:**\n\nAdds a flag.\n\n**Special notes**:\nNone.',
  'Release note: Adds a flag.\n/cc @someone',
  'Release Notes\n---\nAdds a flag.\n\nFixes #12',
  `### Release Note\n\n${ADVICE}\n\nAdds a flag.\n\n### Checklist\n- [ ] Tests`,
]
const NONES = [
  ...['NONE', 'None', 'none.', '"NONE"', '`NONE`', '- none', 'NO', 'N/A', 'NONE (tests only)', 'None - a refactor'].map(
    (text) => fenced(text),
  ),
  ...['NONE, docs only', 'None. It is a refactor.', 'N/A - docs only', 'n/a (tests)'].map((text) => fenced(text)),
  `Release note: NONE\n\n${SUMMARY}`,
  fenced('No release note needed.'),
  fenced('NONE <!-- or a note -->'),
  fenced('', 'release-note-none'),
  `${F}release-note NONE${F}`,
  `**Release note**:\n${F} NONE\n${F}`,
  '**Release note**:\nNONE',
  '**Release note**:\n`None`',
  '**Release note**:\n\nNONE\n\nA later change will have one.',
  `**Release note**: NONE\n${fenced('')}`,
  template('No'),
]
const MISSING = [
  '',
  'NONE',
  SUMMARY,
  CHANGELOG,
  'Release notes for 1.2 are updated.',
  'release-notes: describe the new floor',
  'Bumps x.\n\nRelease notes: https://example.com/releases',
  `Teach the bot the ${F}release-note format.`,
  'Bumps x.\n- [Release notes](https://example.com)',
  '### Release Notes\n\n<details>\n<summary>a/dependency</summary>\n\nIts own notes.\n</details>',
  ...['', '...', 'TODO', '<your release note here>', ADVICE].map((text) => fenced(text)),
  template(fenced('')),
  template('Yes'),
  `**Release note**:\n${ADVICE}\n${F}release-note\n${F}`,
  `### Release Note\nFor the changelog:\n${ADVICE}\n\n${fenced('...')}`,
  '## Release note\nWrite your release note, or NONE.',
  '**Release note**:',
  `**Release note**:\n${fenced('a: 1', 'yaml')}`,
  `<!--\n${fenced('Hidden.')}\n-->`,
  `> ${F}release-note\n> Quoted.\n> ${F}`,
  `\`${F}markdown\n${fenced('An example.')}\n\`${F}`,
  fenced('release-note\nis a label', ''),
]

describe.each([
  ['as typed', (body) => body],
  ['with CRLF and a BOM', (body) => `\uFEFF${body.replaceAll('\n', '\r\n')}`],
  ['with trailing spaces', (body) => body.replaceAll('\n', ' \t\n')],
  ['in a commit message', (body) => `Merge pull request #1 from a/b\n\nA title\n\n${body}${TRAILERS}`],
])('a body %s', (_, saved) => {
  test.each(NOTES)('has a note: %j', (body) => {
    expect(noteIn(saved(body))).toEqual({ kind: 'note', text: 'Adds a flag.', actionRequired: false })
  })
  test.each(NONES)('says NONE: %j', (body) => expect(noteIn(saved(body))).toEqual({ kind: 'none' }))
  test.each(MISSING)('has no note: %j', (body) => expect(noteIn(saved(body))).toEqual({ kind: 'missing' }))

  test.each([
    'Adds a retry flag.\nIt is off by default.',
    'Two things:\n\n- one\n- two',
    'None of the flags is needed now.',
    'none: the driver starts faster.',
    'None, True and False are accepted.',
    'Kube-proxy: starts faster.',
    '修复了崩溃',
  ])('keeps all of %j', (text) => {
    expect(noteIn(saved(fenced(text))).text).toBe(text)
    expect(noteIn(saved(`## Release note\n${text}`)).text).toBe(text)
  })
})

test.each([
  ['ACTION REQUIRED: rename the flag.', true],
  ['[action-required] Rename the flag.', true],
  ['Renames it.\n\n**Action required**: use the new name.', true],
  ['No action required for most. Action required on Windows.', true],
  ['Adds a flag. No action required.', false],
  ['No action required', false],
  ['Adds a flag, **no** further user action required.', false],
  ['Adds a flag.\nAction required: none', false],
  ['Drops the transaction required before.', false],
])('%j requires action: %s', (text, actionRequired) => {
  expect(noteIn(fenced(text))).toEqual({ kind: 'note', text, actionRequired })
  expect(noteIn(`## Release note\n${text}`)).toEqual({ kind: 'note', text, actionRequired })
})

test('several blocks make one note', () => {
  const body = `${fenced('One.')}\n${fenced('Two.', 'release-note-action-required')}`
  expect(noteIn(body)).toEqual({ kind: 'note', text: 'One.\nTwo.', actionRequired: true })
})

const PIECES = [
  F,
  `${F}\``,
  '~~~',
  'release-note',
  '**Release note**:',
  '\n',
  '\n',
  '\n\n',
  ' ',
  '    ',
  '> ',
  '- ',
  '# ',
  'NONE',
  'word',
  '/close',
  '<p>',
  TRAILERS,
]
const textOf = (pieces) => fc.array(fc.constantFrom(...pieces), { maxLength: 25 }).map((parts) => parts.join(''))

test('no text breaks out of its block', () => {
  fc.assert(
    fc.property(textOf(PIECES), (middle) => {
      const text = `Adds ${middle}`.trim()
      expect(noteIn(`${template(noteBlock(text))}${TRAILERS}`).text).toBe(text.replace(/ +$/gm, ''))
    }),
    { numRuns: 500 },
  )
})

test('line ends never matter, and a note is never blank', () => {
  fc.assert(
    fc.property(textOf([...PIECES, '<!--', '-->']), (body) => {
      const note = noteIn(body)
      expect(noteIn(body.replaceAll('\n', '\r\n'))).toEqual(note)
      expect(note.text ?? note.kind).toMatch(/\w/)
    }),
    { numRuns: 500 },
  )
})
