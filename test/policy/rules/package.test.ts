import { expect, test } from 'vitest'
import { reportOn } from '../../support/change.js'
import { findingsFor, matching } from '../../support/findings.js'

const npm = (fields: object) => JSON.stringify({ name: 'ship', version: '1.0.0', ...fields }, null, 2)
const ESM = { type: 'module' }
const WITHOUT_API = { rules: { api: 'off' } } as const

test.each([
  [
    { exports: { '.': './a.js', './b': './b.js', './c': './c.js' } },
    { exports: { '.': './a.js', './c': './c.js' } },
    /^breaking package.json:6 .* `ship\/b`/,
  ],
  [{ exports: { './b': './b.js' } }, { exports: { './*': './*.js' } }],
  [{ exports: { './b': './b.js' } }, { exports: { './*': './*.js', './b': null } }, /^breaking .* `ship\/b`/],
  [{ exports: { './*': './*.js' } }, { exports: { './b': './b.js' } }, /^notice/],
  [{ exports: { './internal': './b.js' } }, { exports: './a.js' }, /^notice/],
  [{ main: 'a.js' }, { exports: './a.js' }, /^notice package.json:4 .* gains `exports`/],
  [{ main: 'a.js' }, { exports: { '.': './a.js', './*': './*' } }],
  [{ main: 'a.js' }, { exports: { './*': './*.js' } }, /^breaking .* entry point `ship`/],
  [{ bin: 'a.js' }, { bin: { ship: 'b.js' } }],
  [{ bin: { ship: 'a.js', boat: 'a.js' } }, { bin: 'a.js' }, /^breaking .* binary `boat`/],
  [{ bin: 'a.js' }, { bin: 'a.js', ...ESM }],
  [{ main: 'a.js' }, { main: 'a.js', ...ESM }, /^breaking package.json:5 .* ESM-only/],
  [{ main: 'a.js' }, { main: 'a.cjs', ...ESM }],
  [{ exports: './a.js' }, { exports: { import: './a.js', require: './b/a.js' }, ...ESM }],
  [{ exports: { import: './a.mjs', require: './a.js' } }, { exports: { import: './a.mjs' } }, /^breaking .* ESM-only/],
  [{ files: ['dist'] }, { files: ['dist'], ...ESM }, /^breaking .* ESM-only/],
  [{}, ESM],
  [
    { main: 'a.js', private: true },
    { main: 'a.js', private: true, ...ESM },
  ],
  [{ main: 'a.js' }, { main: 'a.js', private: true }, /^notice .* no longer published/],
  [{ main: 'a.js' }, { main: 'a.js', name: 'boat' }, /^breaking package.json:2 .* renamed to `boat`/],
  [{ exports: { './b': './b.js' } }, { exports: './a.ts', publishConfig: { exports: { './b': './b.js' } } }],
])('package.json: %j becomes %j', async (before, after, expected?) => {
  expect(await findingsFor({ 'package.json': npm(before) }, { 'package.json': npm(after) }, WITHOUT_API)).toEqual(
    matching('package', expected ? [expected] : []),
  )
})

const LIBRARY = npm({ main: 'a.js' })
const BUILT = { files: [], scripts: { build: 'node build.mjs' } }
const python = (rest: string) => ({ 'pyproject.toml': `[project]\nname = "ship"\n${rest}\n` })
const extras = (line: string) => python(`[project.optional-dependencies]\n${line}`)
const crate = (rest: string) => ({ 'c/Cargo.toml': `[package]\nname = "ship"\nversion = "1.0.0"\n${rest}\n` })
const CFG = { 'setup.cfg': '[metadata]\nname = Ship\n[options.entry_points]\nconsole_scripts =\n  sail = ship:main\n' }
const setup = (rest: string, above = '') => ({
  'setup.py': `from setuptools import setup\nNAME = 'ship'\n${above}\nsetup(\n  name=NAME,\n  ${rest}\n)\n`,
})
const YAML = setup("extras_require={\n'a': ['x'],\n'yaml': ['y'],\n},")
const LIB = { 'c/src/lib.rs': '' }
const defaults = (list: string, rest = 'std = []') => crate(`[features]\ndefault = [${list}]\n${rest}`)
const OPTIONAL = '[dependencies]\nserde = { version = "1", optional = true }\n'

