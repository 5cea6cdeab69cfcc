// Whether a finding of a change is also found between the last release and the head.

import type { Finding, Inspection } from './report.js'
import type { RuleFinding } from './rule.js'

/** One part of a finding. */
export interface Problem extends Pick<Finding, 'rule' | 'severity' | 'path'> {
  readonly key: readonly string[]
}

export function problemsOf({ id, severity }: Finding, { parts }: Inspection): Problem[] {
  return (parts.get(id) ?? []).map((part) => {
    const [rule = '', path = '', ...key] = (JSON.parse(part) as RuleFinding['key']).map(String)
    return { rule, severity, path, key }
  })
}

/** Equal for the same problem in any file. */
export function identityOf({ rule, key }: Problem): string {
  return JSON.stringify([rule, key])
}

/**
 * What a problem is about, without the old values and the paths that its key holds: for each thing, its names from the
 * outermost in. An empty list is about nothing that users could lose, and undefined about anything in its file.
 */
type Subjects = (problem: Problem) => (readonly string[])[] | undefined

const wordsOf = (text: string): string[] => text.match(/[\p{L}\p{N}_-]+/gu) ?? []

const inSchema: Subjects = ({ key: [owner = '', ...identities] }) => {
  if (owner === 'new') return []
  if (!identities.every((identity) => identity.startsWith('['))) return undefined
  return identities.flatMap((identity) => {
    const [scope = '', kind = '', name = ''] = JSON.parse(identity) as string[]
    return ['added', 'deprecated', 'subresource-added'].includes(kind) ? [] : [wordsOf(`${scope} ${name}`)]
  })
}

/** For keys of an owner, a kind of change and a value's path. */
const byValue: Subjects = ({ key: [, , name = ''] }) => [wordsOf(name)]
const byName: Subjects = ({ key }) => [key.slice(1, 2)]

/** A family that is not listed is matched by file, which can only keep a finding breaking. */
const SUBJECTS: Readonly<Record<string, Subjects>> = {
  api: ({ key }) => [key.slice(0, -1)],
  flag: ({ key, severity }) => (severity === 'breaking' ? [key.slice(0, 1)] : key.slice(1).map((name) => [name])),
  'config-field': ({ key, severity }) => (severity === 'breaking' ? [key.slice(1)] : undefined),
  crd: inSchema,
  openapi: inSchema,
  'json-schema': byValue,
  'helm-value': byValue,
  'feature-gate': byName,
  metric: byName,
  graphql: ({ key: [coordinate = '', change] }) => (change ? [wordsOf(coordinate)] : undefined),
  action: ({ key: [, section, name] }) => (name ? [[`${section} ${name}`]] : undefined),
  package: ({ key: [, id = '', ...offer] }) => [offer.length > 1 ? [id, offer.join(' ')] : [id]],
  protocol: ({ key }) => [key.slice(0, 1)],
  'version-floor': ({ key }) => [[key.slice(0, 2).join(' ')]],
  proto({ key: [difference = ''] }) {
    const [kind = '', subject = ''] = difference.split('|')
    if (kind === 'added' || kind === 'deprecated') return []
    if (kind === 'deleted' || kind === 'package renamed') return undefined
    // The wire knows a field by its number, so it may have had another name: its message is the subject.
    return [subject.replace(/\.([a-z]\w*|[A-Z\d_]+)$/, '').split('.')]
  },
}

/**
 * Whether two problems with different keys may be about one thing, or one about what holds the other. Only the
 * innermost name must agree, since the outer ones may have moved. `isSameFile` decides where names cannot.
 */
export function mayBeRelated(one: Problem, other: Problem, isSameFile: boolean): boolean {
  if (one.rule !== other.rule) return false
  const [ones, others] = [one, other].map((problem) => SUBJECTS[problem.rule]?.(problem))
  if (others?.length === 0) return false
  if (!ones || !others) return isSameFile
  if (!isSameFile && areOfDifferentRustTypes(one, other)) return false
  const holds = (outer: readonly string[], inner: readonly string[]): boolean =>
    outer.slice(-1).every((name) => inner.includes(name))
  return ones.some((a) => others.some((b) => holds(a, b) || holds(b, a)))
}

/** A Rust type inherits no members, so two types' members that share a name are unrelated. */
function areOfDifferentRustTypes(...problems: readonly [Problem, Problem]): boolean {
  const [one, other] = problems.map(({ rule, path, key }) => {
    const [owner = '', name] = key.slice(-3, -1)
    return rule === 'api' && path.endsWith('.rs') && /^[A-Z]/.test(owner) ? { owner, name } : undefined
  })
  return one !== undefined && one.name === other?.name && one.owner !== other?.owner
}
