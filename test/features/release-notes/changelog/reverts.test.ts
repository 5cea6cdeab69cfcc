import fc from 'fast-check'
import { expect, test } from 'vitest'
import { LabelNames } from '../../../../src/core/label-names.js'
import { withoutDuplicates } from '../../../../src/features/release-notes/changelog/duplicates.js'
import { landedInClone } from '../../../../src/features/release-notes/changelog/from-clone.js'
import { noteBlock } from '../../../../src/features/release-notes/note.js'

const sha = (at: number) => String(at).padStart(2, '0').padEnd(40, 'a')
const undo = (at: number) => `This reverts commit ${sha(at)}.`
const say = (...paragraphs: string[]) => paragraphs.join('\n\n')

/** An array is a merge: the commits that it brings, then its own message. Commits are numbered from 1. */
async function listed(history: (string | string[])[], released = 0) {
  const all = []
  let tip = sha(0)
  for (const messages of history.map((each) => [each].flat())) {
    const base = tip
    for (const [at, message] of messages.entries()) {
      const parents = at > 0 && at === messages.length - 1 ? [base, tip] : [tip]
      tip = sha(all.length + 1)
      all.push({ sha: tip, parents, message })
    }
  }
  const clone: any = {
    commitsIn: async () => all.slice(released),
    isShallow: async () => false,
    subjects: async () => [...all],
    commits: async (shas) => all.filter((commit) => shas.includes(commit.sha)),
  }
  const changes = withoutDuplicates(await landedInClone(clone, { from: sha(released), to: tip }, new LabelNames({})))
  return [
    ...changes.flatMap(({ note }) => (note.kind === 'note' ? note.text : [])),
    ...changes.flatMap(({ note, title }) => (note.kind === 'missing' ? title : [])),
  ]
}

const TURBO = say('Add turbo (#1)', noteBlock('Turbo.'))
const REVERT = say('Revert "Add turbo" (#2)', 'Reverts acme/ship#1')
const MERGED = ['Part one', 'Part two', say('Merge pull request #1 from a/b', 'Add turbo', noteBlock('Turbo.'))]

test.each(
  [
    REVERT,
    say('Revert "Add turbo (#1)"', undo(1)),
    say('Revert "Add turbo (#1)"', undo(99)),
    say('Revert "Add turbo"', `This reverts commit ${sha(1).slice(0, 7)} (Add turbo, 2031-03-03).`),
    say('Revert turbo (#2)', 'This PR reverts #1 because it leaks.', noteBlock('Removes turbo.')),
    say('revert: turbo (#2)', 'Reverts https://github.com/acme/ship/pull/1'),
    '[release-1] Revert #1 (#2)',
    'Revert "Add turbo" (#2)',
    ['Undo it', say('Merge pull request #2 from acme/revert-1-turbo', 'Revert "Turbo"')],
    [say('Revert "Add turbo"', undo(1)), say('Merge pull request #2 from a/b', 'Back out turbo')],
  ].map((each) => [each]),
)('%j cancels the change', async (revert) => {
  expect(await listed([TURBO, revert])).toEqual([])
})

test.each([
  say('Tune it (#2)', 'Partially reverts #1'),
  say('Tune it (#2)', 'Reverts #1 on Windows'),
  say('Tune it (#2)', "Reverts #1's default"),
  say('Tune it (#2)', 'If it fails:\nRevert #1'),
  say('Tune it (#2)', '<!--\nReverts #1\n-->', '> Reverts #1', '```\nReverts #1\n```'),
  say('Tune it (#2)', 'Reverts acme/other#1'),
  say('Tune it (#2)', undo(1), undo(99)),
  say('Revert "Bump it" (#2)', 'Reverts acme/other#1'),
  say('Revert "Add turbo" (#2)', undo(99)),
  say('Revert part of turbo (#2)', undo(1)),
])('%j does not', async (other) => {
  expect(await listed([TURBO, other])).toEqual(['Turbo.', expect.any(String)])
})

