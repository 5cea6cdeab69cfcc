import { expect, test } from 'vitest'
import { withoutDuplicates } from '../../../../src/features/release-notes/changelog/duplicates.js'
import { noteBlock, noteIn } from '../../../../src/features/release-notes/note.js'

const change = (pull: number, text = '', ...origins: (number | string)[]) => ({
  pull,
  commit: `c${pull}`,
  title: `Title ${pull}`,
  note: noteIn(noteBlock(text)),
  kinds: [],
  origins,
  reverts: [],
})

test.each([
  ['with its original', [change(2, 'A', 1), change(1, 'A')], [], ['1 A']],
  ['reworded', [change(1, 'A'), change(2, 'B', 1)], [], ['1 A']],
  ['whose original has no note', [change(1), change(2, 'B', 1)], [], ['1 B']],
  ['with no note', [change(2, '', 1)], [change(1, 'A')], ['2 A']],
  ['with its own note', [change(2, 'B', 1)], [change(1, 'A')], ['2 B']],
  ['that says NONE', [change(2, 'NONE', 1)], [change(1, 'A')], ['2 none']],
  ['of a NONE', [change(2, '', 1)], [change(1, 'NONE')], ['2 none']],
  ['of a NONE and an unknown', [change(3, '', 1, 2)], [change(1, 'NONE')], ['3 missing']],
  ['with a note, of a NONE', [change(1, 'NONE'), change(2, 'B', 1), change(3, 'B', 1)], [], ['1 none', '2 B']],
  ['with a note, of a commit of a NONE', [change(1, 'NONE'), change(2, 'B', 'c1')], [], ['1 none', '2 B']],
  ['made twice', [change(2, 'A', 1), change(3, 'A', 1)], [], ['2 A']],
  ['of a cherry-pick', [change(1, 'A'), change(2, '', 1), change(3, '', 2)], [], ['1 A']],
  ['of two', [change(3, '', 1, 2)], [change(1, 'A'), change(2, 'B')], ['3 A\nB']],
  ['of two, one in the range', [change(1, 'A'), change(3, '', 1, 2)], [change(2, 'B')], ['1 A', '3 B']],
  ['of a commit', [change(1, 'A'), change(2, '', 'c1')], [], ['1 A']],
  ['of a commit, with more to say', [change(1, 'A'), change(2, 'B', 'c1')], [], ['1 A', '2 B']],
  ['of each other', [change(1, 'A', 2), change(2, 'A', 1)], [], ['1 A']],
])('a cherry-pick %s', (_, changes, outside, expected) => {
  const originals = new Map(
    [...changes, ...outside].flatMap((each) => [each.pull, each.commit].map((id) => [id, each] as const)),
  )
  const kept = withoutDuplicates({ isEmpty: false, changes, originals })
  expect(kept.map(({ pull, note }) => `${pull} ${note.kind === 'note' ? note.text : note.kind}`)).toEqual(expected)
})
