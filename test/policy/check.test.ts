import { describe, expect, test } from 'vitest'
import { MAX_FILE_BYTES } from '../../src/core/source.js'
import { runRules } from '../../src/policy/check.js'
import * as entry from '../../src/policy/index.js'
import type { Rule, RuleFinding } from '../../src/policy/rule.js'
import { RULES } from '../../src/policy/rules/registry.js'
import { changeOf, channelFile, goModFile, reportOn } from '../support/change.js'

const { checkCompatibility } = entry
const STABLE = 'channels/stable'
const [AGREES, DISAGREES] = [channelFile('1.24.3', '1.24.3'), channelFile('1.24.7', '1.24.3')]
const rule = (check: Rule) => ({ paths: /\.txt$/, load: async () => ({ check }) })
const findingAt = (path: string): RuleFinding => ({
  key: ['same'],
  severity: 'notice',
  path,
  line: 1,
  message: 'M',
  advice: 'A',
})

test('the package exports two functions', () => {
  expect(Object.keys(entry)).toEqual(['checkCompatibility', 'checkSkew'])
})

describe('reads', () => {
  test('all rules share one round, and only wanted files are fetched', async () => {
    const source = changeOf(
      { [STABLE]: AGREES, 'main.c': 'a', 'old/go.mod': goModFile({}) },
      { [STABLE]: DISAGREES, 'main.c': 'b', 'go.mod': goModFile({}) },
    )
    const { examined } = await checkCompatibility(source)
    expect(source.rounds.map((round) => round.toSorted())).toEqual([
      ['base:channels/stable', 'base:old/go.mod', 'head:channels/stable', 'head:go.mod'],
    ])
    expect(examined).toEqual([
      { rule: 'api', files: 2 },
      { rule: 'channel', files: 1 },
      { rule: 'dependency', files: 2 },
      { rule: 'protocol', files: 2 },
      { rule: 'version-floor', files: 2 },
    ])
  })

  test('a file is asked for once, and follow-up reads share a second round', async () => {
    const following = (path: string) =>
      rule(async (change) => {
        await change.versions(change.files, String)
        await Promise.all([path, 'a.txt'].map((path) => change.read({ side: 'head', path }, String)))
        return []
      })
    const source = changeOf({}, { 'a.txt': 'a' })
    await runRules({ one: following('x'), two: following('y') }, source, {})
    expect(source.rounds).toEqual([['head:a.txt'], ['head:x', 'head:y']])
  })

  test('a change that no rule wants loads no rule and reads nothing', async () => {
    const source = changeOf({}, { 'README.md': 'Hello' })
    const loaded: string[] = []
    const load = async () => ({ check: () => [], name: loaded.push('text') })
    const report = await runRules({ ...RULES, text: { paths: /\.txt$/, load } }, source, {})
    expect([report, source.rounds, loaded]).toEqual([
      { findings: [], skipped: [], examined: [], parts: new Map() },
      [],
      [],
    ])
  })

  test("a source's failure rejects the check with the same error, so that it can be retried", async () => {
    const outage = new Error('502')
    const source = { ...changeOf({}, { [STABLE]: AGREES, 'go.mod': '' }), read: () => Promise.reject(outage) }
    await expect(checkCompatibility(source)).rejects.toBe(outage)
  })

  test('too few answers are not taken for missing files', async () => {
    const source = { ...changeOf({}, { 'go.mod': '' }), read: async () => [] }
    await expect(checkCompatibility(source)).rejects.toThrow('0 answers to 1 requests')
  })
})

describe('what cannot be judged is skipped, and the rest is still reported', () => {
  test.each([
    ['require (\n', 'It could not be parsed at line 1: `the require block is never closed`.'],
    [' '.repeat(MAX_FILE_BYTES + 1), 'It could not be read: `the file is over the limit of 5 MB`.'],
    [{ unreadable: 'ask @all\n/close' }, 'It could not be read: `ask @all /close`.'],
  ])('case %#', async (content, reason) => {
    const report = await reportOn({ [STABLE]: AGREES }, { [STABLE]: DISAGREES, 'go.mod': content })
    expect([report.findings.length, report.skipped]).toEqual([1, [{ path: 'go.mod', reason }]])
  })

  test('a base that cannot be parsed is never taken for an empty one', async () => {
    const report = await reportOn({ [STABLE]: 'kopsVersions: [' }, { [STABLE]: DISAGREES })
    expect([report.findings, report.skipped[0]?.reason]).toEqual([[], expect.stringContaining('before the change')])
  })

  test('a rule that crashes or fails to load', async () => {
    const crashing = rule(() => {
      throw new Error('oops')
    })
    const missing = { paths: /\.md$/, load: () => Promise.reject(new Error('gone')) }
    const source = changeOf({}, { 'a.txt': '', 'b.md': '', [STABLE]: DISAGREES })
    const report = await runRules({ crashing, missing, ...RULES }, source, {})
    expect(report.findings).toHaveLength(1)
    expect(report.skipped).toEqual([
      { path: 'a.txt', reason: 'The `crashing` rule failed: `oops`.' },
      { path: 'b.md', reason: 'The `missing` rule failed: `gone`.' },
    ])
  })

  test('files past the end of a listing', async () => {
    const { skipped } = await checkCompatibility({ ...changeOf({}, {}), unlisted: 12 })
    expect(skipped).toEqual([{ path: '*', reason: '12 more changed files could not be listed.' }])
  })
})

