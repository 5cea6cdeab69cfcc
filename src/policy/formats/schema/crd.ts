import { FormatError } from '../format-error.js'
import { isTemplated, maskTemplate } from '../helm.js'
import { itemsAt, parseYaml, scalarAt, type YamlNode } from '../yaml.js'
import { child, isOpen, isTrue, isUnknown, itemsOf, type Located, textOf } from './located.js'

export interface Crd {
  /** `metadata.name`. Where a template decides it, the kind stands in. */
  readonly name: string
  readonly kind: string | undefined
  readonly isNameKnown: boolean
  readonly root: Located
  readonly spec: Located
  readonly versions: ReadonlyMap<string, CrdVersion>
  /** False where a template may supply more versions. */
  readonly areVersionsKnown: boolean
  /** Whether the whole CRD keeps unknown fields: `implied` is the default of v1beta1. */
  readonly preserves: 'stated' | 'implied' | undefined
}

export interface CrdVersion {
  readonly entry: Located
  /** Undefined where a template decides. */
  readonly isServed: boolean | undefined
  readonly isStorage: boolean | undefined
  readonly isDeprecated: boolean | undefined
  /** Undefined where a template may supply it; an empty mapping where there is none. */
  readonly schema: Located | undefined
  /** Whether it has each subresource. Undefined where a template decides. */
  readonly subresources: Readonly<Record<Subresource, boolean | undefined>>
}

export const SUBRESOURCES = ['status', 'scale'] as const
type Subresource = (typeof SUBRESOURCES)[number]

/** A cheap test. Kustomize patches and lists of resources name the kind too, but no plural. */
export function mentionsCrd(text: string): boolean {
  return /\bkind["']?\s*:\s*["']?CustomResourceDefinition\b/.test(text) && /\bplural["']?\s*:/.test(text)
}

/** The CRDs of a manifest, a `List` or a Helm template. */
export function parseCrds(text: string, path: string): Crd[] {
  return documentsOf(text)
    .flatMap((node) => (scalarAt(node, 'kind')?.text.endsWith('List') ? itemsAt(node, 'items') : [node]))
    .flatMap((node) => crdOf({ node, path, line: node.line, name: '' }) ?? [])
}

function documentsOf(text: string): YamlNode[] {
  if (!text.includes('{{')) return parseYaml(text)
  try {
    return parseYaml(maskTemplate(text))
  } catch (error) {
    // A plain manifest may have stray braces in a description.
    try {
      return parseYaml(text)
    } catch (plainError) {
      throw plainError instanceof FormatError ? error : plainError
    }
  }
}

function crdOf(root: Located): Crd | undefined {
  const spec = child(root, 'spec')
  const names = child(spec, 'names')
  if (textOf(child(root, 'kind')) !== 'CustomResourceDefinition' || !spec || !(names || isOpen(spec))) return undefined
  const [name, kind] = [knownText(child(child(root, 'metadata'), 'name')), knownText(child(names, 'kind'))]
  const label = name ?? kind
  if (label === undefined) return undefined

  // In v1beta1, a lone `version` may stand for the list.
  const listed = itemsOf(child(spec, 'versions')).map((entry) => ({ entry, name: child(entry, 'name') }))
  const lone = child(spec, 'version')
  const entries = listed.length === 0 && lone ? [{ entry: lone, name: lone }] : listed
  const versions = new Map<string, CrdVersion>()
  let areVersionsKnown = !isUnknown(spec, 'versions')
  for (const { entry, name } of entries) {
    const text = knownText(name)
    if (text === undefined) areVersionsKnown = false
    else versions.set(text, versionOf(entry, spec, entry === lone))
  }
  const preserves = preservation(root, spec)
  return { name: label, kind, isNameKnown: name !== undefined, root, spec, versions, areVersionsKnown, preserves }
}

function versionOf(entry: Located, spec: Located, isLone: boolean): CrdVersion {
  const flag = (key: string, byDefault: boolean): boolean | undefined => {
    const value = child(entry, key)
    if (isUnknown(entry, key)) return undefined
    return value ? isTrue(value) : byDefault
  }
  const holder = child(entry, 'schema') ?? child(spec, 'validation')
  const none: Located = { ...entry, node: { kind: 'map', line: entry.line, entries: new Map() } }
  // In v1beta1, the versions may share their subresources.
  const stated = child(entry, 'subresources') ?? child(spec, 'subresources')
  const offers = (name: Subresource): boolean | undefined =>
    child(stated, name) ? true : isOpen(stated ?? (isLone ? spec : entry)) ? undefined : false
  return {
    entry,
    subresources: { status: offers('status'), scale: offers('scale') },
    isServed: flag('served', true),
    isStorage: flag('storage', isLone),
    isDeprecated: flag('deprecated', false),
    schema: child(holder, 'openAPIV3Schema') ?? (isOpen(holder ?? (isLone ? spec : entry)) ? undefined : none),
  }
}

function preservation(root: Located, spec: Located): Crd['preserves'] {
  const stated = child(spec, 'preserveUnknownFields')
  if (stated) return isTrue(stated) ? 'stated' : undefined
  return textOf(child(root, 'apiVersion'))?.endsWith('/v1beta1') ? 'implied' : undefined
}

export function knownText(located: Located | undefined): string | undefined {
  const text = textOf(located)
  return text === undefined || isTemplated(text) ? undefined : text
}
