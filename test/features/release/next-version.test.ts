import fc from 'fast-check'
import { expect, test } from 'vitest'
import { isReleaseBranch, milestoneOfRelease } from '../../../src/config/release-branches.js'
import { hasGate } from '../../../src/config/schema.js'
import { parseTag } from '../../../src/core/tags.js'
import { parseConfig } from '../../../src/engine/config.js'
import { bumpOfBranch } from '../../../src/features/release/branch-line.js'
import { draftBody, parseDraft } from '../../../src/features/release/draft-text.js'
import { impliedPackage, packagesOf } from '../../../src/features/release/packages.js'
import { reasonsFor } from '../../../src/features/release/reasons.js'
import { chooseVersion } from '../../../src/features/release/version.js'
import { validConfig } from '../../support/config.js'

function choose(name, bump, { tags = [], isKnown = true, ...wishes }: any = {}) {
  const previous = name && parseTag(name)
  return chooseVersion({ previous, bump, prefix: previous?.prefix ?? 'v', tags, isKnown }, wishes)
}

test.each([
  ['v1.2.3', 'none', {}, null],
  ['v1.2.3', 'patch', {}, 'v1.2.4'],
  ['1.2.3', 'minor', {}, '1.3.0'],
  ['@acme/cli@1.2.3', 'major', {}, '@acme/cli@2.0.0'],
  ['v1.12', 'minor', {}, 'v1.13'],
  ['v1.12', 'patch', {}, 'v1.12.1'],
  [undefined, 'minor', {}, 'v0.1.0'],
  [undefined, 'minor', { version: '0.0.1' }, 'v0.0.1'],
  ['cli-v1.2.3', 'patch', { version: ' cli-v1.4 ' }, 'cli-v1.4.0'],
  ['1.2.3', 'patch', { version: 'v2.0.0-beta.1' }, '2.0.0-beta.1'],
  ['v1.2.3', 'minor', { pre: 'rc' }, 'v1.3.0-rc.1'],
  ['v1.2.3', 'minor', { pre: 'rc', tags: ['v1.3.0-rc.9', 'v1.3.0-rc.10', 'x-v1.3.0-rc.20'] }, 'v1.3.0-rc.11'],
  ['8.1.0', 'minor', { pre: 'rc', tags: ['8.0.0rc2', '8.2.0a1'] }, '8.2.0rc1'],
  ['v1.3.0-rc.1', 'none', {}, 'v1.3.0'],
  ['v1.3.0-rc.1', 'minor', {}, 'v1.3.0'],
  ['v1.3.0-rc.1', 'major', {}, 'v2.0.0'],
  ['v1.2.3', 'patch', { isKnown: false }, null],
])('after %s, a %s with %j is %s', (previous, bump, given, tag) => {
  expect(choose(previous, bump, given)).toMatchObject({ tag, isTooSmall: false })
})

test.each([
  ['major', '1.99.0', true],
  ['major', '2.0.0-rc.1', false],
  ['minor', '1.2.4', true],
  ['none', '1.2.3', true],
])('for a %s after 1.2.3, whether %s is too small is %s', (bump, version, isTooSmall) => {
  expect(choose('v1.2.3', bump, { version }).isTooSmall).toBe(isTooSmall)
})

test.each(['', 'next', '1', '1.2.3.4', '1.2.3-a..b', '1.2.3 x', '1.2.3-rc.'])('--version %j is refused', (version) => {
  expect(() => choose('v1.2.3', 'patch', { version })).toThrow('--version must be')
})

const finding = (rule, message, severity = 'breaking') => ({ rule, message, severity })
const keel = finding('flag', 'The flag `--keel` is gone.')
const floor = (to) =>
  finding('version-floor', `\`go\` raises the minimum \`Go\` from \`1.24.0\` to \`${to}\`. So.`, 'notice')
const change = (category, more = {}) => ({ category, pull: 1, commit: 'a', summary: 'x', note: {}, ...more })

test.each([
  [{ findings: [keel] }, [{ bump: 'major', rule: 'flag', isUnannounced: true }]],
  [
    { findings: [keel], messages: [{ title: 'feat!: drop the horn' }] },
    [{ isUnannounced: true }, { rule: 'announced' }],
  ],
  [
    { findings: [keel], messages: [{ title: 'feat!: drop --keel' }] },
    [{ isUnannounced: false }, { rule: 'announced' }],
  ],
  [{ findings: [{ ...keel, severity: 'notice' }] }, []],
  [{ findings: [finding('version-floor', 'Node rises.')] }, [{ bump: 'minor' }]],
  [{ findings: [floor('1.25.0')] }, [{ bump: 'minor' }]],
  [{ findings: [floor('1.24.6')] }, []],
  [{ additions: ['`Bell`'], changes: [change('fix')] }, [{ bump: 'minor' }, { bump: 'patch', pull: 1 }]],
  [{ changes: [change('chore'), change('dependency', { type: 'chore' })] }, []],
  [{ changes: [change('dependency')] }, [{ bump: 'patch' }]],
])('%j gives the reasons %j', (evidence, reasons) => {
  expect(reasonsFor({ changes: [], messages: [], findings: [], additions: [], ...evidence }, true)).toMatchObject(
    reasons,
  )
})

