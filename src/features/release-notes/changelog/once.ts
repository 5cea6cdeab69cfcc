import type { Note } from '../note.js'
import type { ChangelogChange, Landed, Origin } from './change.js'

const identity = ({ pull, commit }: ChangelogChange): Origin => pull ?? commit
const textOf = ({ note }: ChangelogChange): string | undefined => (note.kind === 'note' ? note.text : undefined)

/** The changes in their order, with a cherry-pick folded into its original, or else standing in for it. */
export function eachOnce({ changes, originals }: Landed): ChangelogChange[] {
  const kept = new Map<ChangelogChange, ChangelogChange>()
  /** Which of the changes speaks for each identity. */
  const speakers = new Map<Origin, ChangelogChange>()
  const isPick = ({ origins }: ChangelogChange): boolean => origins.length > 0

  for (const change of [...changes.filter((each) => !isPick(each)), ...changes.filter(isPick)]) {
    const sources = change.origins.map((origin) => {
      const original = originals.get(origin)
      return { original, id: original ? identity(original) : origin }
    })
    const untold = sources.filter(({ id }) => !speakers.has(id))
    const earlier =
      speakers.get(identity(change)) ?? (untold.length === 0 ? speakers.get(sources[0]?.id ?? '') : undefined)
    const told = earlier && kept.get(earlier)

    const isFolded = earlier && told && !saysMore(change, told)
    if (isFolded) kept.set(earlier, completed(told, [change]))
    else
      kept.set(
        change,
        completed(
          change,
          untold.flatMap(({ original }) => original ?? []),
        ),
      )
    const taken = told?.note.kind === 'none' ? sources : untold
    for (const id of [identity(change), ...taken.map((source) => source.id)])
      speakers.set(id, isFolded ? earlier : change)
  }
  return changes.flatMap((change) => kept.get(change) ?? [])
}

/**
 * A picked commit may be only a part of a change, so a different note counts unless it calls itself a cherry-pick. No
 * note is lost to a `NONE`.
 */
function saysMore(change: ChangelogChange, told: ChangelogChange): boolean {
  const [own, other] = [textOf(change), textOf(told)]
  const isWholePick = change.origins.some((origin) => typeof origin === 'number')
  if (own === undefined) return false
  return told.note.kind === 'none' || (other !== undefined && own !== other && !isWholePick)
}

function completed(change: ChangelogChange, others: readonly ChangelogChange[]): ChangelogChange {
  return {
    ...change,
    // A cherry-pick's own title is padded, and often cut short.
    title: (change.origins.length === 1 && typeof change.origins[0] === 'number' && others[0]?.title) || change.title,
    note: change.note.kind === 'missing' ? noteOfAll(others, change.origins.length) : change.note,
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
  const text = [...new Set(notes.map((note) => note.text))].join('\n')
  return { kind: 'note', text, actionRequired: notes.some((note) => note.actionRequired) }
}
