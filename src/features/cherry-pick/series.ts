import type { Commit, Merge, PickStep, Series } from '../../core/cherry-pick.js'
import { CLOSING } from '../../core/closing.js'
import type { Pull } from '../../core/item.js'

/** Each costs two writes, so more than this are picked as one. */
const MAX_COMMITS = 20
const TRAILERS = /\n\n(?:(?:[\w-]+: |\(cherry picked from commit ).*(?:\n|$))+$/

/** What there is to pick of a merged pull request. */
export interface Picks {
  readonly attempts: readonly Series[]
  /** What names the same change to `git cherry-pick`. */
  readonly revisions: string
}

type Original = Pick<Pull, 'number' | 'title'>

/** Undefined if the pull request's change cannot be told from the rest of the branch. */
export function picksOf(merge: Merge, pull: Original): Picks | undefined {
  const { commit, commits, headSha } = merge
  const [base, merged] = commit.parents
  if (base === undefined) return undefined
  if (merged === undefined) return ofChain(landedCommits(merge), pull)

  const ownCommits = commits.at(-1)?.sha === headSha ? ofChain(commits, pull) : undefined
  // It reached the base inside another merge, whose change is not its own.
  if (merged !== headSha) return ownCommits
  // The merge may hold resolved conflicts that no ordinary commit does.
  const whole = asOne(commits, pull, { from: base, to: commit.sha }, [commit])
  if (!whole) return undefined
  const oneByOne = ownCommits?.attempts.filter(({ length }) => length === commits.length) ?? []
  return {
    attempts: [...oneByOne, [whole]],
    revisions: ownCommits?.revisions ?? `-m 1 ${commit.sha}`,
  }
}

/** GitHub does not say whether it squashed or rebased, but only a rebase keeps each commit's author and message. */
function landedCommits({ commit, history, commits }: Merge): Commit[] {
  const identity = ({ author, message }: Commit): string => `${author.email} ${author.date} ${message.trim()}`
  let unmatched = commits.map(identity)
  const landed: Commit[] = []
  for (let next: Commit | undefined = commit; next && unmatched.includes(identity(next)); ) {
    const { parents }: Commit = next
    landed.unshift(next)
    unmatched = unmatched.slice(0, unmatched.lastIndexOf(identity(next)))
    next = history.find(({ sha }) => sha === parents[0])
  }
  return landed.length > 0 ? landed : [commit]
}

/** Commit by commit, or else all at once: a later commit may undo what conflicts in an earlier one. */
function ofChain(commits: readonly Commit[], pull: Original): Picks | undefined {
  const isChain = commits.every(
    ({ parents }, at) => parents.length === 1 && (at === 0 || parents[0] === commits[at - 1]?.sha),
  )
  const [first, ...rest] = commits.map(stepOf)
  if (!first || !isChain) return undefined
  const last = rest.at(-1)
  if (!last) return { attempts: [[first]], revisions: first.to }

  const whole = asOne(commits, pull, { from: first.from, to: last.to }, commits)
  const attempts: Series[] = commits.length <= MAX_COMMITS ? [[first, ...rest]] : []
  return { attempts: whole ? [...attempts, [whole]] : attempts, revisions: `${first.from}..${last.to}` }
}

function stepOf({ sha, parents: [from = ''], author, message }: Commit): PickStep {
  const text = withoutClosing(message).trimEnd()
  return { from, to: sha, author, message: `${text}${TRAILERS.test(text) ? '\n' : '\n\n'}${sourceLine(sha)}` }
}

/** One commit in the first author's name, which keeps the other authors and the sign-offs as trailers. */
function asOne(
  commits: readonly Commit[],
  { number, title }: Original,
  range: Pick<PickStep, 'from' | 'to'>,
  sources: readonly Commit[],
): PickStep | undefined {
  const written = commits.filter(({ parents }) => parents.length === 1)
  const author = written[0]?.author
  if (!author) return undefined
  const trailers = written.flatMap(({ author: { name, email }, message }) => [
    ...(email === author.email ? [] : [`Co-authored-by: ${name} <${email}>`]),
    ...(message.match(/^(?:co-authored|signed-off)-by: .+/gim) ?? []),
  ])
  const lines = [
    `${withoutClosing(title)} (#${number})`,
    '',
    ...new Set(trailers),
    ...sources.map(({ sha }) => sourceLine(sha)),
  ]
  return { ...range, author, message: lines.join('\n') }
}

/** A release branch that is merged back would close the issue again. `(#12)` would pass for a squashed pull request. */
function withoutClosing(message: string): string {
  return message.replace(CLOSING, '$1 issue $2')
}

function sourceLine(sha: string): string {
  return `(cherry picked from commit ${sha})`
}