test.each([
  [
    'a package goes',
    { 'a/package.json': LIBRARY },
    { 'a/package.json': null },
    /^breaking a\/package.json:1 .* `ship` is removed/,
  ],
  ['a package moves', { 'a/package.json': LIBRARY }, { 'a/package.json': null, 'b/package.json': LIBRARY }],
  [
    'the stub of a subpath goes',
    { 'a/package.json': npm({ name: 'ship/a', main: 'a.js' }) },
    { 'a/package.json': null },
  ],
  ['a copy goes', { 'a/package.json': LIBRARY, 'b/package.json': LIBRARY }, { 'a/package.json': null }],
  ['an example goes', { 'examples/a/package.json': LIBRARY }, { 'examples/a/package.json': null }],
  ['a scaffold changes', { 'a/package.json': '{ <% a' }, { 'a/package.json': '{ <% b' }],
  [
    'the build still makes CommonJS',
    { 'package.json': npm(BUILT), 'build.mjs': "format: 'cjs'" },
    { 'package.json': npm({ ...BUILT, ...ESM }) },
  ],
  [
    'an extra goes',
    extras('a = ["x"]\nyaml = ["y"]\nb = []'),
    extras('a = ["x"]\nb = []'),
    /^breaking pyproject.toml:5 .* extra `yaml`/,
  ],
  ['an extra is respelled', extras('a_b = ["x"]'), extras('A-b = ["x"]')],
  ["contributors' extra goes", extras('dev = ["x"]'), python('')],
  ['an extra becomes a dependency', extras('a = ["x>1"]'), python('dependencies = ["X"]'), /^notice/],
  ['extras become dynamic', extras('a = ["x"]'), python('dynamic = ["optional-dependencies"]')],
  ['a name gains a comment', CFG, { 'setup.cfg': CFG['setup.cfg'].replace('Ship', 'Ship # ours') }],
  ['a script changes manifest', CFG, { 'setup.cfg': null, ...python('scripts = { sail = "ship:main" }') }],
  [
    'a script is lost on the way',
    CFG,
    { 'setup.cfg': null, ...python('') },
    /^breaking pyproject.toml:1 .* script `sail`/,
  ],
  ['a project goes back to setup.py', python(''), { 'pyproject.toml': null, 'setup.py': 'setup(name="ship")' }],
  ['setup.py loses an extra', YAML, setup("extras_require={\n'a': ['x'],\n},"), /^breaking setup.py:8 .* extra `yaml`/],
  ['setup.py keeps extras in a variable', YAML, setup('extras_require=e', "e = dict(a=['x'])\ne['yaml'] = ['y']")],
  ['setup.py computes its extras', YAML, setup('extras_require=e', 'e = {}\ne.update(more)')],
  ['setup.py computes its arguments', YAML, setup('**more')],
  ['setup.py computes its name', YAML, { 'setup.py': 'from setuptools import setup\nsetup(name=about.title)' }],
  ['extras move to setup.cfg', YAML, { ...setup(''), 'setup.cfg': '[options.extras_require]\na = x\nyaml = y' }],
  ['an extra is lost on the way', YAML, { 'setup.py': null, ...extras('a = ["x"]') }, /^breaking .* extra `yaml`/],
  [
    'setup.py loses a script',
    setup("entry_points={'console_scripts': ['sail = ship:main']}"),
    setup(''),
    /^breaking setup.py:6 .* script `sail`/,
  ],
  ['a default goes', defaults('"std"'), defaults(''), /^breaking c\/Cargo.toml:5 .* feature `std` by default/],
  ['a default comes through another', defaults('"std"'), defaults('"full"', 'std = []\nfull = ["std"]')],
  ['a default feature goes whole', defaults('"std"'), defaults('', ''), /^breaking .* removes the feature `std`/],
  [
    'a library goes',
    { ...crate(''), ...LIB },
    { 'c/src/lib.rs': null },
    /^breaking c\/src\/lib.rs:1 .* library `ship`/,
  ],
  ["a program's library goes", { ...crate(''), ...LIB, 'c/src/main.rs': '' }, { 'c/src/lib.rs': null }, /^notice/],
  ['a library is renamed', { ...crate(''), ...LIB }, crate('[lib]\nname = "boat"'), /^breaking .* `ship`.* `boat` now/],
  [
    'a library is only for C',
    { ...crate(''), ...LIB },
    crate('[lib]\ncrate-type = ["cdylib"]'),
    /^breaking .* library/,
  ],
  [
    'a library moves',
    { ...crate(''), ...LIB },
    { ...crate('[lib]\npath = "a.rs"'), 'c/src/lib.rs': null, 'c/a.rs': '' },
  ],
  ['a program gains a library', crate(''), { ...crate('[lib]\nname = "boat"'), ...LIB }],
  ['a feature goes', crate('[features]\nstd = []\n_x = []'), crate(''), /^breaking .* feature `std`/],
  ['an unstable feature goes', crate('[features]\nunstable-x = []'), crate(''), /^notice/],
  [
    'a dependency goes that its comment calls internal',
    crate('[dependencies]\r\n# Only for rustc, and not part of\r\n# the stable interface.\r\nx = { optional = true }'),
    crate(''),
    /^notice .* `x`. Its comment/,
  ],
  [
    'a feature goes that follows an internal one',
    crate('[features]\n# Internal feature\nx = []\n# Logs internal state\nlog = []'),
    crate('[features]\nx = []'),
    /^breaking .* feature `log`/,
  ],
  ['an implicit feature is spelled out', crate(OPTIONAL), crate(`${OPTIONAL}[features]\nserde = ["dep:serde"]`)],
  [
    'an implicit feature is hidden',
    crate(OPTIONAL),
    crate(`${OPTIONAL}[features]\njson = ["dep:serde"]`),
    /^breaking .* `serde`/,
  ],
  ['a private crate goes', crate('publish = false'), { 'c/Cargo.toml': null }],
  [
    'a crate of a private workspace goes',
    { ...crate('publish.workspace = true'), 'Cargo.toml': 'workspace.package.publish = false' },
    { 'c/Cargo.toml': null },
  ],
  ['a binary goes', crate('[[bin]]\nname = "a"\npath = "a.rs"'), crate(''), /^breaking .* binary `a`/],
  ['a binary is left for Cargo to find', { ...crate('[[bin]]\nname = "a"'), 'c/src/bin/a.rs': '' }, crate('')],
  [
    "a binary's source goes",
    { ...crate(''), 'c/src/bin/a.rs': '' },
    { 'c/src/bin/a.rs': null },
    /^breaking c\/src\/bin\/a.rs:1 .* binary `a`/,
  ],
  [
    "a binary's source moves",
    { ...crate(''), 'c/src/bin/a.rs': '' },
    { 'c/src/bin/a.rs': null, 'c/src/bin/a/main.rs': '' },
  ],
])('%s', async (_, base, edits, expected?) => {
  expect(await findingsFor(base, edits, WITHOUT_API)).toEqual(matching('package', expected ? [expected] : []))
})

test.each(['', '{ "name": "ship",', npm({ name: 'a ship', main: 'a.js' })])(
  'a manifest that becomes %j is skipped, not removed',
  async (text) => {
    const { findings, skipped } = await reportOn({ 'package.json': LIBRARY }, { 'package.json': text }, WITHOUT_API)
    expect([findings, skipped]).toMatchObject([[], [{ path: 'package.json' }]])
  },
)