test.each([
  ['is reverted', [TURBO, REVERT, say('Reapply "Add turbo"', undo(2))], ['Turbo.']],
  ['is reverted by title', [TURBO, 'Revert "Add turbo"', 'Reapply "Add turbo"'], ['Turbo.']],
  ['is reverted with the same note', [TURBO, REVERT, say('Revert #2 (#3)', noteBlock('Turbo.'))], ['Turbo.']],
  ['is reverted with more to say', [TURBO, REVERT, say('Revert #2 (#3)', noteBlock('Safe.'))], ['Turbo.', 'Safe.']],
  ['is followed by a new landing', [TURBO, REVERT, say('Add turbo (#3)', noteBlock('Opt-in.'))], ['Opt-in.']],
  ['is followed by a landing with no note', [TURBO, REVERT, 'Reland "Add turbo" (#3)'], ['Turbo.']],
  ['is followed by a cherry-pick', [TURBO, REVERT, say('Again', `(cherry picked from commit ${sha(1)})`)], ['Turbo.']],
  ['comes with other work', [TURBO, say('Add boost (#2)', 'Reverts #1', noteBlock('Boost.'))], ['Boost.']],
  ['names two', [TURBO, 'Oil (#2)', 'Paint (#3)', 'Revert #1 and #2 (#4)'], ['Paint']],
  ['names a merge', [MERGED, say('Revert "Merge"', `This reverts commit ${sha(3)}, reversing\nchanges`)], []],
  ['names one commit of two', [MERGED, say('Revert "Part two"', undo(2))], ['Turbo.', 'Revert "Part two"']],
  ['names each commit', [MERGED, say('Revert "Part two"', undo(2)), say('Revert "Part one"', undo(1))], []],
  ['stays in its branch', [['A', 'B', say('Revert "B"', undo(2)), TURBO]], ['Turbo.']],
  ['names a branch', [[TURBO, 'Merge stable (#5)'], 'Revert #5 (#6)'], []],
  ['came through a branch', [TURBO, [REVERT, 'Oil (#3)', 'Merge stable (#5)']], ['Oil', 'Merge stable']],
  ['names one of a batch', ['Merge #1 #2\n\n1: Oil r=a a=b\n\n2: Paint r=a a=b', 'Revert #1 (#3)'], ['Paint']],
])('a revert that %s', async (_, history, expected) => {
  expect(await listed(history)).toEqual(expected)
})

test('a revert that reaches into the last release is a change', async () => {
  expect(await listed([TURBO, 'Oil (#2)', 'Revert #1 and #2 (#3)'], 1)).toEqual(['Revert #1 and #2'])
})

test('a backport of a revert cancels the backport of the change', async () => {
  const picks = ['Automated cherry pick of #1: Add (#3)', 'Automated cherry pick of #2: Rev (#4)']
  expect(await listed([TURBO, REVERT, ...picks], 2)).toEqual([])
})

test('however often changes are reverted, and wherever the release falls, the net change is listed', async () => {
  const flips = fc.array(fc.integer({ min: 0, max: 2 }), { maxLength: 12 })
  await fc.assert(
    fc.asyncProperty(flips, fc.nat(12), fc.boolean(), async (features, cut, byCommit) => {
      const history = features.map((feature, at) => {
        const last = features.slice(0, at).lastIndexOf(feature) + 1
        if (last === 0) return `Add ${feature} (#${at + 1})`
        return say(`Revert ${feature} (#${at + 1})`, byCommit ? undo(last) : `Reverts #${last}`)
      })
      const changed = [0, 1, 2].filter((feature) => features.slice(cut).filter((each) => each === feature).length % 2)
      expect((await listed(history, cut)).map((title) => Number(title.at(-1))).sort((a, b) => a - b)).toEqual(changed)
    }),
    { seed: 1, numRuns: 300 },
  )
})
