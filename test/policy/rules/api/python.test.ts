import fc from 'fast-check'
import { expect, test } from 'vitest'
import { checkCompatibility } from '../../../../src/policy/index.js'
import { changeOf, reportOn } from '../../../support/change.js'

const PROJECT = { 'pyproject.toml': '[project]\nname = "ship"\n' }
const INIT = 'ship/__init__.py'

/** Text alone is the package's `__init__.py`. At the head, null removes a file. */
function sides(before, after) {
  const [was, is] = [before, after].map((each) => (typeof each === 'string' ? { [INIT]: each } : each))
  const base = { ...PROJECT, [INIT]: '', ...was }
  const present = (files) => Object.fromEntries(Object.entries(files).filter(([, text]) => text !== null)) as any
  return [present(base), present({ ...base, ...is })] as const
}

async function told(before, after, settings?) {
  const { findings, skipped } = await reportOn(...sides(before, after), settings)
  expect(skipped).toEqual([])
  return findings
    .filter(({ rule }) => rule === 'api')
    .map(({ severity, message }) => `${severity}: ${message.split('. ')[0].replaceAll('`', '')}`)
}

const cls = (head: string, ...lines: string[]) =>
  `class ${head}:\n${['pass', ...lines].map((line) => `  ${line}\n`).join('')}`
const data = (options: string, ...lines: string[]) => `@dataclass${options}\n${cls('A', ...lines)}`
const F = 'def f(): ...\n'
const getattr = (name: string) =>
  `def __getattr__(name):\n  if name == "${name}":\n    return 1\n  raise AttributeError(name)\n`
const METHOD = 'def m(self): ...'
const LOOK_UP = 'def __getattr__(self, name): return self._fields[name]'
const FORWARD = 'def __getattr__(self, name): return getattr(self._inner, name)'
const impl = (init: string, text = F) => ({ [INIT]: init, 'ship/_impl.py': text })

test.each([
  [F, '', 'function ship.f is removed'],
  [cls('A', LOOK_UP, METHOD), cls('A', LOOK_UP), 'method ship.A.m is removed'],
  [`@public\n${cls('A', METHOD)}`, `@public\n${cls('A')}`, 'method ship.A.m is removed'],
  ['def f(a=1, b=2, **k): ...', 'def f(b=2, **k): ...', 'function ship.f no longer has the parameter a'],
  [
    cls('A(NamedTuple)', 'a: int').replace(/^/, 'from typing import NamedTuple\n'),
    data('(frozen=True)', 'a: int'),
    'class ship.A no longer derives from NamedTuple',
  ],
  [F, `if TYPE_CHECKING:\n  ${F}`, 'function ship.f is removed'],
  [F, `${F}del f`, 'function ship.f is removed'],
  [F, getattr('g'), 'function ship.f is removed'],
  [getattr('g'), '', 'name ship.g is removed'],
  [F, `async ${F}`, 'function ship.f is now async'],
  [`async ${F}`, F, 'function ship.f is no longer async'],
  [F, '@functools.cache\ndef f(a): ...', 'function ship.f now requires a'],
  ['@own\ndef f(a): ...', `@own\n${F}`, 'function ship.f no longer takes a'],
  ['def f(a): ...', 'def f(a, /): ...', 'function ship.f takes a only by position'],
  ['def f(a, **rest): ...', 'def f(a): ...', 'function ship.f no longer takes **rest'],
  ['def f(a): ...', impl('from ._impl import f'), 'function ship.f no longer takes a'],
  ['a = 0', cls('a'), 'variable ship.a is now a class'],
  [cls('A'), 'def A(): ...', 'class ship.A is now a function'],
  [impl('from ._impl import *'), { 'ship/_impl.py': '' }, 'function ship.f is removed'],
  [impl('from ship._impl import f as g'), '', 'function ship.g is removed'],
  [impl('from ._impl import f\n__all__ = []\n__all__ += ["f"]'), { 'ship/_impl.py': '' }, 'function ship.f is removed'],
  [{ 'ship/a.py': 'from os import sep as sep' }, { 'ship/a.py': '' }, 'name ship.a.sep is removed'],
  [
    { 'ship/a/b.py': F, 'ship/a/c.py': F },
    { 'ship/a/b.py': null, 'ship/a/c.py': null },
    'package ship.a is removed, with b and c',
  ],
  [{ 'ship/fast.pyi': F }, { 'ship/fast.pyi': '' }, 'function ship.fast.f is removed'],
  [cls('A', 'def m(self): ...'), '', 'class ship.A is removed'],
  [cls('B', 'def m(self): ...') + cls('A(B)'), cls('B') + cls('A(B)'), 'method ship.B.m is removed'],
  [cls('_B', 'def m(self): ...') + cls('A(_B)'), cls('_B') + cls('A(_B)'), 'method ship.A.m is removed'],
  [cls('B') + cls('A(B)'), cls('B') + cls('A'), 'class ship.A no longer derives from B'],
  [cls('A(ValueError)'), cls('A(TypeError)'), 'class ship.A no longer derives from ValueError'],
  [cls('A'), cls('A', 'def __init__(self, a): ...'), 'constructor ship.A.__init__ now requires a'],
  [
    cls('A', 'def __init__(self): self.a, self.b = 1, 2'),
    cls('A', 'def __init__(self): self.a = 1'),
    'attribute ship.A.b is removed',
  ],
  [cls('A', 'def __enter__(self): ...'), cls('A'), 'method ship.A.__enter__ is removed'],
  [cls('A', 'def m(self): ...'), cls('A', '@property', 'def m(self): ...'), 'method ship.A.m is now a property'],
  [
    cls('A', '@staticmethod', 'def m(): ...'),
    cls('A', 'def m(self): ...'),
    'method ship.A.m can no longer be called on the class',
  ],
  [
    cls('A', '@property', 'def p(self): ...', '@p.setter', 'def p(self, v): ...'),
    cls('A', '@property', 'def p(self): ...'),
    'property ship.A.p can no longer be set',
  ],
  [data('', 'a: int'), data('', 'a: int', 'b: int'), 'constructor ship.A.__init__ now requires b'],
  [data('', 'a: int'), data('(kw_only=True)', 'a: int'), 'constructor ship.A.__init__ takes a only by name'],
  [data('', 'a: int'), data('(frozen=True)', 'a: int'), 'class ship.A is now frozen'],
  [cls('A(Enum)', 'X = 1'), cls('A(Enum)'), 'member ship.A.X is removed'],
  [
    cls('A(ABC)'),
    cls('A(ABC)', '@abstractmethod', 'def m(self): ...'),
    "class ship.A gains the method m, which users' subclasses lack",
  ],
  [
    cls('A(Protocol[T])'),
    cls('A(Protocol[T])', 'def m(self): ...'),
    "protocol ship.A gains the method m, which users' implementations lack",
  ],
])('breaking: %j to %j', async (before, after, message) => {
  expect(await told(before, after)).toEqual([`breaking: The ${message}`])
})

test.each([
  ['def f():\n  """This is experimental."""', ''],
  ['experimental_mode = 1', ''],
  [{ 'ship/experimental/a.py': F }, { 'ship/experimental/a.py': '' }],
  [F, 'from other import *'],
  [cls('A', METHOD), cls('A', LOOK_UP)],
  [cls('A', METHOD), `@adds\n${cls('A')}`],
  [cls('A', FORWARD, METHOD), cls('A', FORWARD)],
  [cls('A', LOOK_UP, 'a = 1'), cls('A', LOOK_UP)],
  ['def f(*, a=1, **options): ...', 'def f(**options): ...'],
  [F, 'def __getattr__(name):\n  return getattr(other, name)'],
  [`${F}__all__ = ["f"]`, `${F}__all__ = []`],
  ['def f(old): ...', '@renamed("old", "new")\ndef f(new): ...'],
  ['def f(**options): ...', 'def f(*, a=1): ...'],
  [cls('A(other.Base)', 'def m(self): ...'), cls('A(other.Base)')],
  [cls('A', '@cached_property', 'def p(self): ...'), cls('A', '@property', 'def p(self): ...')],
])('a notice: %j to %j', async (before, after) => {
  expect(await told(before, after)).toEqual([expect.stringMatching(/^notice/)])
})

test.each([
  ['def f(a: int = 1) -> int: ...\nb = 1', 'def f(a: str = "") -> str: ...\nb = 2'],
  ['def _f(): ...\nT = TypeVar("T")\nlog = logging.getLogger()\nimport os\nfrom os import sep', ''],
  ['for name in names:\n  f = make(name)\nif __name__ == "__main__":\n  a = 1', ''],
  [`${F}__all__ = []`, '__all__ = []'],
  ['def f():\n  """For internal use."""', ''],
  [{ ...impl(''), 'ship/a.py': 'from ._impl import f' }, { 'ship/a.py': '' }],
  [
    { ...impl(''), 'ship/a/__init__.py': 'from .._impl import f\ndef g(): f()' },
    { 'ship/a/__init__.py': 'def g(): ...' },
  ],
  [{ [INIT]: 'from . import a', 'ship/a.py': F }, ''],
  [{ 'ship/a.py': F }, { 'ship/a.py': null, 'ship/a/__init__.py': 'from .b import f', 'ship/a/b.py': F }],
  [F, { [INIT]: null, 'src/ship/__init__.py': F }],
  [F, impl('from ._impl import *')],
  [F, 'from ._compiled import f'],
  [F, { [INIT]: 'from ._compiled import *', 'ship/__init__.pyi': F }],
  [{ 'ship/fast.pyi': F }, { 'ship/fast.pyi': null }],
  [{ 'ship/a.py': F }, { 'ship/a.py': null, 'ship/a.pyx': F }],
  [F, 'def g(): ...\nf = g'],
  [F, getattr('f')],
  [F, `def g():\n  a = (\n${F}`],
  [F, impl('lazy from ._impl import f')],
  [F, 'try:\n  from fast import f\nexcept ImportError:\n  f = None'],
  [F, 'def f[T = int]():\n  a ?? b\n'],
  ['def f(__a, _own=1): ...', 'def f(b, /): ...'],
  ['def f(a): ...', '@overload\ndef f(): ...\n@overload\ndef f(a): ...\ndef f(a=1): ...'],
  ['def f() -> Awaitable[int]: ...', `async ${F}`],
  ['@click.command()\ndef f(a): ...', '@click.command()\ndef f(b): ...'],
  [
    cls('A', 'def __getitem__(self, key, _own=1): ...', 'def __repr__(self): ...'),
    cls('A', 'def __getitem__(self, at): ...'),
  ],
  [cls('A', 'def __init__(self): self.a = 1'), cls('A', 'def __init__(self): self._go()', 'def _go(self): self.a = 1')],
  [cls('A', 'def __init__(self, a): self.a = a'), data('', 'a: int', 'b: list = field(default_factory=list)')],
  [cls('A(dict)', 'def get(self): ...'), cls('A(dict)')],
  [cls('A(Exception)') + cls('B(Enum)'), cls('A(ValueError)') + cls('B(IntEnum)')],
  [cls('B') + cls('A(B)'), `${cls('C')}B = C\n${cls('A(C)')}`],
  [
    { [INIT]: 'from .a import *\nx = 1', 'ship/a.py': 'from . import *\nfrom . import y as y' },
    'from .a import *\nfrom .a import y\nx = y',
  ],
  [cls('A(B)') + cls('B(A)') + F, `${cls('A(B)') + cls('B(A)')}def f(a=1): ...`],
])('nothing: %j to %j', async (before, after) => {
  expect(await told(before, after)).toEqual([])
})

const toml = (more: string) => ({ 'pyproject.toml': `${PROJECT['pyproject.toml']}${more}` })
const only = (path: string, text: string) => ({ 'pyproject.toml': null, [path]: text })
test.each([
  [{}, 'src/other/__init__.py', 'other.f'],
  [{}, 'ship.py', 'ship.f'],
  [{}, 'src/ship/deck/a.py', 'ship.deck.a.f'],
  [{ 'pyproject.toml': '[project]\nname = "acme-ship"' }, 'acme/ship/__init__.py', 'acme.ship.f'],
  [toml('[tool.setuptools.package-dir]\n"" = "code"'), 'code/boat/__init__.py', 'boat.f'],
  [toml('[tool.hatch.build.targets.wheel]\npackages = ["code/boat"]'), 'code/boat/__init__.py', 'boat.f'],
  [
    only('pyproject.toml', '[tool.poetry]\nname = "a"\npackages = [{ include = "b", from = "c" }]'),
    'c/b/d.py',
    'b.d.f',
  ],
  [only('setup.cfg', '[metadata]\nname = a\n[options]\npackage_dir =\n  = code\n'), 'code/b/__init__.py', 'b.f'],
  [only('setup.py', 'setup(name="a", py_modules=["b"])'), 'b.py', 'b.f'],
  [only('libs/a/setup.py', 'setup(packages=find_packages())'), 'libs/a/b/__init__.py', 'b.f'],
  [toml('[project.scripts]\nship = "ship:main"'), INIT, 'ship.f'],
  [{ ...toml('[project.scripts]\nship = "ship.a:main"'), [INIT]: '' }, 'ship/a.py', undefined],
  [toml('classifiers = ["Private :: Do Not Upload"]'), INIT, undefined],
  [toml('[tool.uv]\npackage = false'), INIT, undefined],
  [{ 'uv.lock': '' }, INIT, undefined],
  [{ 'manage.py': '' }, INIT, undefined],
  [only('pyproject.toml', '[tool.ruff]'), INIT, undefined],
  [{ [INIT]: '' }, 'scripts/__init__.py', undefined],
  [{ [INIT]: '' }, 'noxfile.py', undefined],
  [{ [INIT]: '' }, 'ship/_deck/a.py', undefined],
  [{ [INIT]: '' }, 'ship/test_a.py', undefined],
])('with %j, %s promises %s', async (files, path, name) => {
  const found = await told({ [INIT]: null, ...files, [path]: F }, { [path]: '' })
  expect(found).toEqual(name ? [`breaking: The function ${name} is removed`] : [])
})

test.each([
  [{}, 'ship/_deck/a.py', 'ship._deck.a.f'],
  [{ 'pyproject.toml': null }, 'ship/a.py', 'ship.a.f'],
])('`public` adds to what is promised: %j, %s', async (files, path, name) => {
  const found = await told({ ...files, [path]: F }, { [path]: '' }, { public: [path] })
  expect(found).toEqual([`breaking: The function ${name} is removed`])
})

test('a dropped re-export is reported on its own line', async () => {
  const before = impl('import os\nfrom ._impl import f\nimport sys\n')
  const { findings } = await reportOn(...sides(before, 'import os\nimport sys\n'))
  expect(findings).toMatchObject([{ path: INIT, line: 2 }])
})

test.each(['macro! f\n', 'def f(a ?? b): ...\n', `${'('.repeat(50_000)}\n`])(
  'a file whose declarations cannot be parsed is skipped by name (%#)',
  async (text) => {
    const report = await reportOn(...sides(impl('from ._impl import *'), { 'ship/_impl.py': text }))
    expect(report).toMatchObject({ findings: [], skipped: [{ path: 'ship/_impl.py' }] })
  },
)

test('a change to a body reads no other file, and one to a large package only what it needs', async () => {
  const many = Object.fromEntries(
    Array.from({ length: 500 }, (_, at) => [`ship/m${at}.py`, cls('B', 'def m(self): ...')]),
  )
  const before = {
    ...many,
    'ship/a.py': `from .m7 import B\n${cls('A(B)', 'def m(self): return 1', 'def n(self): ...')}`,
  }
  const run = async (...members: string[]) => {
    const change = changeOf(...sides(before, { 'ship/a.py': `from .m7 import B\n${cls('A(B)', ...members)}` }))
    return [(await checkCompatibility(change)).findings.map(({ message }) => message), change.rounds.flat().length]
  }
  expect(await run('def m(self): return 2', 'def n(self): ...')).toEqual([[], 2])
  expect(await run()).toEqual([[expect.stringContaining('`ship.a.A.n` is removed')], 5])
})

test('just the names that are gone are reported, wherever the rest move and however lines end', async () => {
  const fates = fc.array(fc.tuple(fc.constantFrom('stays', 'moves', 'goes'), fc.nat(2)), { maxLength: 6 })
  await fc.assert(
    fc.asyncProperty(fates, fc.boolean(), async (names, isWindows) => {
      const text = (...kept: string[]) =>
        names
          .map(([fate, form], at) =>
            kept.includes(fate) ? [`def n${at}(a): ...\n`, cls(`n${at}`), `n${at} = 1\n`][form] : '',
          )
          .join('')
      const saved = (source: string) => (isWindows ? `\uFEFF${source.replaceAll('\n', '\r\n')}` : source)
      const after = impl(saved(`from ._impl import *\n${text('stays')}`), saved(text('moves')))
      const found = await told(text('stays', 'moves', 'goes'), after)
      expect(found.map((each) => /^breaking: .*(n\d) is removed/.exec(each)?.[1] ?? each).sort()).toEqual(
        names.flatMap(([fate], at) => (fate === 'goes' ? [`n${at}`] : [])),
      )
    }),
    { seed: 14, numRuns: 50 },
  )
})
