import { expect, test } from 'vitest'
import { checkCompatibility } from '../../../../src/policy/index.js'
import { changeOf, reportOn } from '../../../support/change.js'

const [BOTH, ONE] = ['export const hoist = 1\nexport const reef = 1\n', 'export const hoist = 1\n']
const npm = (fields = {}, path = 'package.json') => ({ [path]: JSON.stringify({ name: 'ship', ...fields }) })
const SHIP = npm({ exports: './dist/index.js' })
const many = (length, make) => Object.fromEntries(Array.from({ length }, (_, at) => make(at)))

/** The import paths that lose `reef` when this file does. */
async function losers(files, path, settings?) {
  const { findings, skipped } = await reportOn({ ...files, [path]: BOTH }, { ...files, [path]: ONE }, settings)
  expect(skipped).toEqual([])
  return findings.map(({ message }) => /`reef` in `(.*?)`/.exec(message)?.[1])
}

test.each([
  [{}, 'index.js', 'ship'],
  [{ main: 'lib' }, 'lib/index.js', 'ship'],
  [{ main: 'lib/index.js' }, 'src/index.tsx', 'ship'],
  [{ main: 'dist/ship.cjs.js', module: 'dist/ship.esm.js' }, 'src/index.ts', 'ship'],
  [{ types: 'types/index.d.ts', main: 'index.js' }, 'types/index.d.ts', 'ship'],
  [{ publishConfig: { access: 'public' } }, 'src/index.ts', 'ship'],
  [
    { exports: { import: { types: './dist/types/index.d.ts', default: './dist/esm/index.mjs' } } },
    'src/index.ts',
    'ship',
  ],
  [{ main: 'dist/doc/index.js' }, 'src/doc/index.ts', 'ship'],
  [{ exports: { './types': './dist/types/index.js' } }, 'src/types/index.ts', 'ship/types'],
  [{ exports: { './*': './dist/parts/*.js' } }, 'src/parts/sail.ts', 'ship/sail'],
  [{ exports: { './*': './dist/*.js', './own/*': null } }, 'src/own/sail.ts', undefined],
  [{ exports: { './src/*': './src/*' } }, 'src/sail.ts', undefined],
  [{ exports: { './internal': './dist/internal.js' } }, 'src/internal.ts', undefined],
  [{ exports: './dist/index.js', private: true }, 'src/index.ts', undefined],
  [{ main: 'index.js', scripts: { start: 'node .' } }, 'index.js', undefined],
  [{ main: 'cli.js', bin: './cli.js' }, 'cli.js', undefined],
])('with %j, %s is promised as %s', async (fields, path, name) => {
  expect(await losers(npm(fields), path)).toEqual(name ? [name] : [])
})

test.each([
  [
    'tsconfig.json',
    '{ // built\n "compilerOptions": { "rootDir": "code", "outDir": "./made/", } }',
    'made/a.js',
    'code/a.ts',
  ],
  ['rollup.config.js', "export default { input: { a: './src/node/b.ts' } }", 'dist/a.js', 'src/node/b.ts'],
  ['tsup.config.ts', "export default { entry: ['src/public/a.ts'] }", 'dist/a.js', 'src/public/a.ts'],
  ['vite.config.ts', "const lib = { entry: resolve(__dirname, 'lib/b.ts') }", 'dist/a.js', 'lib/b.ts'],
])('%s leads back to the source', async (config, text, main, path) => {
  expect(await losers({ ...npm({ main }), [config]: text }, path)).toEqual(['ship'])
})

test('declarations for old compilers are not the API', async () => {
  const files = { ...npm({ exports: { 'types@<5': './old.d.ts', default: './dist/index.js' } }), 'old.d.ts': '' }
  expect(await losers(files, 'src/index.ts')).toEqual(['ship'])
})

test('an Action promises nothing, and `public` adds to what is promised', async () => {
  const action = { ...npm({ main: 'lib/main.js' }), 'action.yml': '' }
  expect(await losers(action, 'src/main.ts')).toEqual([])
  expect(await losers(action, 'src/main.ts', { public: ['src/*.ts'] })).toEqual(['src/main.ts'])
})

test('aliases and cycles of re-exports are followed', async () => {
  const files = {
    ...npm({ main: 'dist/index.js', imports: { '#b': './dist/b.js' } }),
    'tsconfig.json': '{ "compilerOptions": { "paths": { "@/*": ["./src/*"] } } }',
    'src/index.ts': "export * from '@/a'\nexport { loop } from './a'",
    'src/a.ts': "export * from './index.js'\nexport * from '#b'\nexport { loop } from '.'",
  }
  expect(await losers(files, 'src/b.ts')).toEqual(['ship'])
})

const workspace = (core) => ({
  ...npm({ main: 'dist/index.js', dependencies: { core: '*' } }, 'packages/a/package.json'),
  ...npm({ name: 'core', main: 'dist/index.js', ...core }, 'packages/b/package.json'),
  'packages/a/src/index.ts': "export * from 'core'",
})

