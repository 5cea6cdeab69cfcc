import { expect, test } from 'vitest'
import { reportOn } from '../../../support/change.js'
import { define, program, verdictsOf } from '../../../support/go.js'

const OWN = `func option(fs *flag.FlagSet, help, name string) {
fs.String(name, "", help)
}
func (o *Options) text(name string) {
option(o.fs, "", name)
}
`
const tree = (body: string) => ({ 'main.go': program(body, '"flag"; "example.org/env"') + OWN })
const edit = (before: string, after: string) => verdictsOf('flag', tree(before), tree(after))
const WRAPPED = [
  'b.StringVar("old", "Some help.", "info", &o.Old)',
  'b.EnumVar("old", "Some " + "more help.", "a", &o.Old, "a", "b")',
  'b.RegexpVar("old", "Some help.", nil, &o.Old)',
  'addBoolFlag(cmd, "old", false, "Some help.")',
  'flagutil.Strings(cmd.Flags(), &o.Old, "old", "Some help.")',
  'option(fs, "", "old")',
  'o.text("old")',
]

test.each(WRAPPED)('%s defines a flag', async (call) => {
  expect(await edit(call, '')).toEqual(['breaking: The flag --old is removed'])
  expect(await edit(define('old'), call)).toEqual([])
  expect(await edit(call, define('old'))).toEqual([])
})

test.each([
  'env.StringVar("old", "Some help.", "", &o.Old)',
  'b.StringVar("OLD", "Some help.", "", &o.Old)',
  'requireFlag("old", "It is needed.")',
  'flagError("old", "It is wrong.")',
  'addStringFlag(cmd, nameOf(x), "old", "Some help.")',
  'o.Add("old", "Some help.")',
])('losing %s is nothing', async (call) => {
  expect(await edit(call, '')).toEqual([])
})

test('a rename names the successor', async () => {
  expect(await edit(WRAPPED[0], WRAPPED[0].replace('"old"', '"new"'))).toEqual([
    'breaking: The flag --old is removed, and --new seems to replace it',
  ])
})

test("a wrapper's flag leaves the ids of other findings alone", async () => {
  const ids = async (body) => (await reportOn(tree(body), tree(''))).findings.map(({ id }) => id)
  const plain = define('a', 'b', 'c')
  expect(await ids(`${plain}\n${WRAPPED[0]}`)).toEqual(expect.arrayContaining(await ids(plain)))
})
