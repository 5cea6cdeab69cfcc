import type { TreeEntry } from '../core/repository.js'
import { type FileContent, IS_LINK, MAX_FILE_BYTES, TOO_LARGE } from '../core/source.js'
import type { Git } from './git.js'

const SYMBOLIC_LINK = 0o120000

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

/** The entries' contents, in order, with three runs of git however many there are. A submodule is no file. */
export async function readEntries(git: Git, entries: readonly (TreeEntry | undefined)[]): Promise<FileContent[]> {
  const ids = entries.flatMap((entry) => (entry && isRegularFile(entry) ? [entry.oid] : []))
  const sizes = await blobSizes(git, [...(await presentBlobs(git, ids))])
  const texts = await blobTexts(git, new Map([...sizes].filter(([, size]) => size <= MAX_FILE_BYTES)))
  return entries.map((entry) => {
    if (entry?.mode === SYMBOLIC_LINK) return { unreadable: IS_LINK }
    if (!entry || !isRegularFile(entry)) return null
    return texts.get(entry.oid) ?? { unreadable: sizes.has(entry.oid) ? TOO_LARGE : 'this partial clone lacks it' }
  })
}

async function blobSizes(git: Git, ids: readonly string[]): Promise<Map<string, number>> {
  const sizes = ids.length > 0 ? await git.records(['cat-file', '--batch-check=%(objectsize)'], ids) : []
  return new Map(ids.map((id, index) => [id, Number(sizes[index])]))
}

async function blobTexts(git: Git, sizes: ReadonlyMap<string, number>): Promise<Map<string, string>> {
  const texts = new Map<string, string>()
  if (sizes.size === 0) return texts
  // Each blob comes as a header line, its bytes and a line feed.
  const output = await git.bytes(['cat-file', '--batch'], [...sizes.keys()])
  let offset = 0
  for (const [id, size] of sizes) {
    const start = output.indexOf('\n', offset) + 1
    texts.set(id, output.toString('utf8', start, start + size))
    offset = start + size + 1
  }
  return texts
}
