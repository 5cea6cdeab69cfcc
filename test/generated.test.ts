import { readdirSync, readFileSync } from 'node:fs'
import { Ajv } from 'ajv'
import { load } from 'js-yaml'
import { expect, test } from 'vitest'
import { generatedFiles } from '../scripts/generated-files.js'
import { problemsOf } from './support/config.js'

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

test('every config in the docs is valid, to the parser and to the JSON Schema', () => {
  const pages = [
    'README.md',
    ...readdirSync('docs', { recursive: true, encoding: 'utf8' })
      .filter((name) => name.endsWith('.md'))
      .map((name) => `docs/${name}`),
  ]
  const examples = pages
    .flatMap((page) => Array.from(readFileSync(page, 'utf8').matchAll(/^```yaml\n(.*?)^```/gms), ([, text]) => text))
    .filter((text) => /^(labels|lifecycle|compatibility|commands):/m.test(text))
  expect(examples.length).toBeGreaterThan(3)
  expect(examples.flatMap(problemsOf)).toEqual([])
  expect(examples.filter((text) => !validate(load(text)))).toEqual([])
})
