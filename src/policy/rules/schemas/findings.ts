import { code } from '../../../core/text.js'
import type { RuleFinding } from '../../rule.js'
import { codeList } from '../../wording.js'
import { type Kind, type Role, type SchemaDifference, severityOf, verbOf } from './differences.js'

/** A difference, and where in a CRD or an API it was met. */
export interface ScopedDifference extends SchemaDifference {
  readonly role: Role
  /** Tells it from a like difference elsewhere, such as in another version. */
  readonly scope: string
  /** Ends the clause that says what changed, as in " in `v1`". */
  readonly where: string
}

export interface Wording {
  /** The CRD's name, or the API's title. It is in every key, so that copies make one finding. */
  readonly owner: string
  /** Opens each message. */
  readonly subject: string
  /** Who is hurt, and what to do. */
  readonly explain: (difference: ScopedDifference, isBreaking: boolean) => readonly [string, string]
}

/** A finding for each breaking difference, since each is accepted alone, and one for all the notices of a kind. */
export function findingsOf(
  differences: readonly ScopedDifference[],
  { owner, subject, explain }: Wording,
): RuleFinding[] {
  const groups = new Map<string, [ScopedDifference, ...ScopedDifference[]]>()
  const breaks = ({ kind, role }: ScopedDifference): boolean => severityOf(kind, role) === 'breaking'
  const edit = ({ kind, name }: ScopedDifference): string => `${kind} ${name}`
  const breakingEdits = new Set(differences.filter(breaks).map(edit))
  for (const difference of differences) {
    const isBreaking = breaks(difference)
    // An edit that breaks responses needs no notice for what it does to requests, nor the reverse.
    if (!isBreaking && breakingEdits.has(edit(difference))) continue
    const group = isBreaking ? identityOf(difference) : difference.kind
    if (!groups.get(group)?.push(difference)) groups.set(group, [difference])
  }
  return Array.from(groups.values(), (group): RuleFinding => {
    const [first] = group.sort((a, b) => a.place.line - b.place.line)
    const severity = severityOf(first.kind, first.role)
    const names = [...new Set(group.map(({ name }) => name))]
    const isAlike = severity === 'breaking' || group.every(({ where }) => where === first.where)
    const [what, detail] = names.length === 1 ? [code(first.name), detailOf(first)] : [codeList(names, 5), '']
    const [hurt, advice] = explain(first, severity === 'breaking')
    return {
      key: [owner, ...new Set(group.map(identityOf).sort())],
      severity,
      ...first.place,
      message: `${subject} ${verbOf(first.kind)} ${what}${detail}${isAlike ? first.where : ''}. ${hurt}`,
      advice,
    }
  })
}

function identityOf({ scope, kind, name, detail = [] }: ScopedDifference): string {
  // A rule has one id, whether or not it is its field's first.
  return JSON.stringify([scope, kind === 'rule-added' ? 'rules' : kind, name, detail])
}

const LEAD_INS: Partial<Record<Kind, string>> = { 'enum-narrowed': 'dropping ', 'enum-widened': 'adding ' }

export function detailOf({ kind, detail = [] }: SchemaDifference): string {
  return detail.length > 0 ? ` (${LEAD_INS[kind] ?? ''}${codeList(detail, 5)})` : ''
}
