import { posix } from 'node:path'
import { groupBy } from '../../../core/grouping.js'
import type { ChangedFile } from '../../../core/source.js'
import { code } from '../../../core/text.js'
import { CHART_FILES } from '../../formats/chart.js'
import type { Schema } from '../../formats/schema/schema.js'
import { parseYaml, type YamlNode } from '../../formats/yaml.js'
import type { Change, RuleFinding } from '../../rule.js'
import { baseLines } from '../base-lines.js'
import { documentChanges, loadSchema } from '../schemas/documents.js'
import { peekAll, withinBudget } from '../schemas/schema-files.js'
import { type Chart, chartFindings, hasNews, needsTemplates } from './findings.js'
import { Templates } from './templates.js'
import { valueChanges } from './values.js'

export const title = 'A Helm value changed'
export const page = 'helm'

const [VALUES, SCHEMA] = ['values.yaml', 'values.schema.json']

/** Values that a chart's users can no longer set as they did. */
export async function check(change: Change): Promise<RuleFinding[]> {
  const edited = change.files.filter(({ status }) => status === 'modified' || status === 'renamed')
  const charts = groupBy(edited, ({ path }) => posix.dirname(path))
  return (await Promise.all(Array.from(charts, ([directory, files]) => judge(change, directory, files)))).flat()
}

async function judge(change: Change, directory: string, files: readonly ChangedFile[]): Promise<RuleFinding[]> {
  const [manifest] = await Promise.all([manifestIn(change, directory), peekAll({ ...change, files })])
  if (manifest === undefined) return []
  const [valuesFile, schemaFile] = [VALUES, SCHEMA].map((name) =>
    files.find(({ path }) => posix.basename(path) === name),
  )
  const versions = await change.versions(files, parseFirst)
  if (versions.length < files.length) return []
  const [values, schemas] = [valuesFile, schemaFile].map((file) => versions.find(({ path }) => path === file?.path))
  const [valuesPath, schemaPath] = [posix.join(directory, VALUES), posix.join(directory, SCHEMA)]
  const baseDirectory = posix.dirname(files[0]?.previousPath ?? valuesPath)

  const changes = valueChanges(values?.base, values?.head)
  const name = nameIn(manifest) ?? posix.basename(directory)
  // Git takes a deleted chart's file for the origin of a new chart's that is like it.
  if (baseDirectory !== directory && nameIn(await manifestIn(change, baseDirectory, 'base')) !== nameIn(manifest))
    return []
  for (const { path } of changes.added) change.noteAddition?.(`${code(path.join('.'))} in the chart ${code(name)}`)
  const schemaOf = (side: 'base' | 'head', path: string, node: YamlNode | undefined): Promise<Schema> | undefined =>
    node && loadSchema(change, { side, path }, node)
  const [was, is] = await Promise.all([
    schemaOf('base', posix.join(baseDirectory, SCHEMA), schemas?.base),
    schemaOf('head', schemaPath, schemas?.head),
  ])
  const differences = was && is ? withinBudget(change, schemaPath, () => documentChanges(was, is)) : []
  if (!differences || !hasNews(changes, differences)) return []

  const isNeeded = needsTemplates(changes, differences)
  const [base, head, defaults, schema, isSubchart] = await Promise.all([
    isNeeded ? Templates.of(change, { side: 'base', path: baseDirectory }) : undefined,
    isNeeded ? Templates.of(change, { side: 'head', path: directory }) : undefined,
    change.peek({ side: 'head', path: valuesPath }),
    isNeeded && !is ? change.read({ side: 'head', path: schemaPath }, parseFirst) : { parsed: undefined },
    /.\/charts\/[^/]+$/.test(directory) && manifestIn(change, posix.join(directory, '../..')).then(Boolean),
  ])
  const untouched = values ? { parsed: values.head } : await change.read({ side: 'head', path: valuesPath }, parseFirst)
  if (schema === 'skipped' || untouched === 'skipped') return []
  const comments = typeof defaults === 'string' ? defaults.matchAll(/^[ \t]*#[ \t#]*([\w.-]+):/gm) : []
  const commented = new Set(Array.from(comments, ([, key = '']) => key))
  const chart: Chart = {
    name,
    valuesPath,
    defaults: untouched.parsed,
    atHead: valuesFile ? await baseLines(change, valuesFile) : () => 1,
    evidence: base &&
      head && { base, head, commented, schema: is ?? (await schemaOf('head', schemaPath, schema.parsed)) },
  }
  const findings = withinBudget(change, schemaPath, () => chartFindings(chart, changes, differences)) ?? []
  // Users install the parent, which may set these values for them.
  return isSubchart ? findings.map((finding) => ({ ...finding, severity: 'notice' })) : findings
}

function nameIn(manifest = ''): string | undefined {
  return /^name:\s*["']?([\w.-]+)/m.exec(manifest)?.[1]
}

function parseFirst(text: string): YamlNode | undefined {
  return parseYaml(text)[0]
}

/** The text of `Chart.yaml`. Undefined if the directory is no chart. */
async function manifestIn(
  change: Change,
  directory: string,
  side: 'base' | 'head' = 'head',
): Promise<string | undefined> {
  const texts = await Promise.all(CHART_FILES.map((name) => change.peek({ side, path: posix.join(directory, name) })))
  return texts.find((text) => typeof text === 'string')
}
