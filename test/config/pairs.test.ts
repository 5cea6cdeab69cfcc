import { expect, test } from 'vitest'
import { parseConfigText } from '../../src/config/parse.js'

const parse = (section: string) => parseConfigText('plimsoll.yml', `compatibility: { ${section} }`, [])
const pair = (value: string) => `{ name: A, values: [{ file: a }, ${value}] }`

test('a path loses its leading ./, and a prefix keeps its spaces', () => {
  expect(parse(`pairs: [${pair('{ file: ./.b/c, key: [d, 0], after: " v" }')}]`)).toMatchObject({
    config: { compatibility: { pairs: [{ values: [{ file: 'a' }, { file: '.b/c', key: ['d', '0'], after: ' v' }] }] } },
  })
})

test.each([
  [`pairs: [${pair('')}]`, 'pairs[0].values needs from 2 to 10 values'],
  [`pairs: [${pair('{ file: "*.go" }')}]`, "values[1].file must be one file's path"],
  [`pairs: [${pair('{ file: ../b }')}]`, "values[1].file must be one file's path"],
  [`pairs: [${pair('{ file: b, after: " " }')}]`, 'values[1].after must be one line'],
  [`pairs: [${pair('{ file: b, regex: c }')}]`, 'values[1].regex is not a known key'],
  [`pairs: [${pair('{ file: b }')}, ${pair('{ file: c }')}]`, 'pairs has two pairs with the same name'],
  ['apiDocs: { api: api/ }', 'apiDocs.docs is missing'],
  ['apiDocs: { api: [], docs: docs/ }', 'apiDocs.api needs at least one glob'],
])('%s is refused', (section, message) => {
  expect(parse(section)).toMatchObject({ problems: [{ message: expect.stringContaining(message) }] })
})
