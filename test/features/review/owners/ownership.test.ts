import { describe, expect, test } from 'vitest'
import { IS_LINK } from '../../../../src/core/source.js'
import { loadOwnership } from '../../../../src/features/review/owners/ownership.js'
import { ownersOf, readerOf } from '../../../support/owners.js'

const SEALED = 'options: { no_parent_owners: true }\n'
const BROKEN = 'approvers: [eve\n'
const LINK = { unreadable: IS_LINK }

describe('the approvers of a/b/c.go, under a root that names root', () => {
  const filters = (text) => ({ 'a/OWNERS': `filters: { ${text} }` })
  const aliased = (OWNERS_ALIASES, list = 'team') => ({ OWNERS_ALIASES, 'a/OWNERS': `approvers: [${list}]` })
  test.each([
    ['inherited, nearest first', { 'a/OWNERS': 'approvers: [al]', 'a/b/OWNERS': 'approvers: [bo, al]' }, 'bo al root'],
    ['no_parent_owners', { 'a/OWNERS': `${SEALED}approvers: [al]`, 'a/b/OWNERS': 'approvers: [bo]' }, 'bo al'],
    ['no_parent_owners with nobody', { 'a/OWNERS': `${SEALED}reviewers: [al]` }, 'root'],
    ['no_parent_owners with somebody below', { 'a/OWNERS': SEALED, 'a/b/OWNERS': 'approvers: [bo]' }, 'bo'],
    ['YAML 1.1 truth', { 'a/OWNERS': 'options: { no_parent_owners: yes }\napprovers: [al]' }, 'al'],
    ['YAML 1.1 falsehood', { 'a/OWNERS': 'options: { no_parent_owners: off }\napprovers: [al]' }, 'al root'],
    ['keys in any case', { 'a/OWNERS': 'Options: { NO_PARENT_OWNERS: True }\nApprovers: [al]' }, 'al'],
    ['the last of a repeated key', { 'a/OWNERS': 'approvers: [al]\napprovers: [bo]' }, 'bo root'],
    ['the first document', { 'a/OWNERS': '---\napprovers: [al]\n---\napprovers: [bo]' }, 'al root'],
    ['case and @', { 'a/OWNERS': 'approvers: ["@Al", AL]' }, 'al root'],
    ['logins that look like values', { 'a/OWNERS': 'approvers: [007, 1e3, null, No]' }, '007 1e3 null no root'],
    ['what cannot be a login', { 'a/OWNERS': `${SEALED}approvers: [org/team, a@b.c, "", ~]` }, 'root'],
    ['emeritus', { 'a/OWNERS': 'approvers: [al]\nemeritus_approvers: [al, bo, root]' }, 'al root'],
    ['only comments', { 'a/OWNERS': '# nobody yet\n' }, 'root'],
    ['BOM and CRLF', { 'a/OWNERS': '\uFEFFapprovers:\r\n- al # lead\r\n-\r\n- bo \r\n' }, 'al bo root'],
    [
      'filters add up',
      filters('".*": { approvers: [al] }, \\.go$: { approvers: [bo] }, md$: { approvers: [cy] }'),
      'al bo root',
    ],
    ['filters see the relative path', filters('^b/: { approvers: [al] }, ^a/: { approvers: [bo] }'), 'al root'],
    ["filters have Go's syntax", filters('"(?i)[[:alpha:]]\\\\.GO\\\\z": { approvers: [al] }, x: '), 'al root'],
    ['filters mind case', filters('GO$: { approvers: [al] }'), 'root'],
    ['a filter that would backtrack', filters('"^(.*.*)*(.*)*x$": { approvers: [al] }'), 'root'],
    ['a list turns filters off', { 'a/OWNERS': 'labels: [x]\nfilters: { ".*": { approvers: [al] }, "(": 1 }' }, 'root'],
    ['an empty list does not', { 'a/OWNERS': 'labels: []\nfilters: { ".*": { approvers: [al] } }' }, 'al root'],
    ['an alias', aliased('Aliases: { TEAM: ["@Al", 12] }', '"@Team"'), 'al 12 root'],
    ['an alias as a set', aliased('aliases: { team: { al, bo } }'), 'al bo root'],
    ['an empty alias hides the user', aliased('aliases:\n  team:\n'), 'root'],
    ['an alias may list its namesake', aliased('aliases: { team: [team, al] }'), 'team al root'],
    ['aliases do not nest', aliased('aliases: { team: [inner, al], inner: [bo] }'), 'al root'],
    ["an object's property is no alias", aliased('aliases:', 'constructor, __proto__'), 'constructor __proto__ root'],
    ['broken', { 'a/OWNERS': BROKEN }, 'root'],
    ['a link', { 'a/OWNERS': LINK }, 'root'],
    ['one bad filter spoils the file', filters('".*": { approvers: [al] }, "*.go": {}'), 'root'],
    ['broken and sealed', { 'a/OWNERS': SEALED + BROKEN }, ''],
    ['broken by its seal', { 'a/OWNERS': 'options: { no_parent_owners: "true" }' }, ''],
    ['below a broken seal', { 'a/OWNERS': SEALED + BROKEN, 'a/b/OWNERS': 'approvers: [bo]' }, 'bo'],
    ['broken, with the seal in a comment', { 'a/OWNERS': `# ${SEALED}${BROKEN}` }, 'root'],
    ['broken, with the seal off', { 'a/OWNERS': `options: { no_parent_owners: false }\n${BROKEN}` }, 'root'],
    ['broken aliases', aliased('aliases:\n  "Team": [al\n  b:\n  - bo', 'team, bo'), 'bo root'],
    ['an alias without its colon', aliased('aliases:\n  a: []\n  team\n  - al', 'team, al'), 'al root'],
    ['an alias at the wrong depth', aliased('aliases:\nteam:\n- al'), 'root'],
    ['aliases without text', aliased(LINK, 'team, bo'), ''],
    ["aliases that hold a link's target", aliased('tools/ALIASES', 'team, bo'), ''],
    ['an alias with a stray mark', aliased('aliases:\n  a: []\n  >team: [al]'), 'root'],
    ['aliases in UTF-16', aliased(Buffer.from('aliases: { team: [al] }', 'utf16le').toString()), ''],
    [
      'a seal over a lost alias',
      { OWNERS_ALIASES: 'aliases: { team: [', 'a/OWNERS': `${SEALED}approvers: [team]` },
      '',
    ],
  ])('%s', async (_, files, expected) => {
    const owners = await ownersOf({ OWNERS: 'approvers: [root]', ...files }, 'a/b/c.go')
    expect(owners.approvers.join(' ')).toBe(expected)
    expect(owners.isWritersToApprove).toBe(false)
  })
})

