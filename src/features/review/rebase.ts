import { createHash } from 'node:crypto'
import { hashOf } from '../../core/check.js'
import type { PullChanges, Reader, TreeEntry } from '../../core/repository.js'
import type { FileContent } from '../../core/source.js'
import { mergeLines } from './merge-lines.js'
import type { ReviewedRange, ReviewRecord } from './record.js'
import type { Review } from './review.js'

export function rangeOf({ mergeBase, files }: PullChanges, headSha: string): ReviewedRange {
  const names = files.map(({ path, previousPath, status }) => JSON.stringify([path, previousPath, status]))
  return { base: mergeBase, head: headSha, files: hashOf(names.sort()) }
}

/** The `lgtm`, kept if the pushes since have only rebased the change, and else withdrawn. */
export async function lgtmAfterPushes(
  lgtm: ReviewRecord['lgtm'],
  { pull, diff, range }: Review,
  changes: PullChanges,
  reader: Reader,
  previousHead: string | undefined,
): Promise<ReviewRecord['lgtm']> {
  if (!lgtm?.diff) return lgtm
  // An older record has only the digest. It was brought up to date at each push, so it is about the head before this one.
  const olderRange = async (): Promise<ReviewedRange | undefined> => {
    if (lgtm.diff !== diff) return undefined
    if (!previousHead) return range
    const before = await reader.changes({ baseSha: pull.baseSha, headSha: previousHead }, undefined)
    return rangeOf(before, previousHead)
  }
  const reviewed = lgtm.range ?? (await olderRange())
  const isSame = reviewed !== undefined && (await isSameChange(reviewed, range, changes, reader))
  return isSame ? { ...lgtm, diff, range } : { ...lgtm, diff: null, range: undefined }
}

/**
 * Whether each file is now what merging the reviewed change into the new base gives. Comparing two diffs would not do:
 * they leave out modes, and read the same for two places with the same context.
 */
async function isSameChange(
  reviewed: ReviewedRange,
  now: ReviewedRange,
  { files, unlisted }: PullChanges,
  reader: Reader,
): Promise<boolean> {
  if (reviewed.base === now.base && reviewed.head === now.head) return true
  if (reviewed.files !== now.files || unlisted) return false

  const versions = files.map(({ path, previousPath = path }) => [
    { commit: reviewed.base, path: previousPath },
    { commit: reviewed.head, path },
    { commit: now.base, path: previousPath },
    { commit: now.head, path },
  ])
  const entries = await reader.treeEntries(versions.flat())
  const toMerge: { oid: string; sources: (typeof versions)[number] }[] = []
  for (const [index, sources] of versions.entries()) {
    const [base, ours, theirs, head] = entries.slice(index * 4, index * 4 + 4)
    const merged = (key: keyof TreeEntry): unknown => (ours?.[key] === base?.[key] ? theirs : ours)?.[key]
    if (head?.mode !== merged('mode')) return false
    const isChangedByBoth = base && ours && theirs && new Set([base.oid, ours.oid, theirs.oid]).size === 3
    if (isChangedByBoth && head) toMerge.push({ oid: head.oid, sources: sources.slice(0, 3) })
    else if (isChangedByBoth || head?.oid !== merged('oid')) return false
  }

  const texts = await reader.files(toMerge.flatMap(({ sources }) => sources))
  for (const [index, { oid }] of toMerge.entries()) {
    if (!(await mergesTo(oid, texts.slice(index * 3, index * 3 + 3)))) return false
  }
  return true
}

async function mergesTo(oid: string, [base, ours, theirs]: readonly FileContent[]): Promise<boolean> {
  if (typeof base !== 'string' || typeof ours !== 'string' || typeof theirs !== 'string') return false
  const merged = await mergeLines(base, ours, theirs)
  if (merged === undefined) return false
  const blob = `blob ${Buffer.byteLength(merged)}\0${merged}`
  return createHash('sha1').update(blob).digest('hex') === oid
}
