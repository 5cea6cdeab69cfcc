import type { Declaration, Enum, Field, Member, Message } from '../../formats/proto-model.js'
import type { ProtoDifference } from './difference.js'
import { only, outside, uncovered } from './reserved.js'

/** A name that says that its number is kept for old peers, while the plain name moves on to a new one. */
const SUPERSEDED = /deprecated|obsolete|legacy|unused|(^|_)old(_|$)/i

/** What became of the numbers of a message's fields, or of an enum's values. */
export function* memberDifferences(
  owner: string,
  base: Message | Enum,
  head: Message | Enum,
): Generator<ProtoDifference> {
  const [was, now] = [indexed(base.members), indexed(head.members)]
  const at = ({ name }: Member, line: number): Pick<ProtoDifference, 'subject' | 'line'> => ({
    subject: `${owner}.${name}`,
    line,
  })
  const unreserved = outside([...was.byNumber.keys()], head.reserved.ranges)
  const renumbered = new Set<string>()

  for (const old of base.members) {
    const [namesake, holder] = [now.byName.get(old.name), now.byNumber.get(old.number)]
    const isRetired = !holder && !unreserved.has(old.number)
    if (namesake?.number === old.number) {
      yield* deprecation(`${owner}.${old.name}`, old, namesake)
    } else if (namesake && !isRetired && !(holder && standsIn(holder, old, was.byName))) {
      renumbered.add(old.name)
      yield { ...at(old, namesake.line), kind: 'renumbered', from: old.number, to: namesake.number }
    } else if (holder) {
      yield { ...at(old, holder.line), kind: 'renamed', to: holder.name }
      yield* deprecation(`${owner}.${holder.name}`, old, holder)
    } else {
      const kind = isRequired(old) ? 'required removed' : isRetired ? 'retired' : 'removed'
      yield { ...at(old, head.line), kind, from: old.number }
    }
  }

  const fresh = outside([...now.byNumber.keys()], base.reserved.ranges)
  for (const member of head.members) {
    if (was.byNumber.has(member.number)) continue
    const place = at(member, member.line)
    if (!fresh.has(member.number)) yield { ...place, kind: 'number reused', to: member.number }
    else if (!renumbered.has(member.name)) yield { ...place, kind: isRequired(member) ? 'required added' : 'added' }
  }

  const dropped = uncovered(base.reserved.ranges, [...head.reserved.ranges, ...[...now.byNumber.keys()].map(only)])
  const names = new Set(head.reserved.names)
  const reservations = [
    ...dropped.map(([start, end]) => (start === end ? `${start}` : `${start} to ${end}`)),
    ...base.reserved.names.filter((name) => !names.has(name)),
  ]
  for (const from of reservations) {
    yield { kind: 'reservation dropped', subject: owner, line: now.byName.get(from)?.line ?? head.line, from }
  }
}

export function* deprecation(subject: string, base: Declaration, head: Declaration): Generator<ProtoDifference> {
  if (head.isDeprecated && !base.isDeprecated) yield { kind: 'deprecated', subject, line: head.line }
}

/** Whether `holder` is `old` under a new name, and not another member that has taken its number. */
function standsIn(holder: Member, old: Member, oldNames: ReadonlyMap<string, Member>): boolean {
  return (
    !oldNames.has(holder.name) && (holder.isDeprecated || (SUPERSEDED.test(holder.name) && !SUPERSEDED.test(old.name)))
  )
}

function isRequired(member: Member | Field): boolean {
  return 'label' in member && member.label === 'required'
}

function indexed(members: readonly Member[]): { byName: Map<string, Member>; byNumber: Map<number, Member> } {
  return {
    byName: new Map(members.map((member) => [member.name, member])),
    // Of an enum's aliases, the first is the usual name.
    byNumber: new Map(members.toReversed().map((member) => [member.number, member])),
  }
}
