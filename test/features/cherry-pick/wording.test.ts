import { execFileSync, spawnSync } from 'node:child_process'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { LabelNames } from '../../../src/core/label-names.js'
import { backportOf } from '../../../src/features/cherry-pick/backport.js'
import { shellWord } from '../../../src/features/cherry-pick/messages.js'
import { isBranchName } from '../../../src/features/cherry-pick/requests.js'
import { noteIn } from '../../../src/features/release-notes/note.js'
import { callsIn } from '../../../src/framework/commands/parse.js'

function backport(pull, target = 'release-1') {
  const original = { number: 7, title: 'Mend', body: '', labels: [], baseRef: 'release-2', ...pull }
  return backportOf(original, target, { attempts: [], revisions: '' }, 'plimsoll[bot]', new LabelNames())
}

test.each([
  ['[release-2] Mend', '[release-1] Mend'],
  ['Fixes #12, closes: acme/deck#3', '[release-1] Fixes (#12), closes (acme/deck#3)'],
  ['Resolve https://github.com/a/b/issues/4', '[release-1] Resolve (https://github.com/a/b/issues/4)'],
  ['Ask @ada about node@20', '[release-1] Ask @\u200bada about node@20'],
  ['x'.repeat(256), `[release-1] ${'x'.repeat(243)}…`],
])('the title %s', (title, expected) => {
  expect(backport({ title }).title).toBe(expected)
})

test('only the note crosses over, and no line of it is a command to any bot', () => {
  const { body } = backport({ body: 'Fixes #3 @ada\n/close\n````release-note\nNew.\n```\n/approve\n````' }, '@all')
  expect(body.split('\n').slice(1)).toEqual([
    'Cherry pick of #7 on `@all`.',
    '',
    '````release-note',
    'New.',
    '```',
    ' /approve',
    '````',
  ])
  expect(callsIn({ body })).toEqual([])
})

test.each([
  [{ body: '```release-note\nnone\n```' }, 'none'],
  [{ labels: ['release-note-none'] }, 'none'],
  [{}, 'missing'],
])('%j leaves the note %s', (pull, kind) => {
  expect(noteIn(backport(pull).body).kind).toBe(kind)
})

test.each([
  ['```release-note-action-required\nRename it.\n```', 'Action required: Rename it.'],
  ['```release-note\nRename it (action required).\n```', 'Rename it (action required).'],
])('%j still requires action', (body, text) => {
  expect(noteIn(backport({ body }).body)).toEqual({ kind: 'note', text, actionRequired: true })
})

const name = fc.string({
  unit: fc.constantFrom('a', 'b', 'é', '.', '/', '-', '@', '{', '.lock', '~', "'", '$', '`', ';', '\\'),
  maxLength: 5,
})

test('a branch name is valid when git says so', () => {
  fc.assert(
    fc.property(name, (text) => {
      const isValid = spawnSync('git', ['check-ref-format', `refs/heads/${text}`]).status === 0
      expect(isBranchName(text)).toBe(isValid && text !== '@' && !text.startsWith('-'))
    }),
  )
})

test('a shell reads a quoted word back unchanged', () => {
  const words = fc.sample(name, 200)
  const echoed = execFileSync('sh', ['-c', `printf '%s\\n' ${words.map(shellWord).join(' ')}`], { encoding: 'utf8' })
  expect(echoed).toBe(`${words.join('\n')}\n`)
})
