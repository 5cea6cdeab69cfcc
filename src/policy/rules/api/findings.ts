import { allOf, code } from '../../../core/text.js'
import type { RuleFinding } from '../../rule.js'
import { codeList } from '../../wording.js'
import type { Alteration, ApiChanges, Reached, Removal } from './compare.js'
import type { ApiDifference, Language, Place, WrittenType } from './model.js'
import type { Places } from './places.js'
import { successorFinder } from './successors.js'

const SHOWN = 8
const ANNOUNCE = 'announce the break in the release notes'
const EXPERIMENTAL = 'It is marked experimental, so its users expect changes.'

export interface Wording {
  readonly language: Pick<Language, 'qualify'>
  readonly places: Places
  /** For a change whose cause is in none of the symbol's own files. */
  readonly fallback: Place
}

/** One finding for each symbol, however many names it has. */
export async function findingsOf(changes: ApiChanges<WrittenType>, wording: Wording): Promise<RuleFinding[]> {
  const successorOf = successorFinder(changes.removed.length > 0 ? changes.added : [])
  const told = new Set<string>()
  const isFirst = ({ entry: { symbol, name } }: Reached<WrittenType>, what: string): boolean =>
    told.size < told.add(JSON.stringify([symbol.place, name, what])).size

  const findings: RuleFinding[] = []
  for (const removal of changes.removed.toSorted((a, b) => Number(isDoubtful(a)) - Number(isDoubtful(b)))) {
    if (isFirst(removal.base, '')) findings.push(await removed(removal, successorOf(removal.base), wording))
  }
  for (const { base, head, differences } of changes.altered) {
    const fresh = differences.filter(({ key }) => isFirst(base, key))
    const breaking = fresh.filter(({ isNotice }) => !isNotice)
    if (fresh.length > 0)
      findings.push(await altered({ base, head, differences: breaking.length > 0 ? breaking : fresh }, wording))
  }
  return findings
}

function isDoubtful({ base, unresolved }: Removal<WrittenType>): boolean {
  return base.isExperimental || unresolved !== undefined
}

async function removed(
  removal: Removal<WrittenType>,
  successor: readonly string[] | undefined,
  { language, places, fallback }: Wording,
): Promise<RuleFinding> {
  const { base, unresolved } = removal
  const { symbol, via = [], isDeprecated } = base.entry
  const owner = base.owner?.entry.symbol.place
  const place = await places.fromBase([symbol.place, ...via, ...(owner ? [owner] : [])])
  const members = [...(symbol.members?.values() ?? [])].filter(({ isHidden }) => !isHidden).map(({ name }) => name)
  const contents =
    members.length > 0 && /module|package|namespace/.test(symbol.kind) ? `, with ${codeList(members, SHOWN)}` : ''
  const effect = unresolved
    ? `It may now come from ${code(unresolved, 100)}, which cannot be read here.`
    : base.isExperimental
      ? EXPERIMENTAL
      : 'Code that uses it will stop working.'
  const advice = [
    successor && `${language.qualify(successor)} seems to replace it.`,
    isDeprecated
      ? `It was deprecated: check that users have had their time, and ${ANNOUNCE}.`
      : `It was not deprecated: keep it as deprecated for a release, or ${ANNOUNCE}.`,
  ]
  return {
    key: [...base.names, 'removed'],
    severity: isDoubtful(removal) ? 'notice' : 'breaking',
    ...(place ?? fallback),
    message: `${subject(base, language)} is removed${contents}. ${effect}`,
    advice: advice.filter(Boolean).join(' '),
  }
}

async function altered(
  { base, head, differences }: Alteration<WrittenType>,
  { language, places, fallback }: Wording,
): Promise<RuleFinding> {
  const isCertain = differences.some(({ isNotice }) => !isNotice)
  const place =
    (await places.fromBase(differences.flatMap(({ basePlace }) => basePlace ?? []))) ??
    places.atHead([
      ...differences.map((difference) => difference.place),
      head.entry.symbol.place,
      ...(head.entry.via ?? []),
    ]) ??
    (await places.fromBase([...lostTraitPlaces(base, differences), base.entry.symbol.place]))
  const more = differences.length > SHOWN ? [`has ${differences.length - SHOWN} more changes`] : []
  const clauses = allOf([...differences.slice(0, SHOWN).map(({ text }) => text), ...more])
  const effect = base.isExperimental
    ? EXPERIMENTAL
    : `Code that relies on it ${isCertain ? 'will' : 'may'} stop working.`
  return {
    key: [...base.names, ...differences.map(({ key }) => key).sort()],
    parts: differences.map(({ key }) => [...base.names, key]),
    severity: isCertain && !base.isExperimental ? 'breaking' : 'notice',
    ...(place ?? fallback),
    message: `${subject(base, language)} ${clauses}. ${effect}`,
    advice: `Keep the old form working and add the new one beside it, or ${ANNOUNCE}.`,
  }
}

function lostTraitPlaces({ entry }: Reached<WrittenType>, differences: readonly ApiDifference[]): Place[] {
  return Array.from(entry.symbol.traits ?? []).flatMap(([key, { place }]) =>
    place && differences.some((difference) => difference.key === `trait ${key}`) ? [place] : [],
  )
}

function subject({ names, entry }: Reached<WrittenType>, language: Wording['language']): string {
  return `The ${entry.symbol.kind} ${language.qualify(names)}`
}
