import { expect, test } from 'vitest'
import { checkCompatibility } from '../../../../src/policy/index.js'
import { changeOf, reportOn } from '../../../support/change.js'

const module = (others: Record<string, string>, text = '') => ({
  'go.mod': 'module example.com/ship',
  'sail/sail.go': `package sail\n${text}`,
  ...others,
})
const files = (amount: number, text: string) =>
  Object.fromEntries(Array.from({ length: amount }, (_, at) => [`sail/s${at}.go`, text]))
const skippedFor = (limit: string) => ({
  findings: [],
  skipped: [{ path: 'sail/sail.go', reason: `It was not checked: its package is over the limit of ${limit}.` }],
})

test('a package of over 3,000 files is skipped before they are read', async () => {
  const others = files(3000, 'package sail')
  const source = changeOf(module(others, 'func Hoist() {}'), module(others))
  expect(await checkCompatibility(source)).toMatchObject(skippedFor('3000 files'))
  expect(source.rounds.flat().length).toBeLessThan(10)
})

test('a package of over 40 MB is skipped', async () => {
  const others = files(9, 'x'.repeat(4_900_000))
  const python = (text: string) => ({
    'pyproject.toml': '[project]\nname = "sail"',
    'sail/__init__.py': text,
    ...Object.fromEntries(Object.entries(others).map(([path, body]) => [path.replace('.go', '.py'), `# ${body}`])),
  })
  expect(await reportOn(python('def hoist(): ...'), python(''))).toMatchObject({
    findings: [],
    skipped: [{ path: 'sail/__init__.py', reason: expect.stringContaining('limit of 40 MB') }],
  })
})

test.each(['sail/zz_generated.deepcopy.go', 'sail/bindata.go'])('a change to only %s reads nothing', async (path) => {
  const source = changeOf(module({ [path]: 'package sail\nfunc Asset() {}' }), module({ [path]: 'package sail' }))
  expect((await checkCompatibility(source)).findings).toEqual([])
  expect(source.rounds).toEqual([])
})

test('a large generated file is read only if it changed, and still keeps a name that moves there', async () => {
  const path = 'sail/zz_generated.conversion.go'
  const base = module({ [path]: 'package sail' }, 'func Convert() {}')
  const untouched = changeOf(base, module({ [path]: 'package sail' }))
  expect((await checkCompatibility(untouched)).findings).toMatchObject([{ severity: 'breaking' }])
  expect(untouched.rounds.flat()).not.toContain(`head:${path}`)
  expect((await reportOn(base, module({ [path]: 'package sail\nfunc Convert() {}' }))).findings).toEqual([])
})
