import { FormatError } from './format-error.js'
import { type Block, templateLines } from './go-template.js'
import { isTemplated } from './helm.js'
import { itemsAt, parseYaml, scalarAt, type YamlNode } from './yaml.js'

/** An object that a manifest gives to whichever cluster it is applied to. */
export interface ManifestObject {
  readonly apiVersion: string
  readonly kind: string
  /** As written, so it may be templated. */
  readonly name: string | undefined
  /** That of its `apiVersion`. */
  readonly line: number
}

/** The objects of a YAML or JSON manifest, or a Helm template. One that depends on the cluster is left out. */
export function parseManifest(text: string): ManifestObject[] {
  // Jinja's conditions are not understood, so such a file must parse as it is.
  const mayBeHelm = text.includes('{{') && !/^[ \t]*\{%/m.test(text)
  if (mayBeHelm && /^[ \t#]*\{\{/m.test(text)) return templateObjects(text)
  try {
    return parseYaml(text).flatMap(objectsIn)
  } catch (error) {
    if (mayBeHelm && error instanceof FormatError) return templateObjects(text)
    throw error
  }
}

function objectsIn(node: YamlNode): ManifestObject[] {
  const [apiVersion, kind] = [scalarAt(node, 'apiVersion'), scalarAt(node, 'kind')?.text]
  if (!apiVersion || !kind) return []
  if (kind.endsWith('List')) return itemsAt(node, 'items').flatMap(objectsIn)
  return [{ apiVersion: apiVersion.text, kind, name: scalarAt(node, 'metadata', 'name')?.text, line: apiVersion.line }]
}

/** A `key: value` line of a template. */
interface Field {
  readonly key: string
  readonly value: string
  readonly column: number
  readonly line: number
  readonly block: Block | undefined
  readonly isGuarded: boolean
}

/** The arms of a template need not add up to YAML, so it is read by lines: top-level keys show by their column. */
function templateObjects(text: string): ManifestObject[] {
  const guards = new Guards()
  const objects: ManifestObject[][] = []
  let [fields, line] = [[] as Field[], 0]
  for (const { text: content, block, actions } of templateLines(text)) {
    line++
    guards.notice(actions, block)
    if (block?.isDefinition) continue
    if (/^---(\s|$)/.test(content)) {
      objects.push(documentObjects(fields))
      fields = []
    }
    const [, indent = '', key, rest = ''] = /^( *)["']?(\w+)["']? *:(\s.*|)$/.exec(content) ?? []
    // Only the shallowest keys so far, and names, can matter.
    if (key === undefined || (indent.length > (fields[0]?.column ?? Infinity) && key !== 'name')) continue
    if (indent.length < (fields[0]?.column ?? 0)) fields = []
    const value = (rest.split(/\s#/)[0] ?? '').trim().replace(/^["']|["']$/g, '')
    const spelling = key === 'name' ? [value, ...actions].join(' ') : value
    fields.push({ key, value: spelling, column: indent.length, line, block, isGuarded: guards.covers(block) })
  }
  return [...objects, documentObjects(fields)].flat()
}

/** More alternatives than any real template has for one document. */
const MAX_ALTERNATIVES = 50

function documentObjects(fields: readonly Field[]): ManifestObject[] {
  const [versions, kinds] = [
    fields.filter(({ key }) => key === 'apiVersion'),
    fields.filter(({ key }) => key === 'kind'),
  ]
  const excess = versions[MAX_ALTERNATIVES] ?? kinds[MAX_ALTERNATIVES]
  if (excess)
    throw new FormatError(`a document has over ${MAX_ALTERNATIVES} alternative kinds or versions`, excess.line)

  const metadata = fields.findIndex(({ key }) => key === 'metadata')
  const name = metadata >= 0 && fields[metadata + 1]?.key === 'name' ? fields[metadata + 1]?.value : undefined
  const choices = kinds.flatMap((kind) => {
    const beside = versions.filter(({ block }) => block === kind.block)
    return (beside.length > 0 ? beside : versions).map((version) => ({ kind, version }))
  })
  const versionsOf = new Map<string, Set<string>>()
  for (const { kind, version } of choices) {
    versionsOf.set(kind.value, (versionsOf.get(kind.value) ?? new Set<string>()).add(version.value))
  }
  return choices
    .filter(({ kind, version }) => versionsOf.get(kind.value)?.size === 1 && !kind.isGuarded && !version.isGuarded)
    .filter(({ kind, version }) => !isTemplated(kind.value) && !isTemplated(version.value))
    .map(({ kind, version }) => ({ apiVersion: version.value, kind: kind.value, name, line: version.line }))
}

/** Tells which blocks of a template may depend on the cluster. */
class Guards {
  readonly #variables = new Set<string>()
  readonly #verdicts = new Map<Block | undefined, boolean>([[undefined, false]])
  /** The template has refused to install on some clusters, which guards all that follows. */
  #hasRefused = false

  /** Takes each line's actions, in order. */
  notice(actions: readonly string[], block: Block | undefined): void {
    if (actions.length === 0) return
    let isGuarded = this.covers(block)
    for (const action of actions) {
      isGuarded ||= this.#asksCluster(action)
      const variable = /^(\$\w+)\s*:?=/.exec(action)?.[1]
      if (variable && isGuarded) this.#variables.add(variable)
      if (isGuarded && /^fail\b/.test(action)) this.#hasRefused = true
    }
  }

  covers(block: Block | undefined): boolean {
    const unjudged: Block[] = []
    // An arm depends on the arms before it, and the first on the block around it.
    for (let arm = block; arm && !this.#verdicts.has(arm); arm = arm.previousArm ?? arm.outer) unjudged.push(arm)
    for (const arm of unjudged.reverse()) {
      this.#verdicts.set(arm, this.#verdicts.get(arm.previousArm ?? arm.outer) || this.#asksCluster(arm.action))
    }
    return this.#hasRefused || this.#verdicts.get(block) === true
  }

  /** What a named template asks is out of sight, so it is given the benefit of the doubt. */
  #asksCluster(action: string): boolean {
    if (/\.Capabilities\b|(^|[\s(])(include|lookup)\s/.test(action)) return true
    return (action.match(/\$\w+/g) ?? []).some((variable) => this.#variables.has(variable))
  }
}
