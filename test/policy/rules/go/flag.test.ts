import { expect, test } from '@jest/globals'
import { reportOn } from '../../../support/change.js'

/** A program whose statements start on line 4. */
const program = (body: string, imports = '"flag"') => `package main\nimport (${imports};)\nfunc main() {\n${body}\n}\n`
const define = (...names: string[]) =>
  names.map((name) => `fs.StringVar(&o.V${name.length}, "${name}", "", "About ${name}.")`).join('\n')
const verdict = async (base: Record<string, string>, head: Record<string, string>) => {
  const { findings, skipped } = await reportOn(base, head)
  return [
    ...findings.map(({ severity, path, line }) => `${severity} ${path}:${line}`),
    ...skipped.map(({ path }) => `skipped ${path}`),
  ]
}
const edit = (before: string, after: string, imports?: string) =>
  verdict({ 'main.go': program(before, imports) }, { 'main.go': program(after, imports) })

test.each([
  ['flag.String("old", "", "Help.")'],
  ['flag.BoolFunc("old", "Help.", set)'],
  ['set.Var(&value, "old", "Help.")'],
  ['cmd.PersistentFlags().StringSliceVarP(\n&o.A, // why\n`old`,\n"o", nil, "Help.",\n)'],
])('%s defines a flag', async (call) => {
  expect(await edit(call, '')).toEqual(['breaking main.go:1'])
})

test('a removal sits where the flag was', async () => {
  expect(await edit(define('a', 'old', 'bb'), define('a', 'bb'))).toEqual(['breaking main.go:5'])
})
