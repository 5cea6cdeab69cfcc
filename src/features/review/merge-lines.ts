import type { ChangeObject } from 'diff'

/** A diff takes time in proportion to this many added and removed lines. */
const MAX_EDITS = 5000

/** The base's lines from `start` up to `end` give way to `lines`. */
interface Edit {
  readonly start: number
  end: number
  readonly lines: string[]
}

const linesOf = (text: string): string[] => text.split(/(?<=\n)/).filter(Boolean)

/** A three-way merge. Undefined for a conflict, or past the limit. */
export async function mergeLines(base: string, ours: string, theirs: string): Promise<string | undefined> {
  const lines = linesOf(base)
  const [first, second] = [await editsTo(lines, ours), await editsTo(lines, theirs)]
  if (!first || !second) return undefined
  const distinct = new Map([...first, ...second].map((edit) => [JSON.stringify(edit), edit]))
  const pieces: string[][] = []
  let previous: Edit | undefined
  for (const edit of [...distinct.values()].sort((a, b) => a.start - b.start)) {
    // As in git, edits that touch conflict too.
    if (previous && edit.start <= previous.end) return undefined
    pieces.push(lines.slice(previous?.end, edit.start), edit.lines)
    previous = edit
  }
  return [...pieces, lines.slice(previous?.end)].flat().join('')
}

async function editsTo(lines: string[], text: string): Promise<Edit[] | undefined> {
  const { diffArrays } = await import('diff')
  // With a callback, it yields to the event loop as it goes.
  const changes = await new Promise<ChangeObject<string[]>[] | undefined>((callback) =>
    diffArrays(lines, linesOf(text), { maxEditLength: MAX_EDITS, callback }),
  )
  const edits: Edit[] = []
  let at = 0
  for (const { added, removed, value } of changes ?? []) {
    if ((added || removed) && edits.at(-1)?.end !== at) edits.push({ start: at, end: at, lines: [] })
    if (!added) at += value.length
    const edit = edits.at(-1)
    if (edit && removed) edit.end = at
    if (edit && added) edit.lines.push(...value)
  }
  return changes && edits
}
