import { readFileSync } from 'node:fs'
import { Ajv } from 'ajv'
import { load } from 'js-yaml'
import { expect, test } from 'vitest'
import { generatedFiles } from '../scripts/generated-files.js'

test.each(Object.entries(generatedFiles()).map(([path, content]) => ({ path, content })))(
  '$path is up to date, or else run `npm run generate`',
  ({ path, content }) => {
    expect(readFileSync(path, 'utf8')).toBe(content)
  },
)

const validate = new Ajv({ strict: false }).compile(JSON.parse(generatedFiles()['plimsoll.schema.json']))

test('the JSON Schema refuses what the parser does', () => {
  const texts = ['lables: {}', 'labels: { size: maybe }', 'commands: { close: true }', 'version: 2']
  expect(texts.map((text) => validate(load(text)))).toEqual([false, false, false, false])
})
