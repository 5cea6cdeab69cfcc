import type { ChangedFile } from '../../core/source.js'
import { LineMap } from '../line-map.js'
import type { Change } from '../rule.js'

/** Each may take a pass over the file. Findings past these go on its first line. */
const MAX_LOOKUPS = 500

/** Gives the line of a changed file that took the place of one at the base. Its two sides have been read already. */
export async function baseLines(change: Change, file: ChangedFile): Promise<(line: number) => number> {
  if (file.status === 'added' || file.status === 'removed') return () => 1
  const [base, head] = await bothTexts(change, file)
  let lines: LineMap | undefined
  let lookups = 0
  return (line) => (lookups++ < MAX_LOOKUPS ? (lines ??= new LineMap(base, head)).atHead(line) : 1)
}

/** The base's text and the head's. One that cannot be read is empty. */
export async function bothTexts(change: Change, { path, previousPath = path }: ChangedFile): Promise<[string, string]> {
  const sides = await Promise.all([
    change.peek({ side: 'base', path: previousPath }),
    change.peek({ side: 'head', path }),
  ])
  const [base = '', head = ''] = sides.map((text) => (typeof text === 'string' ? text : ''))
  return [base, head]
}
