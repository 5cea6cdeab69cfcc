import { UsageError } from '../../../core/errors.js'
import type { LabelNames } from '../../../core/label-names.js'
import type { CloneRanges, Ends, LoggedCommit } from '../../../core/range.js'
import { type Change, type Landed, type Origin, originsOf } from './change.js'
import { Lines, standingFor } from './lines.js'
import { changesInMessage, pullsNamedBy } from './messages.js'

/** The changes that the range's first-parent messages tell of. */
export async function landedInClone(clone: CloneRanges, ends: Ends, names: LabelNames): Promise<Landed> {
  const [commits, isShallow] = await Promise.all([clone.commitsIn(ends), clone.isShallow()])
  const lines = new Lines(commits, ends.to)

  const changesOn = (line: readonly LoggedCommit[]): Change[] =>
    line.flatMap((commit) => {
      if (isShallow && commit.parents.length === 0) {
        throw new UsageError('this shallow clone holds only part of the range: run `git fetch --unshallow`')
      }
      const own = changesInMessage(commit, names)
      return pullsNamedBy(commit).length > 0 ? own : standingFor(commit, own, lines.sidesOf(commit).flatMap(changesOn))
    })
  const changes = changesOn(lines.main)
  return { isEmpty: commits.length === 0, changes, originals: await originalsOf(changes, clone, lines, names) }
}

async function originalsOf(
  changes: readonly Change[],
  clone: CloneRanges,
  lines: Lines<LoggedCommit>,
  names: LabelNames,
): Promise<Map<Origin, Change>> {
  const { pulls, commits } = originsOf(changes)
  const places = new Map<Origin, string>()
  for (const sha of commits) {
    const merge = lines.bringerOf(sha)
    places.set(sha, merge && pullsNamedBy(merge).length > 0 ? merge.sha : sha)
  }
  const wanted = new Set(pulls)
  for (const commit of wanted.size > 0 ? await clone.subjects() : []) {
    for (const pull of pullsNamedBy(commit)) if (wanted.delete(pull)) places.set(pull, commit.sha)
  }

  const found = await clone.commits([...new Set(places.values())])
  const told = new Map(found.map((commit) => [commit.sha, changesInMessage(commit, names)]))
  const originals = new Map<Origin, Change>()
  for (const [origin, sha] of places) {
    const original = told.get(sha)?.find(({ pull }) => typeof origin === 'string' || pull === origin)
    if (original) originals.set(origin, original)
  }
  return originals
}
