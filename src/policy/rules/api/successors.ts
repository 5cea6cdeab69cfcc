import { groupBy } from '../../../core/grouping.js'
import { likeness } from '../likely-name.js'
import type { Reached } from './compare.js'
import type { ApiSymbol, WrittenType } from './model.js'

/** Comparing every removed name with every added one would take quadratic time. */
const MAX_CANDIDATES = 100

type Entry = Reached<WrittenType>

/** Finds the new name that a removed one seems to have: the same name elsewhere, or a like one beside it. */
export function successorFinder(added: readonly Entry[]): (removed: Entry) => readonly string[] | undefined {
  const inside = added.flatMap(({ names, entry }) =>
    Array.from(entry.symbol.members?.values() ?? [], (member) => ({ names: [...names, member.name], entry: member })),
  )
  const byName = groupBy(
    [...added, ...inside].filter(({ entry }) => !entry.isHidden),
    ({ entry }) => `${entry.symbol.kind} ${entry.name}`,
  )
  const byOwner = groupBy(added, ownerOf)

  return (removed) => {
    const { name, symbol } = removed.entry
    const [closest] = (byOwner.get(ownerOf(removed)) ?? [])
      .slice(0, MAX_CANDIDATES)
      .filter(({ entry }) => entry.symbol.kind === symbol.kind)
      .map(({ names, entry }) => ({
        names,
        score: likeness(bare(name), bare(entry.name), 0.6) + (isAlike(symbol, entry.symbol) ? 0.3 : 0),
      }))
      .sort((a, b) => b.score - a.score)
    if (closest && closest.score >= 0.6) return closest.names
    const moved = byName.get(`${symbol.kind} ${name}`)?.find(({ entry }) => shapeOf(entry.symbol) === shapeOf(symbol))
    return moved?.names
  }
}

function ownerOf({ names }: Entry): string {
  return JSON.stringify(names.slice(0, -1))
}

function bare(name: string): string {
  return name.slice(0, 100).toLowerCase().replaceAll('_', '')
}

function isAlike(a: ApiSymbol<WrittenType>, b: ApiSymbol<WrittenType>): boolean {
  return shapeOf(a) !== '' && shapeOf(a) === shapeOf(b)
}

function shapeOf({ signatures = [], type, members }: ApiSymbol<WrittenType>): string {
  const calls = signatures.flatMap(({ parameters, result }) => [
    ...parameters.map((parameter) => parameter.type?.text ?? parameter.name),
    result?.text,
  ])
  return [...calls, type?.text, ...(members?.keys() ?? [])].filter(Boolean).join()
}
