import { readFileSync } from 'node:fs'
import { code, table } from '../src/core/text.js'
import type { JsonSchema } from './json-schema.js'

const HEADING = ['Key', 'Default', 'Meaning']
/** Their keys repeat those of another section, which their description names. */
const NOT_EXPANDED = [
  'commands',
  'compatibility.branches',
  'compatibility.rules',
  'lifecycle.issues',
  'lifecycle.pulls',
]

export function configPage(schema: JsonSchema): string {
  const sections = Object.entries(propertiesOf(schema))
  const isTable = ([name, section]: [string, JsonSchema]): boolean => rows(name, section).length > 1
  const plain = sections.filter((section) => !isTable(section)).flatMap(([name, section]) => rows(name, section))
  const tables = sections
    .filter(isTable)
    .map(
      ([name, section]) =>
        `## ${code(name)}\n\n${section.description}\n\n${table(HEADING, rows(name, section).slice(1))}`,
    )
  const reference = [`## Top-level keys\n\n${table(HEADING, plain)}`, ...tables].join('\n\n')
  return readFileSync('scripts/config.md', 'utf8').replace('{{keys}}', () => reference)
}

function branchesOf(schema: JsonSchema): JsonSchema[] {
  return schema.anyOf?.flatMap(branchesOf) ?? [schema]
}

function propertiesOf(schema: JsonSchema): Record<string, JsonSchema> {
  const entries = branchesOf(schema).flatMap((branch) => Object.entries(branch.properties ?? {}))
  return Object.fromEntries(entries.flatMap(([name, child]) => (typeof child === 'object' ? [[name, child]] : [])))
}

function rows(path: string, schema: JsonSchema): string[][] {
  const shown = JSON.stringify(schema.default)
  const row = [
    code(path),
    shown === undefined || ['{}', '[]'].includes(shown) ? '' : code(shown),
    schema.description ?? '',
  ]
  if (!schema.description) throw new Error(`the config key ${path} has no description`)
  if (NOT_EXPANDED.includes(path)) return [row]

  const items = branchesOf(schema).find(({ type }) => type === 'array')?.items
  const [prefix, parent] = typeof items === 'object' && !Array.isArray(items) ? [`${path}[]`, items] : [path, schema]
  return [row, ...Object.entries(propertiesOf(parent)).flatMap(([name, child]) => rows(`${prefix}.${name}`, child))]
}
