import { groupBy } from '../core/grouping.js'
import type { TreeEntry } from '../core/repository.js'
import { type FileContent, IS_LINK, MAX_FILE_BYTES, TOO_LARGE } from '../core/source.js'
import type { Git } from './git.js'

const SYMBOLIC_LINK = 0o120000
/** Git's output is held twice over until it is decoded. */
const BYTES_AT_ONCE = 4 * 1024 * 1024

/** From the mode and the id as git prints them. */
export function toEntry(mode = '', oid = ''): TreeEntry {
  return { mode: Number.parseInt(mode, 8), oid }
}

export function isRegularFile({ mode }: TreeEntry): boolean {
  return mode >> 9 === 0o100
}

/** A commit's files by path: all of them, or those among `paths`. */
export async function listTree(
  git: Git,
  commit: string,
  paths: readonly string[] = [],
): Promise<Map<string, TreeEntry>> {
  const records = await git.records([
    '--literal-pathspecs',
    'ls-tree',
    '-r',
    '-z',
    '--full-tree',
    commit,
    '--',
    ...paths,
  ])
  return new Map(
    records.map((record) => {
      const tab = record.indexOf('\t')
      const [mode, , oid] = record.slice(0, tab).split(' ')
      return [record.slice(tab + 1), toEntry(mode, oid)]
    }),
  )
}

/** Those of the blobs that this clone has. Most commands die on one that a partial clone lacks; this one does not. */
export async function presentBlobs(git: Git, ids: readonly string[]): Promise<Set<string>> {
  if (ids.length === 0) return new Set()
  const args = ['rev-list', '--objects', '--no-object-names', '--missing=allow-any', '--ignore-missing', '--stdin']
  return new Set(await git.records(args, ids))
}

/** The entries' contents, in order, with up to three runs of git, and one more for each 4 MB. A submodule is no file. */
export async function readEntries(git: Git, entries: readonly (TreeEntry | undefined)[]): Promise<FileContent[]> {
  const ids = entries.flatMap((entry) => (entry && isRegularFile(entry) ? [entry.oid] : []))
  const sizes = await blobSizes(git, ids)
  const texts = await blobTexts(git, new Map([...sizes].filter(([, size]) => size <= MAX_FILE_BYTES)))
  return entries.map((entry) => {
    if (entry?.mode === SYMBOLIC_LINK) return { unreadable: IS_LINK }
    if (!entry || !isRegularFile(entry)) return null
    return texts.get(entry.oid) ?? { unreadable: sizes.has(entry.oid) ? TOO_LARGE : 'this partial clone lacks it' }
  })
}

/** A report quotes, and a look at the last release reads, many of the blobs that the rules have read. */
const knownSizes = new WeakMap<Git, Map<string, number>>()

/** Of those that are present. */
async function blobSizes(git: Git, ids: readonly string[]): Promise<Map<string, number>> {
  const known = knownSizes.get(git) ?? new Map<string, number>()
  knownSizes.set(git, known)
  const fresh = [
    ...(await presentBlobs(
      git,
      ids.filter((id) => !known.has(id)),
    )),
  ]
  const sizes = fresh.length > 0 ? await git.records(['cat-file', '--batch-check=%(objectsize)'], fresh) : []
  for (const [at, id] of fresh.entries()) known.set(id, Number(sizes[at]))
  return new Map(ids.flatMap((id) => (known.has(id) ? [[id, Number(known.get(id))]] : [])))
}

async function blobTexts(git: Git, sizes: ReadonlyMap<string, number>): Promise<Map<string, string>> {
  const texts = new Map<string, string>()
  let total = 0
  for (const batch of groupBy(sizes, ([, size]) => String(Math.floor((total += size) / BYTES_AT_ONCE))).values()) {
    // Each blob comes as a header line, its bytes and a line feed.
    const output = await git.bytes(
      ['cat-file', '--batch'],
      batch.map(([id]) => id),
    )
    let offset = 0
    for (const [id, size] of batch) {
      const start = output.indexOf('\n', offset) + 1
      texts.set(id, output.toString('utf8', start, start + size))
      offset = start + size + 1
    }
  }
  return texts
}
