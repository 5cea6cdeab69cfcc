import { expect, test } from 'vitest'
import { compatibilityFor } from '../../../src/config/compatibility.js'
import { parseConfigText } from '../../../src/config/parse.js'
import { checkCompatibility, type Settings } from '../../../src/policy/index.js'
import { changeOf, reportOn } from '../../support/change.js'

const CSI = 'github.com/container-storage-interface/spec'
const API = 'example.org/plugin-api'
const ONLY = { rules: { dependency: 'off', 'version-floor': 'off' } } as const

const requiring = (...lines: string[]) => ({ 'go.mod': `module m\n${lines.map((l) => `require ${l}\n`).join('')}` })
const mod = (version: string) => requiring(`${CSI} ${version}`)
const table = (kind: string, pin: string, name = CSI) => `[[${kind}]]\n  name = "${name}"\n  ${pin}\n`
const lock = (version: string) => ({
  'Gopkg.lock': table('projects', 'version = "v9.0.0"', 'other') + table('projects', `version = "${version}"`),
})
const toml = (version: string, rest = '') => ({ 'Gopkg.toml': table('constraint', `version = "${version}"`) + rest })
const ON_BRANCH = { 'Gopkg.lock': table('projects', 'branch = "master"') }

type Files = Record<string, string>
async function outcome(base: Files, head: Files, settings: Settings = {}) {
  const { findings, skipped } = await reportOn(base, head, { ...ONLY, ...settings })
  return [...findings.map((f) => `${f.severity} ${f.path}:${f.line}`), ...skipped.map(({ path }) => `skipped ${path}`)]
}

test.each<[string, Files, Files, string[]]>([
  ['the major rises', mod('v0.3.0'), mod('v1.0.0'), ['breaking go.mod:2']],
  ['the major falls', mod('v1.0.0'), mod('v0.3.0'), ['breaking go.mod:2']],
  ['a pre-release counts as its major', lock('v0.3.0'), lock('v1.0.0-rc2'), ['breaking Gopkg.lock:6']],
  ['0.1 is left', toml('~0.1.0'), toml('~0.2.0'), ['breaking Gopkg.toml:3']],
  ['0.2 moves to 0.3', mod('v0.2.0'), mod('v0.3.0'), ['notice go.mod:2']],
  ['a move inside 1.x', mod('v1.0.0-rc2'), mod('v1.13.0'), []],
  ['a patch of 0.3', mod('v0.3.0'), mod('v0.3.1-0.20180801000000-abcdef123456'), []],
  ['the version is carried to go.mod', { ...lock('v0.3.0'), ...toml('~0.3.0') }, mod('v0.3.0'), []],
  ['it moves on the way to go.mod', lock('v0.3.0'), mod('v1.0.0'), ['breaking go.mod:2']],
  ['go.mod wins over the lock', { ...mod('v1.0.0'), ...lock('v0.3.0') }, { ...mod('v1.0.0'), ...lock('v1.0.0') }, []],
  ['the lock wins', { ...lock('v1.0.0'), ...toml('>=0.3.0') }, { ...lock('v1.0.0'), ...toml('1.0.0') }, []],
  [
    'the lock follows a branch',
    { ...ON_BRANCH, ...toml('=0.3.0') },
    { ...ON_BRANCH, ...toml('<2.0, >=1.0') },
    ['breaking Gopkg.toml:3'],
  ],
  ['an override wins', toml('0.3.0'), toml('0.3.0', table('override', 'version = "1.0.0"')), ['breaking Gopkg.toml:6']],
  ['a constraint has no floor', toml('0.3.0'), toml('<1.0.0'), []],
  ['a replace holds it back', mod('v0.3.0'), mod(`v1.0.0\nreplace ${CSI} => ${CSI} v0.3.0`), []],
  ['a directory replaces it', mod('v0.3.0'), mod(`v1.0.0\nreplace ${CSI} => ../spec`), []],
  ['the base is a bare commit', mod('v0.0.0-20180101000000-abcdef123456'), mod('v1.0.0'), []],
  ['it is first required', requiring(), mod('v1.0.0'), []],
  ['it is no longer required', mod('v0.3.0'), requiring(), []],
  ['another module starts alike', requiring(`${CSI}s v0.3.0`), requiring(`${CSI}s v1.0.0`), []],
  [
    'a BOM and CRLF',
    lock('v0.3.0'),
    { 'Gopkg.lock': `\uFEFF${lock('v1.0.0')['Gopkg.lock'].replaceAll('\n', '\r\n')}` },
    ['breaking Gopkg.lock:6'],
  ],
  ['its manifest no longer parses', toml('0.3.0'), toml('1.0.0', '[['), ['skipped Gopkg.toml']],
  ['an unrelated manifest does not parse', {}, { 'Gopkg.toml': '[[' }, []],
])('%s', async (_, base, head, expected) => {
  expect(await outcome(base, head)).toEqual(expected)
})

