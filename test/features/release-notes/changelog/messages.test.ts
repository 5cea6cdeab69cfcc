import { expect, test } from 'vitest'
import { LabelNames } from '../../../../src/core/label-names.js'
import { changesInMessage } from '../../../../src/features/release-notes/changelog/messages.js'

const SHA = 'a'.repeat(40)
const names = new LabelNames({ 'kind/feature': ['enhancement'] })
const read = (message: string) => changesInMessage({ sha: 'c', parents: [], message }, names)

test.each([
  ['Merge pull request #7 from a/b\n\nAdd a winch\n\nFixes #3', [[7, 'Add a winch']]],
  ['Merge pull request #7 from a/b\r\n\r\nAdd a winch\r\n', [[7, 'Add a winch']]],
  [
    'Merge pull request #7 from a/b\n\nAutomatic merge from submit-queue (batch tested with PRs 7, 9).\n\nAdd a winch',
    [[7, 'Add a winch']],
  ],
  ['Merge pull request #7 from a/b', [[7, 'Merge pull request #7 from a/b']]],
  ['Add a winch (#7)\n\n* Oil it (#5)', [[7, 'Add a winch']]],
  ['Revert "Add a winch (#7)" (#8)', [[8, 'Revert "Add a winch (#7)"']]],
  ['Revert "Add a winch (#7)"', [[null, 'Revert "Add a winch (#7)"']]],
  ['Fix #7', [[null, 'Fix #7']]],
  [
    'Merge #7 #9\n\n7: Add a winch r=ana a=sam\n\nWhy\n\n9: Oil it r=ana a=sue',
    [
      [7, 'Add a winch'],
      [9, 'Oil it'],
    ],
  ],
])('the pull requests and titles in %j', (message, expected) => {
  expect(read(message).map(({ pull, title }) => [pull, title])).toEqual(expected)
})

test('each pull request of a batch has its own note', () => {
  const message =
    'Merge #7 #9\n\n7: A r=a a=b\n\n```release-note\nNONE\n```\n\n9: B r=a a=b\n\n```release-note\nOils.\n```'
  expect(read(message).map(({ note }) => note)).toMatchObject([{ kind: 'none' }, { text: 'Oils.' }])
})

test.each([
  ['/kind bug\r\n/KIND Cleanup flake', ['bug', 'cleanup', 'flake']],
  ['/kind enhancement', ['feature']],
  ['/kind bug cleanup\n/remove-kind bug', ['cleanup']],
  ['<!--\n/kind bug\n-->\n> /kind feature', []],
])('the kinds in %j', (body, kinds) => {
  expect(read(`Title (#1)\n\n${body}`)[0].kinds).toEqual(kinds)
})

test.each([
  ['[release-1] Oil it (#9)\n\nCherry pick of #7 on release-1.', [7]],
  ['Automated cherry pick of #7: Oil it#8: Wipe it (#9)', [7, 8]],
  ['Automated cherry pick of #7 and #8: Oil it (#9)', [7, 8]],
  [
    'Merge pull request #9 from a/automated-cherry-pick-of-#7-#8-upstream-release-1\n\nAutomated cherry pick of #7',
    [7, 8],
  ],
  ['[release-1] Oil it (#9)\n\nThis is an automated cherry-pick of #7\n\n/assign ana', [7]],
  [`Oil it\n\n(cherry picked from commit ${SHA})`, [SHA]],
  ['Revert "Automated cherry pick of #7: Oil it" (#9)', []],
  ['Oil it (#9)\n\nThis needs a cherry pick of #7 first.', []],
])('what %j is a cherry-pick of', (message, origins) => {
  expect(read(message)[0].origins).toEqual(origins)
})
