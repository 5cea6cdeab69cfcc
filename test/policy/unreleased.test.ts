import { expect, test } from 'vitest'
import { DAY } from '../../src/core/clock.js'
import { GitHubError } from '../../src/core/errors.js'
import { checkCompatibility } from '../../src/policy/index.js'
import { changeOf, goModFile } from '../support/change.js'

type Files = Record<string, string>
interface Tag {
  files: Files
  days?: number
  lacks?: number
  hasBase?: boolean
  renames?: Files
  isBase?: boolean
}

/** The severities of a change's findings, after these tags, and what was asked of the history. */
async function judge(tags: Record<string, Tag>, base: Files, head: Files) {
  const asked: string[] = []
  const history = {
    tags: async () => (asked.push('tags'), Object.keys(tags)),
    tagsOfBase: async () => Object.keys(tags).filter((name) => tags[name]!.isBase),
    compare: async (names: readonly string[]) =>
      names.map((name) => ({
        commit: name,
        lacks: tags[name]!.lacks ?? 2,
        hasBase: tags[name]!.hasBase ?? false,
        age: (tags[name]!.days ?? 1) * DAY,
      })),
    async changesSince(name: string) {
      const since = changeOf(tags[name]!.files, head, tags[name]!.renames)
      const read: typeof since.read = (requests) => (
        asked.push(...requests.map(({ path }) => path)), since.read(requests)
      )
      return { ...since, read }
    },
  }
  const { findings } = await checkCompatibility(
    { ...changeOf(base, head), history },
    { kubernetes: { oldest: '1.28' } },
  )
  return { findings, severities: findings.map(({ severity }) => severity).join(), asked }
}

const flags = (path: string, ...names: string[]) => ({
  [path]: `package main\nimport "flag"\n${names.map((name) => `var ${name} = flag.Bool("${name}", false, "")\n`).join('')}`,
})
const main = (...names: string[]) => flags('main.go', 'keep', ...names)
const library = (text: string) => ({
  'package.json': '{ "name": "ship", "exports": "./index.ts" }',
  'index.ts': `export const keep = 1\n${text}`,
})
const METHOD = 'pub fn m(&self) {}'
const crate = (a: string, b: string) => ({
  'Cargo.toml': '[package]\nname = "ship"\nversion = "1.0.0"\n',
  'src/lib.rs': 'pub mod a;\npub mod b;\n',
  'src/a.rs': a,
  'src/b.rs': b,
})
const struct = (name: string, method = '') => `pub struct ${name};\nimpl ${name} { ${method} }\n`
const proto = (fields: string) => ({
  'a.proto': `syntax = "proto3";\npackage a;\nmessage M { string keep = 1; ${fields} }\n`,
})
const csi = (version: string, path = 'go.mod') => ({
  [path]: `module a\nrequire github.com/container-storage-interface/spec ${version}\n`,
})
const node = (range: string) => ({ 'package.json': JSON.stringify({ name: 'a', engines: { node: range } }) })
const server = (minor: number, path = 'go.mod') => ({ [path]: goModFile({ apiserver: `v0.${minor}.0` }) })
const config = (path: string, field: string) => ({
  [path]: `package config\ntype Config struct {\n  Keep int \`json:"keep"\`\n  ${field}\n}\n`,
})
const crd = (properties: object) => ({
  'crd.json': JSON.stringify({
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: 'ships.acme.io' },
    spec: {
      group: 'acme.io',
      names: { kind: 'Ship', plural: 'ships' },
      versions: [
        {
          name: 'v1',
          served: true,
          storage: true,
          schema: { openAPIV3Schema: { type: 'object', properties: { keep: { type: 'string' }, ...properties } } },
        },
      ],
    },
  }),
})
const chart = (values: string, directory = 'chart') => ({
  [`${directory}/Chart.yaml`]: 'apiVersion: v2\nname: ship\nversion: 1.0.0\n',
  [`${directory}/values.yaml`]: `keep: 1\n${values}`,
})
const action = (inputs: string) => ({
  'action.yml': `name: A\ninputs:\n  keep: {}\n${inputs}runs: { using: node24, main: a.js }\n`,
})
const query = (fields: string) => ({ 'schema.graphql': `type Query { keep: Int ${fields} }` })
const DEPTH = 'Depth int `json:"depth"`'
const sized = (type: string) => crd({ size: { type } })

