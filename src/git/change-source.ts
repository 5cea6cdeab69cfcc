import type { TreeEntry } from '../core/repository.js'
import type { ChangedFile, ChangeSource, FileRequest } from '../core/source.js'
import { NOT_SHIPPED, UNSHIPPED_DIRECTORIES } from '../policy/scope.js'
import type { Git } from './git.js'
import { isRegularFile, listTree, presentBlobs, readEntries, toEntry } from './objects.js'

/** Commit ids. */
export interface Commits {
  readonly base: string
  readonly head: string
}

/** A path on both sides. It is undefined on a side that lacks it. */
interface Difference {
  readonly base: TreeEntry | undefined
  readonly head: TreeEntry | undefined
}

/** The change between two commits, read from the object store and never from the work tree. */
export async function gitChangeSource(git: Git, commits: Commits): Promise<ChangeSource> {
  const differences = await listDifferences(git, commits)
  const origins = await findRenames(git, commits, differences)
  const renamedAway = new Set(origins.values())
  const files = Array.from(differences).flatMap(([path, { base, head }]): ChangedFile[] => {
    const previousPath = origins.get(path)
    if (previousPath !== undefined) return [{ path, status: 'renamed', previousPath }]
    if (!head) return renamedAway.has(path) ? [] : [{ path, status: 'removed' }]
    return [{ path, status: base ? 'modified' : 'added' }]
  })

  // A file that did not change is the same on both sides, so one listing serves, and only if a rule asks for one.
  let unchanged: Promise<Map<string, TreeEntry>> | undefined
  const tree = (): Promise<Map<string, TreeEntry>> => (unchanged ??= listTree(git, commits.head))
  const entryOf = async ({ side, path }: FileRequest): Promise<TreeEntry | undefined> => {
    const difference = differences.get(path)
    return difference ? difference[side] : (await tree()).get(path)
  }
  return {
    files,
    read: async (requests) => readEntries(git, await Promise.all(requests.map(entryOf))),
    list: async () => [...(await tree())].flatMap(([path, entry]) => (isRegularFile(entry) ? [path] : [])),
  }
}

async function listDifferences(git: Git, { base, head }: Commits): Promise<Map<string, Difference>> {
  const records = await git.records(['diff-tree', '-r', '-z', '--no-renames', '--ignore-submodules=none', base, head])
  const entry = (mode?: string, oid?: string): TreeEntry | undefined =>
    Number(mode) === 0 ? undefined : toEntry(mode, oid)
  const differences = new Map<string, Difference>()
  for (let index = 0; index < records.length; index += 2) {
    const [baseMode, headMode, baseId, headId] = (records[index] ?? '').slice(1).split(' ')
    differences.set(records[index + 1] ?? '', { base: entry(baseMode, baseId), head: entry(headMode, headId) })
  }
  return differences
}

/**
 * Old paths by new path. To find a rename with edits, git reads every added and removed file, and dies on one that a
 * partial clone lacks. So those are kept from it, and so is vendored code, of which there can be a great deal.
 */
async function findRenames(
  git: Git,
  { base, head }: Commits,
  differences: ReadonlyMap<string, Difference>,
): Promise<Map<string, string>> {
  const candidates = Array.from(differences).flatMap(([path, sides]) => {
    const entry = sides.base && sides.head ? undefined : (sides.base ?? sides.head)
    return entry && !NOT_SHIPPED.test(path) ? [{ path, entry, isAdded: !sides.base }] : []
  })
  const origins = new Map<string, string>()
  if (new Set(candidates.map(({ isAdded }) => isAdded)).size < 2) return origins

  const blobs = candidates.filter(({ entry }) => isRegularFile(entry))
  const present = await presentBlobs(
    git,
    blobs.map(({ entry }) => entry.oid),
  )
  const unshipped = [...UNSHIPPED_DIRECTORIES.map((name) => `${name}/**`), '*_test.go']
  const excluded = [
    ...unshipped.map((glob) => `:(exclude,glob)**/${glob}`),
    ...blobs.filter(({ entry }) => !present.has(entry.oid)).map(({ path }) => `:(exclude,literal)${path}`),
  ]
  const args = ['diff-tree', '-r', '-z', '--name-status', '--diff-filter=R']
  const records = await git
    .records([...args, '-M', base, head, '--', ...excluded])
    // More files may be absent than a command line holds. Renames without edits need no contents.
    .catch(() => git.records([...args, '-M100%', base, head]))
  for (let index = 0; index < records.length; index += 3)
    origins.set(records[index + 2] ?? '', records[index + 1] ?? '')
  return origins
}