describe('paths', () => {
  test.each([
    ['', 1],
    ['latest/', 1],
    ['vendor/k8s.io/kops/', 0],
    ['pkg/testdata/', 0],
    ['tests/', 0],
    ['examples/', 0],
  ])('a channel under "%s" makes %i findings', async (directory, amount) => {
    const report = await reportOn({}, { [directory + STABLE]: DISAGREES }, { ignore: ['examples/**'] })
    expect(report.findings).toHaveLength(amount)
  })

  test.each([
    ['channels/old', 0],
    ['testdata/channels/old', 1],
  ])('a disagreement renamed from %s makes %i findings', async (old, amount) => {
    const source = changeOf({ [old]: DISAGREES }, { [STABLE]: DISAGREES }, { [STABLE]: old })
    expect((await checkCompatibility(source)).findings).toHaveLength(amount)
  })
})

describe('findings', () => {
  const found = async (text: string, settings = {}) => (await reportOn({}, { [STABLE]: text }, settings)).findings

  test('an id survives a move of its line, and not a change of the problem', async () => {
    const ids = [DISAGREES, `# Note\n${DISAGREES}`, channelFile('1.24.8', '1.24.3')].map(
      async (text) => (await found(text))[0]?.id,
    )
    const [first, moved, other] = await Promise.all(ids)
    expect([moved === first, other === first]).toEqual([true, false])
    // Recorded acceptances depend on this value.
    expect(first).toMatchInlineSnapshot(`"channel-c0da4f23b0d913e6617d"`)
  })

  test('jobs are named on a breaking finding, and a ceiling makes it a notice without them', async () => {
    const jobs = ['up', 'down']
    expect((await found(DISAGREES, { jobs }))[0]?.advice).toContain('Run `up` and `down` before merging.')
    expect(await found(DISAGREES, { jobs, rules: { channel: 'notice' } })).toMatchObject([
      { severity: 'notice', advice: expect.not.stringContaining('`up`') },
    ])
  })

  test('a family that is off reads nothing', async () => {
    const source = changeOf({}, { [STABLE]: DISAGREES })
    const report = await checkCompatibility(source, { rules: { channel: 'off' } })
    expect([report.findings, report.examined, source.rounds]).toEqual([[], [], []])
  })

  test('copies of one problem are one finding, after the breaking ones', async () => {
    const copies = rule(({ files }) => files.map(({ path }) => findingAt(path)))
    const report = await runRules(
      { copies, ...RULES },
      changeOf({}, { 'b.txt': '', 'a.txt': '', [STABLE]: DISAGREES }),
      {},
    )
    expect(report.findings.map(({ path }) => path)).toEqual([STABLE, 'a.txt'])
  })
})

test.each(['latest', 1.3])('a range of %j is refused', async (oldest) => {
  await expect(reportOn({}, {}, { kubernetes: { oldest: oldest as string } })).rejects.toThrow('kubernetes.oldest')
})

test('with files unlisted, what may have moved into them is not called breaking', async () => {
  const proto = (body: string) => ({ 'a.proto': `syntax = "proto3";\nmessage M {}\n${body}` })
  const source = changeOf(
    { ...proto('service S { rpc Get(M) returns (M); }'), [STABLE]: AGREES },
    { ...proto(''), [STABLE]: DISAGREES },
  )
  const breaking = async (unlisted: number) =>
    (await checkCompatibility({ ...source, unlisted })).findings
      .filter(({ severity }) => severity === 'breaking')
      .map(({ rule }) => rule)
  expect([await breaking(0), await breaking(5)]).toEqual([['proto', 'channel'], ['channel']])
})

test('an unrelated YAML file that is a link is not listed as skipped', async () => {
  expect((await reportOn({}, { 'mkdocs.yml': { unreadable: 'it is a symbolic link' } })).skipped).toEqual([])
})

test.each([
  ['pnpm-lock.yaml', []],
  ['api/spec.json', ['api/spec.json']],
])('%s, too large to read, is skipped only if a rule could need it', async (path, skipped) => {
  const report = await reportOn({ [path]: { unreadable: 'too large' } }, { [path]: { unreadable: 'too large' } })
  expect(report.skipped.map((file) => file.path)).toEqual(skipped)
})