test.each<[string, Files, Files, Files, string]>([
  ['a new flag', main(), main('a'), main(), 'notice'],
  ['a released flag', main('a'), main('a', 'b'), main('b'), 'breaking'],
  ['one of each', main('a'), main('a', 'b'), main(), 'breaking,notice'],
  ['one of each in one finding', main('a'), main('a', 'b', 'c', 'd'), main(), 'breaking'],
  ['a new flag, after another break', main('z'), main('a'), main(), 'notice'],
  [
    'a flag that moved',
    { ...main(), ...flags('b.go', 'a', 'b') },
    { ...main('a'), ...flags('b.go', 'b') },
    { ...main(), ...flags('b.go', 'b') },
    'breaking',
  ],
  [
    'a new flag, with a file that is skipped',
    { ...main(), 'b.go': 'package main\nimport "flag"\nvar b = flag.Bool((' },
    main('a'),
    main(),
    'breaking',
  ],
  ['a new key', config('config/a.go', ''), config('config/a.go', DEPTH), config('config/a.go', ''), 'notice'],
  [
    'a key whose directory moved',
    config('old/config/a.go', DEPTH),
    config('config/a.go', DEPTH),
    config('config/a.go', ''),
    'breaking',
  ],
  ['a new export', library(''), library('export function f() {}'), library(''), 'notice'],
  [
    'a new parameter',
    library('export function f() {}'),
    library('export function f(a?: string) {}'),
    library('export function f() {}'),
    'notice',
  ],
  [
    'a method of a released class',
    library('export class A {}'),
    library('export class A { m() {} }'),
    library('export class A {}'),
    'notice',
  ],
  [
    'a new Rust method, named like one that another type lost',
    crate(struct('A', METHOD), struct('B')),
    crate(struct('A'), struct('B', METHOD)),
    crate(struct('A'), struct('B')),
    'notice',
  ],
  [
    'a released Rust method, whose type moved',
    crate(struct('A', METHOD), ''),
    crate('pub use crate::b::A;', struct('A', METHOD)),
    crate('pub use crate::b::A;', struct('A')),
    'breaking',
  ],
  ['a new field', proto(''), proto('int32 a = 2;'), proto('string a = 2;'), 'notice'],
  ['a field retyped twice', proto('double a = 2;'), proto('int32 a = 2;'), proto('string a = 2;'), 'breaking'],
  ['a field renamed, then removed', proto('int32 z = 2;'), proto('int32 a = 2;'), proto(''), 'breaking'],
  ['a new property', crd({}), sized('string'), sized('integer'), 'notice'],
  ['a property retyped twice', sized('boolean'), sized('string'), sized('integer'), 'breaking'],
  ['a property retyped and back', sized('integer'), sized('string'), sized('integer'), 'notice'],
  ['a new value, after another break', chart('z: 1'), chart('a: 1'), chart(''), 'notice'],
  [
    'a value under one that was retyped',
    chart('a: text'),
    chart('a: { b: 1, c: 1 }'),
    chart('a: { c: 1 }'),
    'breaking',
  ],
  ['a value whose chart moved', chart('a: 1', 'old'), chart('a: 1'), chart(''), 'breaking'],
  ['a new input, after another break', action('  z: {}\n'), action('  a: {}\n'), action(''), 'notice'],
  ['a released input', action('  a: {}\n'), action('  a: { default: b }\n'), action(''), 'breaking'],
  ['a new GraphQL field, after another break', query('z: Int'), query('a: Int'), query(''), 'notice'],
  ['a released GraphQL field', query('a: String'), query('a: Int'), query(''), 'breaking'],
  ['a new protocol', {}, csi('v0.3.0'), csi('v1.0.0'), 'notice'],
  ['a protocol moved twice', csi('v0.2.0'), csi('v0.3.0'), csi('v1.0.0'), 'breaking'],
  ['a protocol whose module moved', csi('v0.3.0', 'old/go.mod'), csi('v0.3.0'), csi('v1.0.0'), 'breaking'],
  ['a floor of a new package', {}, node('>=18'), node('>=20'), 'notice'],
  ['a floor raised twice', node('>=16'), node('>=18'), node('>=20'), 'breaking'],
  ['a floor that the release lacked', node('*'), node('>=18'), node('>=20'), 'breaking'],
  ['a server whose module moved', server(28, 'old/go.mod'), server(28), server(29), 'breaking'],
])('%s', async (_, files, base, head, expected) => {
  expect((await judge({ 'v1.0.0': { files } }, base, head)).severities).toBe(expected)
})

const [WITH, WITHOUT] = [flags('cli/main.go', 'keep', 'a'), flags('cli/main.go', 'keep')]
const WEB = { 'web/index.html': '' }

