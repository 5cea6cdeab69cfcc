import { code } from '../../../core/text.js'
import type { Budget } from '../../formats/schema/budget.js'
import { type Crd, type CrdVersion, knownText, SUBRESOURCES } from '../../formats/schema/crd.js'
import { child, isTrue, isUnknown, itemsOf, type Located } from '../../formats/schema/located.js'
import { PRESERVE, Schema } from '../../formats/schema/schema.js'
import type { RuleFinding } from '../../rule.js'
import { SchemaComparison } from './comparison.js'
import type { Kind, SchemaDifference } from './differences.js'
import { findingsOf, type ScopedDifference } from './findings.js'

/** What changed between two revisions of one CRD. */
export function crdChanges(base: Crd, head: Crd, budget: Budget): RuleFinding[] {
  const differences = [...outlineChanges(base, head)].map((difference) => inVersion(difference, ''))
  const read = (schema: Located, { preserves }: Crd): Schema =>
    new Schema([schema], { budget, follow: () => undefined, prunes: !preserves })
  for (const [version, was] of base.versions) {
    const is = head.versions.get(version)
    if (was.isServed === false || !is || is.isServed === false) continue
    for (const difference of subresourceChanges(was, is)) differences.push(inVersion(difference, version))
    if (!was.schema || !is.schema) continue
    const comparison = new SchemaComparison('resource')
    for (const difference of comparison.differences(read(was.schema, base), read(is.schema, head))) {
      // A CRD that keeps unknown fields throughout needs no flag on each of them.
      if (difference.kind === 'closed' && head.preserves) continue
      differences.push(inVersion({ ...difference, name: difference.name || (head.kind ?? head.name) }, version))
    }
  }
  return findingsOf(differences, { owner: base.name, subject: `The CRD ${code(head.name)}`, explain })
}

function inVersion(difference: SchemaDifference, version: string): ScopedDifference {
  return { ...difference, role: 'resource', scope: version, where: version && ` in ${code(version)}` }
}

function at(parent: Located, key: string): SchemaDifference['place'] {
  const { path, line } = child(parent, key) ?? parent
  return { path, line }
}

function* subresourceChanges(base: CrdVersion, head: CrdVersion): Generator<SchemaDifference> {
  const place = at(head.entry, 'subresources')
  for (const name of SUBRESOURCES) {
    const [had, has] = [base.subresources[name], head.subresources[name]]
    if (had && has === false) yield { kind: 'subresource-removed', name, place }
    if (had === false && has) yield { kind: 'subresource-added', name, place }
  }
}

function* shortNameChanges(base: Crd, head: Crd): Generator<SchemaDifference> {
  const names = child(head.spec, 'names')
  if (!names || isUnknown(names, 'shortNames')) return
  const kept = new Set(itemsOf(child(names, 'shortNames')).map(knownText))
  for (const name of itemsOf(child(child(base.spec, 'names'), 'shortNames')).map(knownText)) {
    if (name && !kept.has(name)) yield { kind: 'short-name-removed', name, place: at(names, 'shortNames') }
  }
}

