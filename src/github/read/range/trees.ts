import { z } from 'zod'
import { GitHubError } from '../../../core/errors.js'
import type { CommitRange } from '../../../core/range.js'
import type { ChangedFile } from '../../../core/source.js'
import type { Connection, Params } from '../../client/connection.js'

const entry = z.object({ path: z.string(), mode: z.string(), type: z.string(), sha: z.string() })
const tree = z.object({ tree: z.array(entry), truncated: z.boolean() })

interface ChangedEntry {
  readonly path: string
  readonly base: z.output<typeof entry> | undefined
  readonly head: z.output<typeof entry> | undefined
}

/** Every file that differs, however many there are. A move is known as one only if the content is the same. */
export async function fetchTreeChanges(connection: Connection, { from, to }: CommitRange): Promise<ChangedFile[]> {
  const differences = await differencesUnder(connection, '', from, to)
  const removed = new Map<string, string[]>()
  for (const { path, base, head } of differences) {
    if (base && !head) removed.set(base.sha, [...(removed.get(base.sha) ?? []), path])
  }
  const present = differences.flatMap(({ path, base, head }): ChangedFile[] => {
    if (!head) return []
    const previousPath = base ? undefined : removed.get(head.sha)?.shift()
    return [previousPath ? { path, status: 'renamed', previousPath } : { path, status: base ? 'modified' : 'added' }]
  })
  return [...present, ...[...removed.values()].flat().map((path): ChangedFile => ({ path, status: 'removed' }))]
}

/** A listing that GitHub cuts short is made again a directory at a time, for those that differ. */
async function differencesUnder(
  connection: Connection,
  prefix: string,
  baseSha: string | undefined,
  headSha: string | undefined,
): Promise<ChangedEntry[]> {
  const list = async (sha: string | undefined, params: Params): Promise<z.output<typeof tree>> =>
    sha
      ? connection.read('GET /repos/{owner}/{repo}/git/trees/{sha}', { sha, ...params }, tree)
      : { tree: [], truncated: false }
  const listBoth = async (params: Params): Promise<ChangedEntry[] | undefined> => {
    const base = await list(baseSha, params)
    const head = base.truncated ? base : await list(headSha, params)
    if (head.truncated) return undefined
    const [before, after] = [base, head].map((side) => new Map(side.tree.map((each) => [each.path, each])))
    return [...new Set([...base.tree, ...head.tree].map(({ path }) => path))]
      .map((path) => ({ path: prefix + path, base: before?.get(path), head: after?.get(path) }))
      .filter((sides) => sides.base?.sha !== sides.head?.sha || sides.base?.mode !== sides.head?.mode)
  }

  const whole = await listBoth({ recursive: 1 })
  if (whole) return only('files', whole)
  const level = await listBoth({})
  if (!level) throw new GitHubError(`the directory /${prefix} has more entries than GitHub lists`, 422)
  const found = [only('files', level)]
  for (const { path, base, head } of only('directories', level)) {
    found.push(await differencesUnder(connection, `${path}/`, base?.sha, head?.sha))
  }
  return found.flat()
}

/** A path can be a file on one side and a directory on the other. */
function only(kind: 'files' | 'directories', differences: readonly ChangedEntry[]): ChangedEntry[] {
  const kept = (side: ChangedEntry['base']): ChangedEntry['base'] =>
    (side?.type === 'tree') === (kind === 'directories') ? side : undefined
  return differences
    .map(({ path, base, head }) => ({ path, base: kept(base), head: kept(head) }))
    .filter(({ base, head }) => base ?? head)
}
