import { combined, type Note } from '../note.js'
import { type ChangelogChange, type Landed, noteTextOf, type Origin } from './change.js'

const identity = ({ pull, commit }: ChangelogChange): Origin => pull ?? commit

/** The changes in their order, with a cherry-pick folded into its original, or else standing in for it. */
export function withoutDuplicates({ changes, originals }: Pick<Landed, 'changes' | 'originals'>): ChangelogChange[] {
  const kept = new Map<ChangelogChange, ChangelogChange>()
  /** The change under which each identity is listed. */
  const listedUnder = new Map<Origin, ChangelogChange>()
  const isPick = ({ origins }: ChangelogChange): boolean => origins.length > 0

  for (const change of [...changes.filter((each) => !isPick(each)), ...changes.filter(isPick)]) {
    const sources = change.origins.map((origin) => {
      const original = originals.get(origin)
      return { original, id: original ? identity(original) : origin }
    })
    const unlisted = sources.filter(({ id }) => !listedUnder.has(id))
    const earlier =
      listedUnder.get(identity(change)) ?? (unlisted.length === 0 ? listedUnder.get(sources[0]?.id ?? '') : undefined)
    const listed = earlier && kept.get(earlier)

    const isFolded = earlier && listed && !saysMore(change, listed)
    const originalsToList = unlisted.flatMap(({ original }) => original ?? [])
    if (isFolded) kept.set(earlier, completed(listed, [change]))
    else kept.set(change, completed(change, originalsToList))
    const taken = listed?.note.kind === 'none' ? sources : unlisted
    for (const id of [identity(change), ...taken.map((source) => source.id)])
      listedUnder.set(id, isFolded ? earlier : change)
  }
  return changes.flatMap((change) => kept.get(change) ?? [])
}

/**
 * A picked commit may be only a part of a change, so a different note counts unless it calls itself a cherry-pick. No
 * note is lost to a `NONE`.
 */
function saysMore(change: ChangelogChange, listed: ChangelogChange): boolean {
  const [own, other] = [noteTextOf(change), noteTextOf(listed)]
  const isWholePick = change.origins.some((origin) => typeof origin === 'number')
  if (own === undefined) return false
  return listed.note.kind === 'none' || (other !== undefined && own !== other && !isWholePick)
}

function completed(change: ChangelogChange, others: readonly ChangelogChange[]): ChangelogChange {
  return {
    ...change,
    // A cherry-pick's own title is padded, and often cut short.
    title: (change.origins.length === 1 && typeof change.origins[0] === 'number' && others[0]?.title) || change.title,
    author: (change.origins.length > 0 && others[0]?.author) || change.author,
    note: change.note.kind === 'missing' ? noteOfAll(others, change.origins.length) : change.note,
    breaks: change.breaks?.length ? change.breaks : others.flatMap(({ breaks = [] }) => breaks),
    kinds: change.kinds.length > 0 ? change.kinds : [...new Set(others.flatMap(({ kinds }) => kinds))],
  }
}

/** It needs none only if that is known of all that it picks. */
function noteOfAll(changes: readonly ChangelogChange[], picked: number): Note {
  const notes = changes.flatMap(({ note }) => (note.kind === 'note' ? [note] : []))
  if (notes.length === 0) {
    const nones = changes.filter(({ note }) => note.kind === 'none').length
    return { kind: nones >= Math.max(picked, 1) ? 'none' : 'missing' }
  }
  return combined(notes)
}