function* outlineChanges(base: Crd, head: Crd): Generator<SchemaDifference> {
  yield* shortNameChanges(base, head)
  const [wasScope, scope] = [scopeOf(base), scopeOf(head)]
  if (wasScope && scope && wasScope !== scope) {
    yield { kind: 'scope', name: 'scope', place: at(head.spec, 'scope'), detail: [`${wasScope} → ${scope}`] }
  }
  if (base.kind && head.kind && base.kind !== head.kind) {
    yield { kind: 'scope', name: 'names.kind', place: at(head.spec, 'names'), detail: [`${base.kind} → ${head.kind}`] }
  }
  const keepsAll = [...head.versions.values()].every(({ schema }) => !schema || isTrue(child(schema, PRESERVE)))
  if (base.preserves && !head.preserves && !keepsAll && !isUnknown(head.spec, 'preserveUnknownFields')) {
    const place = at(head.spec, 'preserveUnknownFields')
    yield { kind: base.preserves === 'stated' ? 'closed' : 'pruned', name: head.kind ?? head.name, place }
  }

  for (const [name, was] of base.versions) {
    const is = head.versions.get(name)
    const place = is ? at(is.entry, 'served') : at(head.spec, 'versions')
    const isGone = is ? is.isServed === false : head.areVersionsKnown
    if (was.isServed && isGone) yield { kind: 'withdrawn', name, place }
  }
  const storage = (version: CrdVersion): boolean => version.isStorage === true
  const hadStorage = [...base.versions.values()].some(storage)
  for (const [name, is] of head.versions) {
    const was = base.versions.get(name)
    const isNew = was ? was.isServed === false : base.areVersionsKnown
    if (is.isServed && isNew) yield { kind: 'added', name, place: at(is.entry, 'name') }
    if (is.isDeprecated && was?.isDeprecated === false) {
      yield { kind: 'deprecated', name, place: at(is.entry, 'deprecated') }
    }
    if (storage(is) && hadStorage && !was?.isStorage) yield { kind: 'storage', name, place: at(is.entry, 'storage') }
  }
}

function scopeOf({ spec }: Crd): string | undefined {
  return isUnknown(spec, 'scope') ? undefined : (knownText(child(spec, 'scope')) ?? 'Namespaced')
}

const REJECTED = 'Manifests and stored objects that are valid today may be rejected when they are next written.'
const PRUNED = 'Users who rely on that have their values rejected or silently dropped.'

const EXPLANATIONS: Partial<Record<Kind, readonly [string, string]>> = {
  removed: [
    'Users who set it have their manifests rejected or the value silently dropped.',
    'Keep the field and describe it as deprecated, and remove it only in a new API version.',
  ],
  required: [REJECTED, 'Leave the field optional, or give it a default.'],
  closed: [PRUNED, 'Keep preserving unknown fields, or stop only in a new API version.'],
  pruned: [PRUNED, 'Check that the schema lists every field that users set.'],
  withdrawn: [
    'Clients and manifests that use this version stop working.',
    'Keep serving it with `deprecated: true`, and migrate it out of `status.storedVersions` before it goes.',
  ],
  'subresource-removed': [
    'Controllers, autoscalers and `kubectl` commands that use it get "not found".',
    'Keep it under `subresources`. If the CRD is generated, look for a lost `+kubebuilder:subresource` marker.',
  ],
  'subresource-added': [
    'A cluster that still has the old CRD does not serve it, and with `status` a write to the object no longer sets the status.',
    'Tell users to apply the new CRD before they upgrade, and check that the previous release copes with it.',
  ],
  'short-name-removed': ['Scripts that give it to `kubectl` stop working.', 'Keep it, or say so in the release notes.'],
  scope: [
    'A cluster that has the CRD refuses this update, and deleting it first deletes its objects.',
    'Leave it as it was, and add a new CRD beside this one.',
  ],
  added: [
    'A cluster that still has the old CRD does not know the addition, and Helm does not upgrade what is in `crds/`.',
    'Tell users to apply the new CRD before they upgrade.',
  ],
  storage: [
    'Objects that are stored in the new version may be unreadable after a downgrade.',
    'Serve a version for a release before storing it, and plan the migration of stored objects.',
  ],
  deprecated: ['Those who use it will have to move.', 'Say in the release notes what replaces it, and when it goes.'],
}

function explain({ kind }: ScopedDifference, isBreaking: boolean): readonly [string, string] {
  if (EXPLANATIONS[kind]) return EXPLANATIONS[kind]
  if (isBreaking) return [REJECTED, 'Keep accepting what was valid, or make this change in a new API version.']
  return [
    'Clusters with the old and the new CRD may treat the same object differently.',
    'Check that existing objects still apply, and that the previous release copes with new ones.',
  ]
}
