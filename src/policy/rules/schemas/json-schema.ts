import { posix } from 'node:path'
import { code } from '../../../core/text.js'
import { mentionsCrd } from '../../formats/schema/crd.js'
import { nodeAt, parseYaml, scalarAt, type YamlNode } from '../../formats/yaml.js'
import type { Change, RuleFinding } from '../../rule.js'
import { documentChanges, documentFinding, isWorthReporting, loadSchema } from './documents.js'
import { changedDocuments, pathsOf } from './openapi-documents.js'
import { isWanted, peekAll, type SchemaFile, withinBudget } from './schema-files.js'

export const title = 'A JSON Schema accepts less'
export const page = 'json-schema'

const META_SCHEMA = /^https?:\/\/json-schema\.org\//
const MENTION = /\$schema["']?\s*:\s*["']?https?:\/\/json-schema\.org\//
const SCHEMA_NAME = /(^|[/._-])schema\.(json|ya?ml)$/
const KEYWORD = /\b(properties|definitions|defs|oneOf|anyOf|allOf)["']?\s*:/

/** JSON Schemas that turn away files which they accepted. */
export async function check(change: Change): Promise<RuleFinding[]> {
  const candidates = await peekAll(change)
  const hasCrd = candidates.some(({ head }) => typeof head === 'string' && mentionsCrd(head))
  const judged = await Promise.all(candidates.map((candidate) => judge(change, candidate, hasCrd)))
  if (judged.every((findings) => findings.length === 0)) return []
  // The `openapi` rule knows whether a schema is for requests or responses.
  const inApis = new Set((await changedDocuments(change)).documents.flatMap(pathsOf))
  return judged.flat().filter(({ path }) => !inApis.has(path))
}

async function judge(change: Change, candidate: SchemaFile, hasCrd: boolean): Promise<RuleFinding[]> {
  const { file } = candidate
  const { path, previousPath = path } = file
  const looksRight = (text: string): boolean => MENTION.test(text) || (SCHEMA_NAME.test(path) && KEYWORD.test(text))
  if (file.status === 'added' || file.status === 'removed' || !isWanted(candidate, looksRight, SCHEMA_NAME)) return []
  if (belongsToChart(change, path)) return []
  const [{ base, head } = {}] = await change.versions([file], (text) => parseYaml(text)[0])
  if (!base || !head || !isJsonSchema(base, path) || !isJsonSchema(head, path)) return []
  // Editors' schemas for custom resources are generated from the CRDs.
  if (hasCrd && nodeAt(head, 'properties', 'apiVersion') && nodeAt(head, 'properties', 'kind')) return []

  const [was, is] = await Promise.all([
    loadSchema(change, { side: 'base', path: previousPath }, base),
    loadSchema(change, { side: 'head', path }, head),
  ])
  const differences = withinBudget(change, path, () => documentChanges(was, is)) ?? []
  const owner = posix.basename(path)
  for (const { kind, name } of differences)
    if (kind === 'added') change.noteAddition?.(`${code(name)} in ${code(owner)}`)
  // Another schema that was edited is judged by itself.
  const isOwn = (other: string): boolean =>
    other === path || change.files.some((added) => added.path === other && added.status === 'added')
  return differences
    .filter((difference) => isWorthReporting(difference) && isOwn(difference.place.path))
    .map((difference) => {
      const finding = documentFinding(owner, `The schema ${code(owner)}`, difference)
      const [hurt, advice] =
        finding.severity === 'breaking'
          ? [
              'Files that were valid may be rejected.',
              'Keep accepting them, or publish this as a new version of the schema.',
            ]
          : ['Files that rely on it may be affected.', 'Say so in the release notes.']
      return { ...finding, message: `${finding.message} ${hurt}`, advice }
    })
}

function isJsonSchema(root: YamlNode, path: string): boolean {
  if (['openapi', 'swagger', 'apiVersion'].some((key) => scalarAt(root, key))) return false
  const dialect = scalarAt(root, '$schema')?.text
  if (dialect !== undefined) return META_SCHEMA.test(dialect)
  const keywords = ['properties', 'definitions', '$defs', 'oneOf', 'anyOf', 'allOf', 'items']
  return SCHEMA_NAME.test(path) && keywords.some((keyword) => nodeAt(root, keyword))
}

/** `helm-value` judges a chart's schema, and so speaks for a file that it is generated from. */
function belongsToChart(change: Change, path: string): boolean {
  const { dir, base } = posix.parse(path)
  if (base === 'values.schema.json') return true
  return base.startsWith('values.schema.') && change.touchedPaths.has(posix.join(dir, 'values.schema.json'))
}