test('a private package is promised through the one that re-exports it', async () => {
  expect(await losers(workspace({ private: true }), 'packages/b/src/index.ts')).toEqual(['ship'])
  expect(await losers(workspace({}), 'packages/b/src/index.ts')).toEqual(['core'])
})

test('a name that moves to another package and is re-exported breaks nobody', async () => {
  const after = { ...workspace({}), 'packages/b/src/index.ts': BOTH }
  expect((await reportOn({ ...after, 'packages/a/src/index.ts': BOTH }, after)).findings).toEqual([])
})

test('a dropped re-export is found on its line', async () => {
  const files = { ...SHIP, 'src/a.ts': ONE, 'src/b.ts': 'export const reef = 1' }
  const index = "export * from './a'\nexport * from './b'\n// end\n"
  const { findings } = await reportOn(
    { ...files, 'src/index.ts': index },
    { ...files, 'src/index.ts': index.replace(/.*b'\n/, '') },
  )
  expect(findings.map(({ path, line }) => [path, line])).toEqual([['src/index.ts', 2]])
})

test.each(['export function f(a: Id) {}', 'export const f: Id = make()', 'export class A { f: Id }'])(
  'a change to an unexported type is found on its line, for %s',
  async (use) => {
    const files = (type) => ({
      ...SHIP,
      'src/index.ts': `import type { Id } from './id'\n${use}`,
      'src/id.ts': `\n\nexport type Id = (a: ${type}) => void`,
    })
    const { findings } = await reportOn(files('string'), files('number'))
    expect(findings.map(({ path, line }) => [path, line])).toEqual([['src/id.ts', 3]])
  },
)

test('a module that a pattern exported is one finding', async () => {
  const after = { ...npm({ exports: { './*': './dist/*.js' } }), 'src/a.ts': ONE }
  const { findings } = await reportOn({ ...after, 'src/b.ts': BOTH }, after)
  expect(findings.map(({ message }) => message)).toEqual([expect.stringMatching(/^The module `ship\/b` is removed/)])
})

test.each([
  ['cannot be parsed', { 'src/index.ts': "export * from './a'", 'src/a.ts': 'export const = |>' }, 'src/a.ts'],
  [
    'is nested too deeply',
    { 'src/index.ts': `export type A = ${'['.repeat(50_000)}`, 'src/a.ts': BOTH },
    'src/index.ts',
  ],
  ['can no longer be found', { 'src/a.ts': BOTH }, 'src/index.ts'],
])('a file that %s is skipped, and reads as no removal', async (_, after, path) => {
  const before = { ...SHIP, 'src/index.ts': "export * from './a'", 'src/a.ts': BOTH }
  const { findings, skipped } = await reportOn(before, { ...SHIP, ...after })
  expect([findings, skipped.map((each) => each.path)]).toEqual([[], [path]])
})

test('types that take too much work to compare are skipped', async () => {
  const chain = Array.from({ length: 400 }, (_, at) => `export interface A${at + 1} extends A${at} { a${at}: 1 }`)
  const files = (type) => ({ ...SHIP, 'src/index.ts': [`interface A0 { a: ${type} }`, ...chain].join('\n') })
  const { skipped } = await reportOn(files('string'), files('number'))
  expect(skipped).toEqual([
    { path: 'src/index.ts', reason: expect.stringMatching(/over the limit of 3 million steps/) },
  ])
})

test('a package that grows large is read alike on both sides', async () => {
  const modules = many(299, (at) => [`src/m${at}.ts`, `export const f${at} = 1`])
  const index = Array.from({ length: 299 }, (_, at) => `export * from './m${at}'`).join('\n')
  const before = { ...SHIP, ...modules, 'src/index.ts': index, 'src/m7.ts': BOTH }
  const { findings } = await reportOn(before, { ...before, 'src/m7.ts': ONE, 'src/new.ts': '' })
  expect(findings.map(({ severity, path }) => [severity, path])).toEqual([['breaking', 'src/m7.ts']])
})

test('bodies, private code and additions cost no more reads', async () => {
  const file = (body, more) => ({
    ...SHIP,
    'src/index.ts': `import { ${body} } from './${body}'\nexport class A { a() { ${body}() } ${more && 'b() {}'} }\nexport interface B { ${more} }`,
  })
  const change = changeOf(file('x', ''), file('y', 'c?: 1'))
  await checkCompatibility(change)
  expect(change.rounds).toHaveLength(1)
})

test.each([
  ['export *', () => '*'],
  ['named re-exports', (at) => (at === 777 ? '{ reef }' : `{ f${at} }`)],
])('a large library of %s is read only near the change', async (_, clause) => {
  const modules = many(1000, (at) => [`src/m${at}.ts`, `export const f${at} = 1`])
  const index = Array.from({ length: 1000 }, (_, at) => `export ${clause(at)} from './m${at}'`).join('\n')
  const files = { ...SHIP, ...modules, 'src/index.ts': index }
  const change = changeOf({ ...files, 'src/m777.ts': BOTH }, { ...files, 'src/m777.ts': ONE })
  const { findings } = await checkCompatibility(change)
  expect(findings.map(({ path }) => path)).toEqual(['src/m777.ts'])
  expect(change.rounds.flat().length).toBeLessThan(110)
})
