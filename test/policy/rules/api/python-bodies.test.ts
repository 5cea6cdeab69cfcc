import fc from 'fast-check'
import { expect, it } from 'vitest'
import { gapsIn } from '../../../../src/policy/rules/api/python/bodies.js'
import { parseModule } from '../../../../src/policy/rules/api/python/module.js'

const LONG = 'total = first + second + third'
const hidden = (source: string) => gapsIn(source).map(({ span }) => source.slice(...span))

it.each([
  [`def f():\n  ${LONG}  # sum\nx = 1`, [LONG.slice(1, -1)]],
  [`def f():\n  """${LONG}"""\n  ${LONG}`, [LONG, LONG.slice(1, -1)]],
  [`def __init__(self):\n  self.${LONG}`, []],
  [`def __getattr__(name):\n  def inner():\n    ${LONG}`, []],
  [`def f():\n  ${LONG} + (\ndef g(): pass`, []],
  [`def f():\n  ${LONG} + '\ndef g(): ''`, []],
  [`def f():\n  ${LONG}\n\t\t\tpass`, []],
  [`def f():\n  ${LONG} + f"{a["#"]}"`, []],
])('keeps from the parser only what is safe in %j', (source, expected) => {
  expect(hidden(source)).toEqual(expected)
})

it('finds the same names, lines and marks whatever a body holds', () => {
  const statement = fc.constantFrom(
    LONG,
    's = """\ndef fake():\n  pass\n"""',
    "s = 'a\\'(#' + r'\\\\'",
    'x = [\n1,  # )\n]',
    'x = 1 + \\\n2',
    '# def fake(): "',
    'def inner(a):\n      return "é😀"',
    's = f"{a["b"]}{{"',
  )
  fc.assert(
    fc.property(fc.array(statement), (statements) => {
      const body = [...statements, 'warn(self.mast, DeprecationWarning)'].map((each) => `    ${each}\n`).join('')
      const source = `class A:\n  def f(self):\n${body}def g(): pass\n`
      const { bindings } = parseModule(source, 'a.py')
      expect([...bindings.keys()]).toEqual(['A', 'g'])
      expect(bindings.get('g')?.line).toBe(source.split('\n').length - 1)
      expect(bindings.get('A')).toMatchObject({ mentioned: ['mast'] })
      expect(bindings.get('A').members.get('f').isDeprecated).toBe(true)
    }),
    { seed: 1, numRuns: 50 },
  )
})