test('each list climbs on its own, and the nearest file is the first with an approver', async () => {
  const files = {
    OWNERS: 'approvers: [root]\nreviewers: [far]\nrequired_reviewers: [must]\nlabels: [Area/All]',
    'a/OWNERS': 'approvers: [al, root]',
    'a/b/OWNERS': `${SEALED}reviewers: [near]`,
  }
  expect(await ownersOf(files, 'a/b/c')).toEqual({
    approvers: ['al', 'root'],
    reviewers: ['near', 'must'],
    byNearness: [['near'], ['al', 'root'], ['must']],
    labels: ['Area/All'],
    file: 'a/OWNERS',
    nearest: ['al', 'root'],
    isWritersToApprove: false,
  })
})

test.each([
  ['no files', {}, 'a/x', true],
  ['only reviewers', { OWNERS: 'reviewers: [al]' }, 'a/x', true],
  ['owners elsewhere', { 'b/OWNERS': BROKEN }, 'a/x', true],
  ['a filter that misses', { OWNERS: 'filters: { go$: { approvers: [al] } }' }, 'a/x', true],
  ['broken aliases that no approver uses', { OWNERS: 'reviewers: [al]', OWNERS_ALIASES: LINK }, 'a/x', true],
  ['under a broken file', { OWNERS: BROKEN }, 'a/x', false],
  ['under a link', { OWNERS: LINK }, 'a/x', false],
  ['a new file under a broken one', { OWNERS: BROKEN }, 'a/OWNERS', false],
  ['new aliases beside a broken file', { OWNERS: BROKEN }, 'OWNERS_ALIASES', false],
  ['the broken file', { OWNERS: BROKEN }, 'OWNERS', true],
  ['a broken file with a parent', { OWNERS: 'approvers: [al]', 'a/OWNERS': SEALED + BROKEN }, 'a/OWNERS', false],
  ['under a lost alias', { OWNERS: 'approvers: [team]', OWNERS_ALIASES: 'team: [' }, 'OWNERS', false],
  ['the broken aliases', { OWNERS: 'approvers: [team]', OWNERS_ALIASES: 'team: [' }, 'OWNERS_ALIASES', true],
  [
    'the same with an approver',
    { OWNERS: 'approvers: [team, al]', OWNERS_ALIASES: 'team: [' },
    'OWNERS_ALIASES',
    false,
  ],
])('whether writers approve: %s', async (_, files, path, expected) => {
  expect((await ownersOf(files, path)).isWritersToApprove).toBe(expected)
})

test('the parents of a broken, sealed file approve its repair and nothing beside it', async () => {
  const paths = ['a/x', 'a/OWNERS', 'a/y', 'a/b/OWNERS']
  const ownership = await loadOwnership(
    paths,
    readerOf({ OWNERS: 'approvers: [al]', 'a/OWNERS': SEALED + BROKEN }).read,
  )
  expect(paths.map((path) => ownership.of(path).approvers)).toEqual([[], ['al'], [], []])
  expect(ownership.problems).toMatchObject([{ path: 'a/OWNERS' }])
})

test('one read asks for each file that counts, once', async () => {
  const { read, calls } = readerOf({})
  await loadOwnership(['a/b/x', 'a/b/y', 'a/z', 'top', 'vendor/host/pkg/deep/x'], read)
  expect(calls).toEqual([
    [
      'OWNERS',
      'a/OWNERS',
      'a/b/OWNERS',
      'vendor/OWNERS',
      'vendor/host/OWNERS',
      'OWNERS_ALIASES',
      '.github/CODEOWNERS',
      'CODEOWNERS',
      'docs/CODEOWNERS',
    ],
  ])
})

test('what was not read is never taken for unowned', async () => {
  const ownership = await loadOwnership(['a/x'], readerOf({}).read)
  expect(() => ownership.of('b/x')).toThrow('above b/x were not loaded')
  await expect(loadOwnership(['a/x'], async () => [null])).rejects.toThrow('Asked for 6 files, and got 1.')
})
