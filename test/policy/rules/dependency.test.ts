import { expect, test } from 'vitest'
import type { Settings } from '../../../src/policy/index.js'
import { goModFile as goMod, reportOn } from '../../support/change.js'

const RANGE = { kubernetes: { oldest: '1.28', newest: '1.30' } }
const core = (version: string) => ({ api: version, apimachinery: version, 'client-go': version })
const server = (version: string, rest = '') => goMod({ apiserver: version }, rest)
const pin = (to: string, from = '') => `replace k8s.io/apiserver ${from} => ${to}\n`
const judge = (base: string, head: string, settings: Settings = RANGE) =>
  reportOn({ 'go.mod': base }, { 'go.mod': head }, settings)
const [V28, CORE28] = [server('v0.28.4'), goMod(core('v0.28.4'))]
const PINNED = pin('k8s.io/apiserver v0.28.4')

test.each<[string, string, string, string[], Settings?]>([
  ['the server library passes the oldest cluster', V28, server('v0.29.0'), ['breaking 4']],
  ['a pre-release counts as its minor', V28, server('v0.29.0-alpha.3'), ['breaking 4']],
  ['a gap widens', server('v0.29.0'), server('v0.30.0'), ['breaking 4']],
  ['a gap narrows', server('v0.30.0'), server('v0.29.0'), ['notice 4']],
  ['a gap is inherited', server('v0.29.0'), server('v0.29.1'), []],
  ['it rises to the oldest cluster', server('v0.27.0'), V28, ['notice 4']],
  ['it is indirect', V28, server('v0.29.0 // indirect'), ['notice 4']],
  ['no API is served', V28, server('v0.29.0'), ['notice 4'], { ...RANGE, servesApi: false }],
  ['no range is declared', V28, server('v0.29.0'), ['notice 4'], {}],
  ['it is first required past the oldest cluster', goMod({}), server('v0.29.0'), ['notice 4']],
  ['a replace masks the rise', server('v0.28.4', PINNED), server('v0.29.0', PINNED), []],
  ['a replace makes the rise', V28, server('v0.28.4', pin('k8s.io/apiserver v0.29.0')), ['breaking 6']],
  ['dropping a replace makes the rise', server('v0.29.0', PINNED), server('v0.29.0'), ['breaking 4']],
  [
    'a replace is for another version',
    V28,
    server('v0.29.0', pin('k8s.io/apiserver v0.28.4', 'v0.28.0')),
    ['breaking 4'],
  ],
  ['a directory replaces it', V28, server('v0.29.0', pin('../apiserver')), []],
  ['a replace is for a module not required', goMod({}, PINNED), goMod({}, pin('k8s.io/apiserver v0.29.0')), []],
  ['the base is a pseudo-version', server('v0.0.0-20230101000000-abcdef123456'), server('v0.29.0'), []],
  ['the core three split', CORE28, goMod({ ...core('v0.28.4'), apimachinery: 'v0.29.0' }), ['breaking 5'], {}],
  ['the core three move together', CORE28, goMod(core('v0.29.0')), ['notice 4']],
  [
    'a split was inherited',
    goMod({ ...core('v0.28.4'), api: 'v0.27.0' }),
    goMod({ ...core('v0.28.4'), api: 'v0.29.0' }),
    ['notice 4'],
  ],
  ['client-go falls to v1.5.2', CORE28, goMod({ ...core('v0.28.4'), 'client-go': 'v1.5.2' }), ['breaking 6']],
  ['a module joins at another minor', CORE28, goMod({ ...core('v0.28.4'), kubectl: 'v0.27.0' }), ['notice 7']],
  ['a module joins at the same minor', CORE28, goMod({ ...core('v0.28.4'), kubectl: 'v0.28.0' }), []],
  ['a module with numbers of its own moves', goMod({ utils: 'v0.28.0' }), goMod({ utils: 'v0.29.0' }), []],
])('%s', async (_, base, head, expected, settings = RANGE) => {
  const { findings, skipped } = await judge(base, head, settings)
  expect([findings.map(({ severity, line }) => `${severity} ${line}`), skipped]).toEqual([expected, []])
})

test('a later patch is the same finding, and a later minor is a new one', async () => {
  const ids = ['v0.29.0', 'v0.29.5', 'v0.30.0'].map(async (to) => (await judge(V28, server(to))).findings[0]?.id)
  const [first, patched, later] = await Promise.all(ids)
  expect([patched === first, later === first]).toEqual([true, false])
})

test('the wording', async () => {
  const reports = await Promise.all([
    judge(V28, server('v0.29.0')),
    judge(CORE28, goMod({ ...core('v0.29.0'), 'client-go': 'v0.28.4' })),
    judge(CORE28, goMod({ ...core('v0.29.0'), kubectl: 'v0.28.4' }), {}),
    judge(CORE28, goMod({ ...core('v0.28.4'), kubectl: 'v0.27.0' })),
  ])
  const texts = reports.flatMap(({ findings }) => findings).map(({ message, advice }) => `${message}\n${advice}`)
  expect(texts.join('\n\n')).toMatchSnapshot()
})
