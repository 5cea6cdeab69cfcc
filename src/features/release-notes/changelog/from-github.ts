import { labelsWithType } from '../../../config/issue-labels.js'
import type { Config } from '../../../config/schema.js'
import { kindsOf } from '../../../core/cherry-pick.js'
import { groupBy } from '../../../core/grouping.js'
import type { LabelNames } from '../../../core/label-names.js'
import { commitMessage } from '../../../core/messages.js'
import type { AssociatedCommit, HostedRanges, MergedPull, OpenRange } from '../../../core/range.js'
import { type ChangelogChange, type Landed, type Origin, originsOf } from './change.js'
import { CommitGraph, directOrMerged } from './commit-graph.js'
import { changeInPull, changesInMessage, pullsNamedBy } from './messages.js'
import { standingCommits, withoutReverted } from './reverts.js'

/** The pull requests whose merge commits are in the range, and the commits that came by none. */
export async function landedOnGitHub(github: HostedRanges, ends: OpenRange, config: Config): Promise<Landed> {
  const names = config.labelNames
  const commits = await github.commitsIn(ends)
  const graph = new CommitGraph(commits, ends.to)
  const pulls = new Map<number, MergedPull>()
  const asked = new Set<number>()
  const fetchPulls = async (numbers: readonly number[]): Promise<void> => {
    const fresh = [...new Set(numbers)].filter((number) => !asked.has(number))
    for (const number of fresh) asked.add(number)
    for (const pull of await github.mergedPulls(fresh)) pulls.set(pull.number, withIssueKinds(pull, config))
  }

  await fetchPulls(
    commits.flatMap((commit) => {
      const inRange = commit.pulls.filter(({ mergeCommit }) => graph.get(mergeCommit))
      return inRange.length > 0 ? inRange.map(({ number }) => number) : pullsNamedBy(commit)
    }),
  )
  const changes = changesAlong(graph, [...pulls.values()], names)

  const origins = originsOf(changes)
  const picked = await github.commits(origins.commits.filter((sha) => !graph.get(sha)))
  picked.push(...origins.commits.flatMap((sha) => graph.get(sha) ?? []))
  await fetchPulls([...origins.pulls, ...picked.flatMap((commit) => introducerOf(commit) ?? [])])

  const originals = new Map<Origin, ChangelogChange>()
  for (const number of origins.pulls) {
    const pull = pulls.get(number)
    if (pull) originals.set(number, changeInPull(pull, '', names))
  }
  for (const commit of picked) {
    const pull = pulls.get(introducerOf(commit) ?? 0)
    const [original] = pull ? [changeInPull(pull, '', names)] : directChange(commit, names)
    if (original) originals.set(commit.sha, original)
  }
  const standing = withoutReverted(changes, graph, originals, github.name)
  const described = standing.flatMap(({ pull }) => pulls.get(pull ?? 0) ?? [])
  return {
    isEmpty: commits.length === 0,
    isDescendant: commits.some(({ parents }) => parents.includes(ends.from ?? '')),
    changes: standing,
    pulls,
    parentOf: (sha) => graph.get(sha)?.parents[0],
    mergeOf: (sha) => graph.mergeOf(sha)?.sha,
    commits: new Set(commits.map(({ sha }) => sha)),
    messages: [
      ...described.map(({ number, title, body }) => ({ title, body, pull: number })),
      ...standingCommits(changes, graph, originals, github.name).map(commitMessage),
    ],
    originals,
  }
}

/** One with no kind of its own has those that the types of its issues stand for. */
function withIssueKinds(pull: MergedPull, config: Config): MergedPull {
  if (kindsOf(pull, config.labelNames).length > 0) return pull
  const labels = (pull.issueTypes ?? []).flatMap((type) => labelsWithType({ labels: [], type }, config))
  return { ...pull, labels: [...pull.labels, ...kindsOf({ labels }, config.labelNames)] }
}

function introducerOf({ sha, pulls }: AssociatedCommit): number | undefined {
  return (pulls.find(({ mergeCommit }) => mergeCommit === sha) ?? pulls[0])?.number
}

/** A pull request that its subject names was merged elsewhere, so the commit is a copy of it. */
function directChange(commit: AssociatedCommit, names: LabelNames): ChangelogChange[] {
  return changesInMessage(commit, names).map((change) => ({
    ...change,
    pull: null,
    origins: change.pull === null ? change.origins : [change.pull],
  }))
}

function changesAlong(
  graph: CommitGraph<AssociatedCommit>,
  pulls: readonly MergedPull[],
  names: LabelNames,
): ChangelogChange[] {
  const mergedAt = groupBy(pulls, ({ mergeCommit }) => mergeCommit)

  const changesOn = (line: readonly AssociatedCommit[]): ChangelogChange[] => {
    const newestFirst: (readonly ChangelogChange[])[] = []
    let rebased: readonly MergedPull[] = []
    let earlier: string[] = []
    for (const commit of line.toReversed()) {
      const merged = mergedAt.get(commit.sha) ?? []
      const sides = graph.sidesOf(commit)
      const brought = sides.flatMap(changesOn)
      if (merged.length > 0) {
        rebased = sides.length === 0 ? merged : []
        earlier = []
        if (graph.isBranchUpdate(commit)) continue
        const own = merged.map((pull) => ({ ...changeInPull(pull, commit.message, names), rebased: earlier }))
        newestFirst.push([...brought.filter(({ pull }) => pull !== null), ...own])
      } else if (rebased.some((pull) => commit.pulls.some(({ number }) => number === pull.number))) {
        earlier.push(commit.sha)
      } else {
        rebased = []
        newestFirst.push(directOrMerged(commit, directChange(commit, names), brought))
      }
    }
    return newestFirst.reverse().flat()
  }
  return changesOn(graph.main)
}
