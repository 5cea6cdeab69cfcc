import { commitMessage, mayAnnounce } from '../../../core/messages.js'
import type { LoggedCommit } from '../../../core/range.js'
import type { ChangeMessage } from '../../../core/source.js'
import { CommitGraph } from './commit-graph.js'
import { standingCommits } from './reverts.js'

/** The messages of a branch's commits, less those that it reverts again. `tip` is its last commit. */
export function standingMessages(commits: readonly LoggedCommit[], tip: string): ChangeMessage[] {
  if (!commits.some(({ message }) => mayAnnounce(message))) return []
  return standingCommits([], new CommitGraph(commits, tip), new Map()).map(commitMessage)
}
