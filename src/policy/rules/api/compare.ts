import { code } from '../../../core/text.js'
import type { ApiDifference, ApiSymbol, Export, Language, WrittenType } from './model.js'
import { callDifferences, typeDifference, typeParameterDifferences } from './signatures.js'

/** An export, with the names that lead to it. */
export interface Reached<Type extends WrittenType> {
  readonly names: readonly string[]
  readonly entry: Export<Type>
  readonly isExperimental: boolean
  readonly owner: Reached<Type> | undefined
}

export interface Removal<Type extends WrittenType> {
  readonly base: Reached<Type>
  /** Something new that could not be read, and may provide the name. */
  readonly unresolved: string | undefined
}

export interface Alteration<Type extends WrittenType> {
  readonly base: Reached<Type>
  readonly head: Reached<Type>
  readonly differences: readonly ApiDifference[]
}

export interface ApiChanges<Type extends WrittenType> {
  readonly removed: Removal<Type>[]
  readonly altered: Alteration<Type>[]
  readonly added: Reached<Type>[]
}

type Owner<Type extends WrittenType> = Pick<ApiSymbol<Type>, 'members' | 'mayHave' | 'unresolved' | 'sourceFor'>

/** Goes breadth first, so that a symbol is met under its shortest name, and opens each pair once, which ends cycles. */
export function compareApis<Type extends WrittenType>(
  base: readonly Export<Type>[],
  head: readonly Export<Type>[],
  language: Language<Type>,
): ApiChanges<Type> {
  const changes: ApiChanges<Type> = { removed: [], altered: [], added: [] }
  const compared = new Map<ApiSymbol<Type>, ApiSymbol<Type>[]>()
  const queue: [Reached<Type>, Reached<Type>][] = []

  const compare = (was: Reached<Type>, is: Reached<Type>): void => {
    const [before, after] = [was.entry.symbol, is.entry.symbol]
    const partners = compared.get(before) ?? []
    if (partners.includes(after)) return
    const differences = symbolDifferences(before, after, language)
    if (differences.length > 0) changes.altered.push({ base: was, head: is, differences })
    if ('members' in before) queue.push([was, is])
    // Most symbols are unchanged functions and fields, which cost less to compare again than to remember.
    if ('members' in before || differences.length > 0) compared.set(before, partners.concat(after))
  }

  const pairMembers = (was: Owner<Type>, is: Owner<Type>, owners: readonly Reached<Type>[]): void => {
    const before = was.members
    const after = before && is.members
    if (!before || !after) return
    for (const [key, entry] of before) {
      if (entry.isHidden) continue
      const now = after.get(key)
      if (now) compare(reach(entry, owners[0]), reach(now, owners[1]))
      else if (!entry.isInManifest && !is.mayHave?.(entry.name, entry.symbol)) {
        changes.removed.push({
          base: reach(entry, owners[0]),
          unresolved: newlyUnresolved(was, is) ?? is.sourceFor?.(entry),
        })
      }
    }
    for (const [key, entry] of after) {
      if (!entry.isHidden && !before.has(key)) changes.added.push(reach(entry, owners[1]))
    }
  }

  const rootOf = (entries: readonly Export<Type>[]): Owner<Type> => ({
    members: new Map(entries.map((entry) => [entry.name, entry])),
  })
  pairMembers(rootOf(base), rootOf(head), [])
  for (const [was, is] of queue) pairMembers(was.entry.symbol, is.entry.symbol, [was, is])
  return changes
}

function reach<Type extends WrittenType>(entry: Export<Type>, owner: Reached<Type> | undefined): Reached<Type> {
  const isExperimental = Boolean(entry.isExperimental || owner?.isExperimental)
  return { names: (owner?.names ?? []).concat(entry.name), entry, isExperimental, owner }
}

function newlyUnresolved<Type extends WrittenType>(base: Owner<Type>, head: Owner<Type>): string | undefined {
  return head.unresolved?.find((source) => !base.unresolved?.includes(source))
}

function symbolDifferences<Type extends WrittenType>(
  base: ApiSymbol<Type>,
  head: ApiSymbol<Type>,
  language: Language<Type>,
): ApiDifference[] {
  const all = [
    ...(language.differences?.(base, head) ?? []),
    ...(base.typeParameters && head.typeParameters
      ? typeParameterDifferences(base.typeParameters, head.typeParameters, language)
      : []),
    ...signatureChanges(base, head, language),
    ...typeDifference('type', 'changes its type', base.type, head.type, base.direction ?? 'both', language),
    ...newDuties(base, head, language),
    ...lostTraits(base, head),
    ...newRequirements(base, head),
  ]
  return all.filter(({ key }, at) => all.findIndex((other) => other.key === key) === at)
}

function signatureChanges<Type extends WrittenType>(
  base: ApiSymbol<Type>,
  head: ApiSymbol<Type>,
  language: Language<Type>,
): ApiDifference[] {
  if (!base.signatures || !head.signatures) return []
  const forCallers = callDifferences(base.signatures, head.signatures, language)
  if (forCallers.some(({ isNotice }) => !isNotice) || !base.isImplemented) return forCallers
  // The head now calls what users wrote for the base.
  const forImplementers = callDifferences(head.signatures, base.signatures, language)
  if (forImplementers.length === 0) return forCallers
  const isNotice = forImplementers.every((difference) => difference.isNotice)
  if (isNotice && forCallers.length > 0) return forCallers
  return [{ key: 'implementations', text: "changes its signature, which users' implementations must match", isNotice }]
}

function* newDuties<Type extends WrittenType>(
  base: ApiSymbol<Type>,
  head: ApiSymbol<Type>,
  language: Language<Type>,
): Generator<ApiDifference> {
  if (!base.duty || !base.members) return
  for (const [key, { name, symbol, isRequired }] of head.members ?? []) {
    const before = base.members.get(key)
    if (!isRequired || before?.isRequired || (!before && base.mayHave?.(name))) continue
    const member = `the ${symbol.kind} ${code(name)}`
    yield {
      key: `duty ${key}`,
      text: `${before ? `now requires ${member}` : `gains ${member}`}, ${base.duty.text}`,
      // What the base got from a source that it has since dropped may be the very same member.
      isNotice: base.duty.isNotice || language.isOptIn?.(symbol, base) || newlyUnresolved(head, base) !== undefined,
      place: symbol.place,
    }
  }
}

function* lostTraits<Type extends WrittenType>(base: ApiSymbol<Type>, head: ApiSymbol<Type>): Generator<ApiDifference> {
  if (!head.traits) return
  for (const [key, { text, isNotice }] of base.traits ?? []) {
    if (head.traits.has(key)) continue
    yield { key: `trait ${key}`, text, isNotice: isNotice || newlyUnresolved(base, head) !== undefined }
  }
}

function* newRequirements<Type extends WrittenType>(
  base: ApiSymbol<Type>,
  head: ApiSymbol<Type>,
): Generator<ApiDifference> {
  if (!base.requirements) return
  for (const [key, consequence] of head.requirements ?? []) {
    if (!base.requirements.has(key)) yield { key: `requirement ${key}`, ...consequence }
  }
}
