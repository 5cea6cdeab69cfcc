// Loads the files that CONTRIBUTING.md tells you to write, registers them for this file's tests alone, and runs its tests.
import { join, resolve } from 'node:path'
import { compileFunction } from 'node:vm'
import { transformSync } from 'esbuild'
import * as vitest from 'vitest'
import { BUILT_IN_COMMANDS, HANDLERS, JOBS } from '../../src/features/registry.js'
import { RULES } from '../../src/policy/rules/registry.js'
import { blocksOf } from './pages.js'

const files = new Map(blocksOf('ts').map(({ tags: [path], text }) => [path, text]))
const pathOf = (importer, name) => (name.startsWith('.') ? join(importer, '..', name).replace(/js$/, 'ts') : name)

const modules = new Map([['vitest', vitest]])
for (const [path, text] of files) {
  for (const [, name] of text.matchAll(/ from '(\..*)'/g)) {
    const imported = pathOf(path, name)
    if (!files.has(imported)) modules.set(imported, await import(resolve(imported)))
  }
}

function load(path, source = files.get(path)) {
  const { code } = transformSync(source, { loader: 'ts', format: 'cjs', supported: { 'dynamic-import': false } })
  const module = { exports: {} }
  const require = (name) => modules.get(pathOf(path, name)) ?? load(pathOf(path, name))
  compileFunction(code, ['module', 'require'])(module, require)
  return module.exports
}

const loadLine = (registry, wrap) => load(registry, `export default ${wrap(files.get(registry))}`).default
const [{ default: feature }] = await loadLine('src/features/registry.ts', (line) => `async () => [${line}]`)()
const rules = loadLine('src/policy/rules/registry.ts', (line) => `{ ${line} }`)

vitest.beforeAll(() => {
  const additions = [
    [BUILT_IN_COMMANDS, feature.commands],
    [HANDLERS, feature.handlers],
    [JOBS, feature.jobs],
  ]
  for (const [list, added] of additions) list.push(...added)
  Object.assign(RULES, rules)
  return () => {
    for (const [list, added] of additions) list.length -= added.length
    for (const name of Object.keys(rules)) delete RULES[name]
  }
})

for (const path of files.keys()) if (path.endsWith('.test.ts')) load(path)