test.each<[string, Record<string, Tag>, string | undefined]>([
  ['no tag', {}, undefined],
  ['only a pre-release and a moving tag', { 'v1.0.0-rc.1': { files: WITHOUT }, v1: { files: WITHOUT } }, undefined],
  ['a release that has the base', { 'v1.0.0': { files: WITHOUT, hasBase: true } }, undefined],
  ['an old release and much work since', { 'v1.0.0': { files: WITHOUT, days: 800, lacks: 51 } }, undefined],
  ['an old release and little work since', { 'v1.0.0': { files: WITHOUT, days: 800 } }, 'v1.0.0'],
  [
    'a later patch that has the backport',
    { 'v1.0.0': { files: WITH }, 'v1.0.1': { files: WITHOUT, days: -9 } },
    undefined,
  ],
  ['its own series', { 'cli-v1.0.0': { files: WITHOUT }, 'v2.0.0': { files: WITH } }, 'cli-v1.0.0'],
  [
    'its own, while a neighbour is busier',
    { 'cli/v1.0.0': { files: WITHOUT, days: 300 }, 'web/v2.0.0': { files: WITH } },
    'cli/v1.0.0',
  ],
  [
    'its own, given up for the plain one',
    { 'cli-v1.0.0': { files: WITHOUT, days: 300 }, 'v2.0.0': { files: WITH } },
    undefined,
  ],
  ["the plain one, and a neighbour's", { 'v1.0.0': { files: WITHOUT }, '@a/web@2.0.0': { files: WITH } }, 'v1.0.0'],
  [
    "the plain one, given up for a neighbour's",
    { 'v1.0.0': { files: WITHOUT, days: 300 }, 'web-v2.0.0': { files: WITH } },
    undefined,
  ],
  ['one that names no directory', { 'v1.0.0': { files: WITHOUT }, 'ship-2.0.0': { files: WITH } }, undefined],
])('with %s', async (_, tags, named) => {
  const { findings } = await judge(tags, { ...WITH, ...WEB }, { ...WITHOUT, ...WEB })
  const tag = /released in `(.*)`\.$/.exec(findings[0]?.message ?? '')?.[1]
  expect([findings[0]?.severity, tag]).toEqual([named ? 'notice' : 'breaking', named])
})

test('reads are spent only on a breaking finding, and first on its own files', async () => {
  const tags = { 'v1.0.0': { files: { ...main('a'), ...flags('other/b.go', 'b') } } }
  expect((await judge(tags, main(), main('b'))).asked).toEqual([])
  expect((await judge(tags, main('a'), main())).asked).toEqual(['tags', 'main.go', 'main.go'])
})

test('past the limit of files, or if the tags cannot be read, a finding stays breaking', async () => {
  const many = Object.fromEntries(Array.from({ length: 1001 }, (_, n) => [`p/${n}.go`, 'package p']))
  expect((await judge({ 'v1.0.0': { files: { ...main(), ...many } } }, main('a'), main())).severities).toBe('breaking')
  const refuse = () => Promise.reject(new GitHubError('no', 403))
  const history = { tags: refuse, compare: refuse, changesSince: refuse }
  expect((await checkCompatibility({ ...changeOf(main('a'), main()), history })).findings).toMatchObject([
    { severity: 'breaking' },
  ])
})

test.each([
  ['v1.1.0', 'breaking'],
  ['v1.1.0-rc.1', 'notice'],
  ['chart-v1.1.0', 'notice'],
])('a base that is tagged %s gives %s', async (name, severity) => {
  const chart = { 'chart/Chart.yaml': 'name: ship' }
  // Its files lack the flag, so a search that went on would give a notice.
  const tags = { 'v1.0.0': { files: main() }, [name]: { files: main(), isBase: true } }
  const { severities } = await judge(tags, { ...chart, ...main('depth') }, { ...chart, ...main() })
  expect(severities).toBe(severity)
})

test("a Go name is looked for in its own package's past, and in no other's", async () => {
  const module = (sail: string, deck: string) => ({
    'go.mod': 'module example.com/ship',
    'sail/sail.go': `package sail\nfunc Keep() {}\n${sail}`,
    'deck/deck.go': `package deck\n${deck}`,
  })
  const tags = { 'v1.0.0': { files: module('', 'func Scrub() {}') } }
  const { severities, asked } = await judge(tags, module('func Hoist() {}', ''), module('', ''))
  expect(severities).toBe('notice')
  expect(asked).not.toContain('deck/deck.go')
})
