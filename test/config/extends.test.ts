import fc from 'fast-check'
import { expect, test } from 'vitest'
import { followExtends } from '../../src/config/extends.js'
import { printSettings } from '../../src/config/merge.js'
import { configText, settingsOf } from '../../src/config/parse.js'
import { formatProblem } from '../../src/config/problems.js'
import { parseChain } from '../../src/engine/config.js'
import { problemsOf, validConfig } from '../support/config.js'

/** The chain from `acme/ship`, among configs by their repositories' names. */
function chainOf(files: Record<string, string>) {
  const placed = ({ repo, path }: any) => {
    const name = [repo.owner === 'acme' ? repo.name : `${repo.owner}/${repo.name}`, path].filter(Boolean).join(':')
    return name in files ? { ...configText(name, files[name]), repo, path: path ?? '.github/plimsoll.yml' } : 'missing'
  }
  return followExtends(placed({ repo: { owner: 'acme', name: 'ship' } }) as any, async (parent) => placed(parent))
}

async function load(files: Record<string, string>) {
  const result = parseChain(await chainOf(files))
  return result.isValid ? result.config : result.problems.map(formatProblem)
}

test.each([
  ['labels: { size: true }', 'labels: { require: kind }', 'labels: { size: true, require: kind }'],
  ['robots: [a, b]', 'robots: [c]', 'robots: [c]'],
  ['robots: [a]', 'robots: []', ''],
  ['robots: [a]\nlabels: { size: true }', 'robots:\nlabels:', 'robots: [a]\nlabels: { size: true }'],
  ['compatibility: { enforce: true }', 'compatibility: false', 'compatibility: false'],
  ['compatibility: false', 'compatibility: { enforce: true }', 'compatibility: { enforce: true }'],
  ['labels: { prefixes: wg }', 'commands: { wg: false }', 'labels: { prefixes: wg }\ncommands: { wg: false }'],
  ['\ufeffgate: true\r\n', '', 'gate: true'],
  ['# nothing yet', 'gate: true', 'gate: true'],
])('%j under %j is %j', async (base, own, whole) => {
  expect(await load({ base, ship: `_extends: base\n${own}` })).toEqual(validConfig(whole))
})

test("a child's glob for a branch comes after its parent's, and so wins", async () => {
  const base = 'release: { milestones: { "r*": a, "re*": b } }'
  const config: any = await load({ base, ship: '_extends: base\nrelease: { milestones: { "r*": c } }' })
  expect(Object.values(config.release.milestones)).toEqual(['b', 'c'])
})

test("a bare name is of the file's own owner, and a path names another file", async () => {
  const files = { ship: '_extends: other/a:plimsoll/go.yml', 'other/a:plimsoll/go.yml': '_extends: b' }
  expect(await load({ ...files, 'other/b': 'gate: true' })).toMatchObject({ gate: true })
})

const line = (length: number) =>
  Object.fromEntries(
    Array.from({ length }, (_, at) => [at ? `r${at}` : 'ship', at < length - 1 ? `_extends: r${at + 1}` : '']),
  )

test.each([
  [
    { base: '\n\nlabels: { sise: 1 }', ship: '_extends: base\nlabels:\n  size: 3' },
    [/^ship:3: labels.size/, /^base:3: labels.sise/],
  ],
  [{ base: 'robots:\n- a\n- b c', ship: '_extends: base' }, [/^base:3: robots\[1\]/]],
  [{ base: 'a: [', ship: '_extends: base' }, [/^base:\d: /]],
  [{ base: '- a', ship: '_extends: base\ngate: true' }, [/^base:1: the file must be a mapping/]],
  [{ base: 'version: 2', ship: '_extends: base\nversion: 1' }, [/^base:1: version is newer/]],
  [{ base: 'gate:\u00a0true', ship: '_extends: base' }, [/^base:1: .*no-break space/]],
  [{ base: '#'.repeat(300_000), ship: '_extends: base' }, [/^base:1: .*256 KB/]],
  [{ base: '\n_extends: [a]', ship: '_extends: base' }, [/^base:2: _extends must be text/]],
  [{ ship: '\n_extends: gone' }, [/^ship:2: _extends names acme\/gone, missing$/]],
  [{ ship: '_extends: ship' }, [/^ship:1: _extends makes a cycle: acme\/ship → acme\/ship$/]],
  [{ ship: '_extends: a', a: '_extends: ship' }, [/^a:1: .*cycle: acme\/ship → acme\/a → acme\/ship$/]],
  [line(6), [/^r4:1: .*over 5 files: acme\/ship → acme\/r1 → acme\/r2 → acme\/r3 → acme\/r4 → acme\/r5$/]],
  [
    { base: 'labels: { forms: { Q: { A: hot } } }', ship: '_extends: base\nrelease: { blockers: hot }' },
    [/^base:1: labels.forms.Q.A names hot/],
  ],
])('each error is on its own file and line: %#', async (files, expected) => {
  expect(await load(files as any)).toEqual(expected.map((pattern) => expect.stringMatching(pattern)))
})

test('a chain of five is valid', async () => {
  expect(await load(line(5))).toEqual(validConfig(''))
})

test.each([
  'a/b/c',
  '..',
  'a b',
  'https://github.com/a/b',
  'a:../plimsoll.yml',
  'a:secrets.yml',
  'a:.github/workflows/plimsoll.yml',
])('_extends: %s is refused', (value) =>
  expect(problemsOf(`_extends: ${value}`)).toEqual([expect.stringContaining(':1: _extends must')]),
)

test('a file whose parent was not read is never valid', () => {
  expect(problemsOf('_extends: base')).toEqual(['plimsoll.yml:1: _extends names a parent that has not been read'])
})

test('what is printed reads back as the same config', async () => {
  const word = fc
    .string({ unit: fc.constantFrom(...'aZ1.#:,\'" \n-*<é'.split('')), maxLength: 6 })
    .map((text) => `x${text}`)
  const file = fc
    .record({ titles: fc.dictionary(word, fc.array(word), { maxKeys: 3 }), size: fc.boolean() }, { requiredKeys: [] })
    .map((labels) => ({ labels, compatibility: { areas: [{ name: 'null', paths: ['*'] }] } }))
  const property = fc.asyncProperty(file, file, async (base, own) => {
    const files = { base: JSON.stringify(base), ship: JSON.stringify({ _extends: 'base', ...own }) }
    expect(validConfig(printSettings(settingsOf(await chainOf(files))).join('\n'))).toEqual(await load(files))
  })
  await fc.assert(property, { seed: 17, numRuns: 50 })
})