test.each([
  ['1.13.0', ['v1.12', 'v1.13', 'v1.13.1', 'v1.130'], 'v1.13'],
  ['1.13.1', ['v1.13', '1.13.1'], '1.13.1'],
  ['1.13.2', ['1.13.x', 'v1.13.1'], '1.13.x'],
  ['1.13.0-rc.1', ['v1.13', 'v1.13.0-rc.1', 'v1.13.0-rc.2'], 'v1.13.0-rc.1'],
  ['2.0.0', ['v2.0', 'web v2.0', 'cli v2'], 'cli v2'],
  ['2.1.0', ['v2', 'web v2.1', 'Backlog'], undefined],
])("cli %s's milestone among %j is %s", (version, titles, title) => {
  const milestones = titles.map((each) => ({ title: each, isOpen: true }))
  expect(milestoneOfRelease(version, ['cli'], milestones)?.title).toBe(title)
})

test.each([
  ['release-1.2', [], 'patch'],
  ['1.2.x', [], 'patch'],
  ['release/v1.3', [], 'minor'],
  ['release-2.0', [], 'major'],
  ['1.x', [], undefined],
  ['release-7.4', [], undefined],
  ['stable', ['v1.3.0'], 'patch'],
  ['stable', ['v1.3.0-rc.1', 'cli-v1.3.0'], undefined],
  ['main', ['v1.3.0'], undefined],
])('after v1.2.3, %s with the tags %j is for a %s', (branch, tags, bump) => {
  const config = validConfig('release: { milestones: { stable: Upkeep } }')
  expect(bumpOfBranch(branch, parseTag('v1.2.3'), tags, config)).toBe(bump)
})

test('a release branch is named for a version, or has a milestone', () => {
  const config = validConfig('release: { milestones: { next: v2 } }')
  const names = ['release-1.13', '1.x', 'v2', 'stable/3.1', 'next', 'fix-1.2', 'issue-12', '123', 'feature/x']
  expect(names.filter((name) => isReleaseBranch(name, config))).toEqual(names.slice(0, 5))
})

test.each([
  ['{}', true],
  ['{ draft: true, blockers: [stop] }', true],
  ['{ draft: false }', false],
  ['{ packages: { a: { path: a, tag: "a-v{version}" } } }', false],
])('release: %s turns on the gate: %s', (section, isOn) => {
  expect(hasGate(validConfig(`release: ${section}`))).toBe(isOn)
})

test.each([
  ['path: a, tag: a-v1', 'tag must be a tag that ends in {version}'],
  ['path: a, tag: "a b{version}"', 'tag must be a tag'],
  ['path: "a/*", tag: "v{version}"', 'path must be a directory'],
  ['path: a', 'tag is missing'],
])('the package { %s } is refused', (fields, message) => {
  const { problems } = parseConfig('f', `release: { packages: { a: { ${fields} } } }`)
  expect(problems[0].message).toContain(message)
})

test('with no --package, a tag or a line of plain tags decides', () => {
  const entry = (name) => `${name}: { path: ./${name}/, tag: "${name}-v{version}" }`
  const packages = packagesOf(validConfig(`release: { packages: { ${entry('cli')}, ${entry('web')} } }`))
  expect(impliedPackage(packages, ['web-v1.0.0'], ['web-v1.0.0'])).toMatchObject({ name: 'web', paths: ['web/**'] })
  expect(impliedPackage(packages, ['v1.0.0'], [])).toBeUndefined()
  expect(() => impliedPackage(packages, ['web-v1.0.0'], [])).toThrow('"cli" or "web"')
})

test("a person's words outlive any notes", () => {
  const words = fc.string({ unit: fc.constantFrom('a', '\r\n', '\n', '<!-- ', ' -->', '## ') })
  const notes = fc.oneof(words, fc.constant('<!-- plimsoll:v1 release-end -->\nx'))
  fc.assert(
    fc.property(words, words, fc.string(), notes, (before, after, branch, text) => {
      const parts = { before, after, fields: { branch } }
      expect(parseDraft(draftBody(parts, text).body)).toEqual(parts)
    }),
    { seed: 1 },
  )
})

test('long notes lose whole sections, or whole entries if no section fits, and say so', () => {
  const section = (name, entries) => `## ${name}\n\n${`- ${'x'.repeat(97)}\n`.repeat(entries)}`
  const cut = (notes) => draftBody({ before: 'y'.repeat(20_000), after: '', fields: {} }, notes).body
  const some = cut([section('Features', 600), section('Bugs', 600), section('Upgrade risks', 1)].join('\n'))
  expect(some.match(/^## .*|in ".*"/gm)).toEqual(['## Features', '## Upgrade risks', 'in "Bugs"'])
  const one = cut(section('Changes', 2000))
  expect(one).toMatch(/x{97}\n\n\*\*These notes were cut/)
  expect(Math.max(some.length, one.length)).toBeLessThanOrEqual(125_000)
})
