import { code, count } from '../../../core/text.js'
import type { RuleFinding } from '../../rule.js'
import { codeList } from '../../wording.js'
import type { BreakingKind, NoticeKind, ProtoDifference } from './difference.js'

/** A file's further breaking changes share one finding. */
const MAX_LISTED = 50

type Wording = readonly [message: string, advice: string]

const NEW_FIELD = 'Keep the field as it was, and add another under a new number.'

const BREAKING: Record<BreakingKind, (subject: string, from: string, to: string) => Wording> = {
  'package renamed': (_, from, to) => [
    `The package changes from ${from} to ${to}. Its name is part of each RPC's path and each \`Any\`, so peers on the old schema fail.`,
    'Keep the old package beside the new one until its clients have moved.',
  ],
  removed: (subject, from) => [
    `${subject} is removed, and its number, ${from}, is not reserved. Older peers still send it, and would be misread once the number is used again.`,
    `Deprecate it instead, or list ${from} under \`reserved\`.`,
  ],
  renumbered: (subject, from, to) => [
    `${subject} moves from number ${from} to ${to}. Only numbers go on the wire, so peers and data on the old schema lose it or misread it.`,
    `Keep it at ${from}, and give anything new an unused number.`,
  ],
  'number reused': (subject, _, to) => [
    `${subject} takes number ${to}, which was reserved. What older peers and stored data hold under that number will be misread.`,
    'Restore the reservation, and use a number that has never been used.',
  ],
  'number taken': (subject, from, to) => [
    `In ${subject}, ${to} takes the number of ${from}. Peers and data on the old schema may fail to decode it, or get a wrong value.`,
    'Keep or reserve the old number, and give the new field an unused one.',
  ],
  'reservation dropped': (subject, from) => [
    `${subject} no longer reserves ${from}. Older peers and stored data would be misread once it is used again.`,
    `Keep ${from} under \`reserved\`.`,
  ],
  'type changed': (subject, from, to) => [
    `${subject} changes from ${from} to ${to}. Peers and data on the old schema may fail to decode it, or get a wrong value.`,
    NEW_FIELD,
  ],
  'label changed': (subject, from, to) => [
    `${subject} changes from ${from} to ${to}. Peers on the other schema may lose its values, or reject the message.`,
    NEW_FIELD,
  ],
  'required added': (subject) => [
    `${subject} is new and required. Messages from older peers lack it, and will be rejected.`,
    'Make it optional, and check for it in code.',
  ],
  'required removed': (subject) => [
    `${subject} was required, and is removed. Older peers reject every message that lacks it.`,
    'Keep the field, and go on setting it.',
  ],
  'default changed': (subject, from, to) => [
    `The default of ${subject} changes from ${from} to ${to}. Defaults are not sent, so old and new peers read one message differently.`,
    'Keep the default, and set the new value in code.',
  ],
  'oneof joined': (subject, _, to) => [
    `${subject} joins the oneof ${to}. Older peers may set it along with another member, and one of the two is then lost.`,
    NEW_FIELD,
  ],
  'oneof left': (subject, from) => [
    `${subject} leaves the oneof ${from}. Older peers lose a value when it is set along with one of that oneof's members.`,
    NEW_FIELD,
  ],
  'call removed': (subject) => [
    `${subject} is removed or renamed. Clients that still call it get \`UNIMPLEMENTED\`.`,
    'Deprecate it, and serve it until those clients have moved.',
  ],
  'call changed': (subject, from, to) => [
    `${subject} changes from ${from} to ${to}. Calls between old and new peers may fail, or be misread.`,
    'Keep the RPC as it was, and add another under a new name.',
  ],
}

const NOTICES: Record<NoticeKind, (list: string) => Wording> = {
  added: (list) => [
    `The schema adds ${list}. Older peers neither send nor understand what is new.`,
    'Check that the code copes with a peer that lacks it.',
  ],
  deprecated: (list) => [
    `The schema deprecates ${list}. Its users will have to move before it goes.`,
    'Name the replacement in the release notes.',
  ],
  retired: (list) => [
    `The schema replaces ${list} with a reserved number. What older peers send there is now ignored.`,
    'Check that no supported peer relies on it.',
  ],
  deleted: (list) => [
    `The schema no longer defines ${list}. Code that imports it, or unpacks it from an \`Any\`, is hurt.`,
    'Check that nothing outside this change uses it.',
  ],
  renamed: (list) => [
    `The schema renames ${list}. The binary form is the same, but users of JSON or of generated code see the change.`,
    'Keep the old name if any peer speaks JSON, or give a field its old `json_name`.',
  ],
  retyped: (list) => [
    `The schema changes a type but not its encoding: ${list}. A peer misreads any value that its own type cannot hold.`,
    'Send only values that fit both types until every peer has upgraded.',
  ],
  'oneof added': (list) => [
    `The schema moves ${list} into a new oneof. The binary form is the same, but users of generated code see the change.`,
    'Say so in the release notes.',
  ],
}

/** One finding for each breaking difference in a file, and one for each kind of notice. */
export function findingsFor(path: string, differences: readonly ProtoDifference[]): RuleFinding[] {
  const sorted = differences.toSorted((a, b) => a.line - b.line)
  const breaking = sorted.filter((difference): difference is ProtoDifference & { kind: BreakingKind } => {
    return difference.kind in BREAKING
  })
  const listed = breaking.slice(0, MAX_LISTED).map((difference): RuleFinding => {
    const { kind, subject, from = '', to = '', line } = difference
    const [message, advice] = BREAKING[kind](code(subject), code(String(from)), code(String(to)))
    return { key: [keyOf(difference)], severity: 'breaking', path, line, message, advice }
  })
  const rest = breaking.slice(MAX_LISTED)
  const overflow = grouped(path, 'breaking', rest, (list) => [
    `This file has ${count(rest.length, 'more breaking change')}: ${list}. Peers on the old schema are hurt by each.`,
    'If the break is meant, put the new schema in a new package.',
  ])
  const notices = Object.entries(NOTICES).flatMap(([kind, wording]) => {
    const alike = sorted.filter((each) => each.kind === kind)
    return grouped(path, 'notice', alike, wording)
  })
  return [...listed, ...overflow, ...notices]
}

function grouped(
  path: string,
  severity: RuleFinding['severity'],
  differences: readonly ProtoDifference[],
  wording: (list: string) => Wording,
): RuleFinding[] {
  const [first] = differences
  if (!first) return []
  const [message, advice] = wording(codeList([...new Set(differences.map(summaryOf))], 5))
  return [
    {
      key: differences.map(keyOf).sort(),
      parts: differences.map((each) => [keyOf(each)]),
      severity,
      path,
      line: first.line,
      message,
      advice,
    },
  ]
}

function summaryOf({ kind, subject, from, to }: ProtoDifference): string {
  if (kind === 'renamed') return `${subject} → ${to}`
  return kind === 'retyped' ? `${subject}: ${from} → ${to}` : subject
}

function keyOf({ kind, subject, from = '', to = '' }: ProtoDifference): string {
  return [kind, subject, from, to].join('|')
}
