import { expect, test } from 'vitest'
import { compatibilityFor } from '../../src/config/compatibility.js'
import { parseConfigText } from '../../src/config/parse.js'

const parse = (section: string) => parseConfigText('plimsoll.yml', `compatibility: ${section}`, [])

function settings(section: string, branch?: string) {
  const result = parse(section)
  if (!result.isValid) throw new Error(JSON.stringify(result.problems))
  return compatibilityFor(result.config.compatibility, branch)
}

test('the check is on and not enforced by default, and false turns it off', () => {
  expect([settings(''), settings('false')]).toEqual([{ enforce: false, servesApi: true, kubectlHints: true }, false])
})

const BRANCHES = `
  kubernetes: { oldest: 1.28, newest: 1.30 }
  enforce: true
  servesApi: false
  jobs: [a, b]
  rules: { channel: off }
  branches:
    release-0.6: { kubernetes: { oldest: 1.25 }, rules: { area: off }, jobs: }
    release-*: { kubernetes: { oldest: 1.27 }, jobs: c }
    "*-lts": { enforce: false, jobs: d }
    docs/**: false
    docs/main: {}
`

test.each([
  [undefined, { kubernetes: { oldest: '1.28', newest: '1.30' }, enforce: true }],
  ['main', { kubernetes: { oldest: '1.28', newest: '1.30' }, jobs: ['a', 'b'] }],
  ['release-0.7', { kubernetes: { oldest: '1.27', newest: '1.30' }, enforce: true, servesApi: false, jobs: ['c'] }],
  ['release-0.6', { kubernetes: { oldest: '1.25' }, jobs: ['c'], rules: { channel: 'off', area: 'off' } }],
  ['release-1-lts', { kubernetes: { oldest: '1.27' }, enforce: false, jobs: ['d'] }],
  ['docs/main', { enforce: true }],
])('the settings for %s', (branch, expected) => {
  expect(settings(BRANCHES, branch)).toMatchObject(expected)
})

test('a branch can turn the check off', () => {
  expect(settings(BRANCHES, 'docs/next')).toBe(false)
})

test.each([
  ['{ kubernetes: { oldest: latest } }', 'compatibility.kubernetes.oldest must be a Kubernetes minor'],
  ['{ kubernetes: { oldest: 1.30, newest: 1.4 } }', 'oldest of 1.30, later than its newest, 1.4'],
  [
    '{ kubernetes: { newest: 1.30 }, branches: { next: { kubernetes: { oldest: 1.31 } } } }',
    'branches.next.kubernetes has',
  ],
  ['{ enfroce: true }', 'Did you mean "enforce"?'],
  ['{ rules: { chanel: off } }', 'Did you mean "channel"?'],
  ['{ rules: { channel: breaking } }', 'must be off or notice'],
  ['{ areas: [{ name: CSI, paths: [] }] }', 'areas[0].paths needs at least one glob'],
  ['{ branches: { a: { branches: {} } } }', 'branches.a.branches is not a known key'],
])('%s is refused', (section, message) => {
  expect(parse(section)).toMatchObject({ problems: [{ message: expect.stringContaining(message) }] })
})
