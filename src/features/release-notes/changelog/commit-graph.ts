import type { LoggedCommit } from '../../../core/range.js'
import type { ChangelogChange } from './change.js'

/** A range's commits, as the lines of first parents that they form. */
export class CommitGraph<Commit extends LoggedCommit> {
  readonly #commits: ReadonlyMap<string, Commit>
  /** The first-parent history of the range's end, oldest first. */
  readonly main: readonly Commit[]
  readonly #sides = new Map<string, Commit[][]>()
  readonly #merges = new Map<string, Commit>()

  constructor(commits: readonly Commit[], tip: string) {
    this.#commits = new Map(commits.map((commit) => [commit.sha, commit]))
    const seen = new Set<string>()
    const lineFrom = (sha: string): Commit[] => {
      const line: Commit[] = []
      for (let at = this.get(sha); at && !seen.has(at.sha); at = this.get(at.parents[0])) {
        seen.add(at.sha)
        line.push(at)
      }
      return line.reverse()
    }
    this.main = lineFrom(tip)
    // A commit belongs to the earliest merge that brings it.
    const pending = this.main.toReversed()
    for (let merge = pending.pop(); merge; merge = pending.pop()) {
      const sides = merge.parents.slice(1).map(lineFrom)
      this.#sides.set(merge.sha, sides)
      for (const commit of sides.flat().reverse()) {
        this.#merges.set(commit.sha, merge)
        pending.push(commit)
      }
    }
  }

  get(sha: string | undefined): Commit | undefined {
    return this.#commits.get(sha ?? '')
  }

  /** The lines that a merge brings in, each oldest first. */
  sidesOf({ sha }: Commit): readonly (readonly Commit[])[] {
    return this.#sides.get(sha) ?? []
  }

  /** The commits with all that they bring in, each after what it brings. */
  withMerged(commits: readonly Commit[]): Commit[] {
    const newestFirst: Commit[] = []
    const pending = [...commits]
    for (let commit = pending.pop(); commit; commit = pending.pop()) {
      newestFirst.push(commit)
      for (const brought of this.sidesOf(commit).flat()) pending.push(brought)
    }
    return newestFirst.reverse()
  }

  /** Whether it is a merge into a side branch that only brought that branch up to date. */
  isBranchUpdate(commit: Commit): boolean {
    return this.#merges.has(commit.sha) && commit.parents.length > 1 && this.sidesOf(commit).flat().length === 0
  }

  /** The merge that brought the commit in. Those of the main line have none. */
  mergeOf(sha: string): Commit | undefined {
    return this.#merges.get(sha)
  }
}

/**
 * What a commit that is no pull request stands for. A merge that brings pull requests, as when a release branch catches
 * up with the trunk, gives way to them, and one that brings nothing new is no change.
 */
export function directOrMerged(
  commit: LoggedCommit,
  own: readonly ChangelogChange[],
  brought: readonly ChangelogChange[],
): readonly ChangelogChange[] {
  const hasNote = ({ note }: ChangelogChange): boolean => note.kind === 'note'
  const givesWay = brought.length === 0 || brought.some((change) => change.pull !== null || hasNote(change))
  return commit.parents.length > 1 && givesWay ? [...brought, ...own.filter(hasNote)] : own
}