test.each<[string, string[], string[], string[][], string[]]>([
  ['majors that overlap', [' v1.4.0'], ['/v2 v2.0.0'], [['1', 'v2']], ['notice go.mod:2']],
  [
    'overlaps do not chain',
    [' v1.4.0'],
    ['/v3 v3.0.0'],
    [
      ['1', '2'],
      ['2', '3'],
    ],
    ['breaking go.mod:2'],
  ],
  ['1 does not cover 10', [' v1.4.0'], ['/v10 v10.0.0'], [['1', '2']], ['breaking go.mod:2']],
  ['minors of a major are alike', [' v1.4.0'], [' v1.9.0'], [['1', '2']], []],
  ['listed minors overlap', [' v1.4.0'], [' v1.5.0'], [['1.4', '1.5']], ['notice go.mod:2']],
  ['listing minors tells them all apart', [' v1.5.0'], [' v1.6.0'], [['1.4', '1.5']], ['breaking go.mod:2']],
  ['a second major is added', [' v1.4.0'], [' v1.4.0', '/v2 v2.0.0'], [], []],
  ['the older of two is dropped', [' v1.4.0', '/v2 v2.0.0'], ['/v2 v2.0.0'], [], ['notice go.mod:2']],
])('a declared protocol: %s', async (_, base, head, overlaps, expected) => {
  const files = (versions: string[]) => requiring(...versions.map((version) => API + version))
  const protocols = [{ name: 'Plugin API', module: API, overlaps }]
  expect(await outcome(files(base), files(head), { protocols })).toEqual(expected)
})

test("a config's entry replaces the built-in one, and keeps 1.0 as written", async () => {
  const text = `compatibility:\n  protocols:\n    - { name: CSI, module: ${CSI}, overlaps: [[0.3, 1.0]] }\n`
  const result = parseConfigText('plimsoll.yml', text, [])
  const settings = (result.isValid && compatibilityFor(result.config.compatibility, undefined)) || {}
  expect(await outcome(mod('v0.3.0'), mod('v1.0.0'), settings)).toEqual(['notice go.mod:2'])
})

test.each([
  [`module: ${API}, overlaps: [[1, 2.0.1]]`, /overlaps\[0]\[1] must be a major version/],
  [`module: ${API}, overlaps: [[1]]`, /overlaps\[0] needs at least two versions/],
  [`module: ${API}, overlaps: [1, 2]`, /overlaps\[0] must be a list/],
  [`module: "https://${API}"`, /module must be a Go module path/],
])('a config with %s is refused', (keys, message) => {
  const result = parseConfigText('plimsoll.yml', `compatibility:\n  protocols: [{ name: A, ${keys} }]`, [])
  expect(result.isValid ? '' : result.problems[0]?.message).toMatch(message)
})

test('a module that moves keeps its finding, and an ordinary go.mod costs no further read', async () => {
  const plain = changeOf(mod('v0.3.0'), mod('v1.0.0'))
  const moved = changeOf(mod('v0.3.0'), { 'sub/go.mod': mod('v1.1.0')['go.mod'] }, { 'sub/go.mod': 'go.mod' })
  const [first, second] = await Promise.all([plain, moved].map((change) => checkCompatibility(change, ONLY)))
  expect(second?.findings).toMatchObject([{ id: first?.findings[0]?.id, path: 'sub/go.mod' }])
  expect(plain.rounds).toEqual([['head:go.mod', 'base:go.mod']])
})

test('the wording', async () => {
  const reports = await Promise.all(['v1.0.0', 'v0.3.0'].map((to) => reportOn(mod('v0.2.0'), mod(to))))
  const texts = reports.flatMap(({ findings }) => findings).map(({ message, advice }) => `${message}\n${advice}`)
  expect(texts.join('\n\n')).toMatchSnapshot()
})
