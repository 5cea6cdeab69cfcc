import { marked } from '../../core/marker.js'
import { allOf, code, count, table } from '../../core/text.js'
import type { OwnersProblem } from './owners/fields.js'
import type { Owners } from './owners/ownership.js'
import { suggestApprovers } from './owners/suggest.js'
import { COMMENT_KIND, packed } from './record.js'
import { type Coverage, coverage, isApproved, lgtmBy, type Review } from './review.js'

const MAX_ROWS = 40
const MAX_NAMES = 5
const MAX_SUGGESTED = 30
const MAX_PROBLEMS = 5
const HOW =
  '`/lgtm` or `/approve` in a comment, and add `cancel` to take it back. This comment is the record of them: if anyone edits or deletes it, they must be given again.'

export function statusComment(review: Review): string {
  const { ownership, ownersProblems } = review
  const paragraphs = [
    headline(review),
    review.unlisted > 0 ? tooLarge(review) : coverageTable(coverage(review)),
    review.unlisted > 0 ? '' : suggestion(review),
    problemList('This pull request leaves an OWNERS file broken:', ownersProblems),
    problemList('On the base branch, this is broken and grants nothing:', ownership.problems),
    unresolvedList(review),
    problemList('These lines of CODEOWNERS are skipped:', review.codeOwners?.skipped ?? []),
    `<sub>${review.hasButton ? 'Approve it in a review, or say' : 'Say'} ${HOW}</sub>`,
  ]
  return marked(COMMENT_KIND, { record: packed(review.record) }, paragraphs.filter(Boolean).join('\n\n'))
}

function headline(review: Review): string {
  const by = lgtmBy(review)
  const reviewed = by === undefined ? '' : ` It looks good to ${code(by)}.`
  if (isApproved(review)) return by ? `**Approved.**${reviewed}` : '**Approved, and waiting for `/lgtm`.**'
  return by ? `**Waiting for approval.**${reviewed}` : '**Waiting for approval and `/lgtm`.**'
}

export function tooLarge({ unlisted }: Review): string {
  return `GitHub does not list ${unlisted} of its files, so it cannot be approved. Split it into pull requests of at most 3,000 files.`
}

function names(logins: readonly string[], limit = MAX_NAMES): string[] {
  const shown = logins.slice(0, limit).map((login) => code(login, 45))
  return logins.length > limit ? [...shown, `${logins.length - limit} more`] : shown
}

/** A row for each OWNERS file and state, those that still need someone first. */
function coverageTable(covered: readonly Coverage[]): string {
  const groups = new Map<string, { owner: string; state: string; paths: string[]; isDone: boolean }>()
  for (const { path, owners, approvedBy } of covered) {
    const isDone = approvedBy.length > 0
    const owner = owners.file === undefined ? 'None' : code(owners.file, 120)
    const state = isDone ? `Approved by ${allOf(names(approvedBy))}` : `**Needs** ${whoApproves(owners)}`
    const group = groups.get(owner + state) ?? { owner, state, paths: [], isDone }
    groups.set(owner + state, group)
    group.paths.push(path)
  }
  const rows = [...groups.values()]
    .sort((a, b) => Number(a.isDone) - Number(b.isDone))
    .map(({ owner, state, paths: [first = '', ...rest] }) => {
      const files = rest.length > 0 ? `${code(first, 120)} and ${rest.length} more` : code(first, 120)
      return [owner, files, state]
    })
  const more = rows.length > MAX_ROWS ? `\n\nAnd ${count(rows.length - MAX_ROWS, 'more row')}.` : ''
  return table(['Owners', 'Files', 'Approval'], rows.slice(0, MAX_ROWS)) + more
}

function whoApproves({ approvers, isWritersToApprove, barred, codeOwners }: Owners): string {
  if (barred && (isWritersToApprove || approvers.length === 0)) return 'an approver whom it does not add to an alias'
  if (isWritersToApprove) return 'someone with write access'
  if (approvers.length === 0) return `${codeOwners ? 'CODEOWNERS' : 'the broken file'} to be repaired first`
  const named = codeOwners && !barred ? codeOwners : approvers
  return `${approvers.length > 1 ? 'one of ' : ''}${names(named).join(', ')}`
}

/** Markdown that names who can approve what is left. Empty if nothing is. */
export function suggestion(review: Review): string {
  const waiting = coverage(review).flatMap(({ owners, approvedBy }) => (approvedBy.length === 0 ? [owners] : []))
  const { author, number } = review.pull
  const people = names(suggestApprovers(waiting, { author: author.login, seed: number }), MAX_SUGGESTED)
  if (waiting.some(({ isWritersToApprove }) => isWritersToApprove)) people.push('someone with write access')
  return people.length > 0 ? `For approval, ask ${allOf(people)}.` : ''
}

export function unresolvedList({ codeOwners }: Review): string {
  return problemList('These code owners cannot approve:', codeOwners?.unresolved ?? [])
}

export function problemList(heading: string, problems: readonly OwnersProblem[]): string {
  const lines = problems.slice(0, MAX_PROBLEMS).map((problem) => `- ${problemText(problem)}`)
  if (problems.length > MAX_PROBLEMS) lines.push(`- And ${problems.length - MAX_PROBLEMS} more.`)
  return lines.length > 0 ? `${heading}\n\n${lines.join('\n')}` : ''
}

export function problemText({ path, line, message }: OwnersProblem): string {
  return `${code(`${path}:${line}`)}: ${code(message)}`
}
