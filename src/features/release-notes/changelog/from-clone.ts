import { UsageError } from '../../../core/errors.js'
import type { LabelNames } from '../../../core/label-names.js'
import { commitMessage } from '../../../core/messages.js'
import type { Author, CloneRanges, LoggedCommit, OpenRange } from '../../../core/range.js'
import { type ChangelogChange, type Landed, type Origin, originsOf } from './change.js'
import { CommitGraph, directOrMerged } from './commit-graph.js'
import { changesInMessage, pullsNamedBy } from './messages.js'
import { standingCommits, withoutReverted } from './reverts.js'

/** The changes that the range's messages tell of. */
export async function landedInClone(clone: CloneRanges, ends: OpenRange, names: LabelNames): Promise<Landed> {
  const [commits, isShallow] = await Promise.all([clone.commitsIn(ends), clone.isShallow()])
  if (isShallow && commits.some(({ parents }) => parents.length === 0)) {
    throw new UsageError('this shallow clone holds only part of the range: run `git fetch --unshallow`')
  }
  const graph = new CommitGraph(commits, ends.to)
  const hasInnerPulls = commits.some((commit) => graph.mergeOf(commit.sha) && pullsNamedBy(commit).length > 0)
  const known = hasInnerPulls ? await firstCommitsOfPulls(clone) : undefined

  /** A number may also be an issue's, a fork's, or that of the pull request from which the commit was copied. */
  const isPullWithin = (merge: LoggedCommit, { pull, commit }: ChangelogChange): boolean => {
    const inner = graph.get(commit)
    if (pull === null || !inner || pullsNamedBy(merge).includes(pull) || !graph.get(known?.get(pull) ?? commit)) {
      return false
    }
    return inner.parents.length > 1 || isByGitHub(inner) || !isByGitHub(merge)
  }
  const changesOn = (line: readonly LoggedCommit[]): ChangelogChange[] =>
    line.flatMap((commit) => {
      const told = changesInMessage(commit, names)
      // A batch's branches cannot be told apart.
      const isOneMerge = commit.parents.length > 1 && told.length === 1
      const own = isOneMerge
        ? told.map((change) => ({ ...change, author: mainAuthor(graph.sidesOf(commit).flat()) }))
        : told
      const brought = graph.sidesOf(commit).flatMap(changesOn)
      if (pullsNamedBy(commit).length === 0) return directOrMerged(commit, own, brought)
      return graph.isBranchUpdate(commit) ? [] : [...brought.filter((change) => isPullWithin(commit, change)), ...own]
    })
  const changes = changesOn(graph.main)
  const originals = await originalsOf(changes, clone, graph, names, known)
  return {
    isEmpty: commits.length === 0,
    isDescendant: commits.some(({ parents }) => parents.includes(ends.from ?? '')),
    parentOf: (sha) => graph.get(sha)?.parents[0],
    mergeOf: (sha) => graph.mergeOf(sha)?.sha,
    commits: new Set(commits.map(({ sha }) => sha)),
    changes: withoutReverted(changes, graph, originals),
    messages: standingCommits(changes, graph, originals).map((commit) => ({
      ...commitMessage(commit),
      pull: pullsNamedBy(commit)[0],
    })),
    originals,
  }
}

/** A merge's own author only pressed the button. The branch is theirs who began it. */
function mainAuthor(branch: readonly LoggedCommit[]): Author | undefined {
  return branch.find(({ parents }) => parents.length === 1)?.author
}

/** GitHub commits the merges and squashes that it makes under its own name. */
function isByGitHub({ committer = '' }: LoggedCommit): boolean {
  return /^GitHub(?: Enterprise)?$/.test(committer)
}

/** The oldest commit, on any branch, that names each pull request. */
async function firstCommitsOfPulls(clone: CloneRanges): Promise<Map<number, string>> {
  const newestFirst = (await clone.subjects()).reverse()
  return new Map(newestFirst.flatMap((commit) => pullsNamedBy(commit).map((pull) => [pull, commit.sha] as const)))
}

async function originalsOf(
  changes: readonly ChangelogChange[],
  clone: CloneRanges,
  graph: CommitGraph<LoggedCommit>,
  names: LabelNames,
  known: ReadonlyMap<number, string> | undefined,
): Promise<Map<Origin, ChangelogChange>> {
  const { pulls, commits } = originsOf(changes)
  const places = new Map<Origin, string>()
  for (const sha of commits) {
    const merge = graph.mergeOf(sha)
    places.set(sha, merge && pullsNamedBy(merge).length > 0 ? merge.sha : sha)
  }
  const firsts = known ?? (pulls.length > 0 ? await firstCommitsOfPulls(clone) : undefined)
  for (const pull of pulls) {
    const sha = firsts?.get(pull)
    if (sha) places.set(pull, sha)
  }

  const found = await clone.commits([...new Set(places.values())])
  const tips = await clone.commits(found.flatMap(({ parents }) => (parents.length === 2 ? parents.slice(1) : [])))
  const told = new Map(
    found.map((commit) => {
      const author = mainAuthor(tips.filter(({ sha }) => sha === commit.parents[1]))
      return [
        commit.sha,
        changesInMessage(commit, names).map((change) => ({ ...change, author: change.author ?? author })),
      ]
    }),
  )
  const originals = new Map<Origin, ChangelogChange>()
  for (const [origin, sha] of places) {
    const original = told.get(sha)?.find(({ pull }) => typeof origin === 'string' || pull === origin)
    if (original) originals.set(origin, original)
  }
  return originals
}
