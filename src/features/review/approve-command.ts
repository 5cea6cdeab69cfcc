import { atLeast, sameLogin } from '../../core/actor.js'
import { APPROVED } from '../../core/labels.js'
import { defineCommand } from '../../framework/commands/command.js'
import type { Decision } from '../../framework/context.js'
import { hasAccess } from '../../framework/permissions.js'
import { withActions } from './actions.js'
import { isCancelling, isTooLate, refusalForNewCode } from './command-checks.js'
import { problemList, suggestion, tooLarge } from './comment.js'
import { reviewSoFar } from './gather.js'
import { MAX_RECORD_LENGTH, packed } from './record.js'
import { hasUnownedPaths, isApprover, type Review } from './review.js'
import { APPROVE_COMMAND } from './rights.js'

const NO_ACCESS =
  'An OWNERS file names you, but that counts only for collaborators and members of the organisation, and I cannot see that you are either. An admin can add you as a collaborator: read access is enough.'

export const approve = defineCommand({
  ...APPROVE_COMMAND,
  undo: 'remove-approve',
  usage: ['/approve [cancel]'],
  summary: 'Approves the changed files that you own. `approved` goes on once every one is covered.',
  examples: ['/approve', '/approve cancel'],
  condition: 'approvers in the OWNERS of a changed file, or writers where it has none',
  owns: [APPROVED],
  isForPulls: true,
  needs: 'review.enabled',
  needsFreshItem: true,
  async gather(input, context) {
    if (isTooLate(input)) return undefined
    const review = await context.once(reviewSoFar)
    const by = context.event.actor.login
    const isWriter = hasUnownedPaths(review) && atLeast(await context.reader.roleOf(by), 'write')
    const isOwner = review.paths.some((path) => isApprover({ by, isWriter }, review.ownership.of(path)))
    const isInProject = isWriter || (isOwner && (await hasAccess(context.event.actor, context.reader)))
    const refusal =
      isOwner && isInProject && isCancelling(input) === false ? await refusalForNewCode(context) : undefined
    return { review, by, isWriter, isOwner, isInProject, refusal }
  },
  decide(input, facts) {
    const isCancel = isCancelling(input)
    if (isCancel === undefined) return { problem: 'It takes `cancel` or nothing after it.' }
    if (!facts) return { problem: 'This pull request is no longer open.' }
    const { review, by, isWriter, isOwner, isInProject, refusal } = facts
    if (isCancel) {
      const hasSay = isOwner || review.record.approvals.some((approval) => sameLogin(approval.by, by))
      return hasSay ? { request: { kind: 'unapprove' } } : { problem: 'You have no approval here to cancel.' }
    }
    if (review.unlisted > 0) return { problem: tooLarge(review) }
    if (!isOwner) return notAnOwner(review, by)
    if (!isInProject) return { problem: NO_ACCESS }
    if (refusal) return refusal
    const { record } = withActions(review, [{ kind: 'approve', by, at: Number.MAX_SAFE_INTEGER, isWriter }], true)
    if (packed(record).length > MAX_RECORD_LENGTH) {
      return { problem: 'Its paths are too many to record in one comment. Split the pull request.' }
    }
    return { request: { kind: 'approve', isWriter } }
  },
})

function notAnOwner(review: Review, by: string): Decision {
  const isJoining = review.paths.some((path) => review.ownership.of(path).barred?.includes(by.toLowerCase()))
  const why = isJoining
    ? 'This adds you to an alias, so someone else must approve it.'
    : 'You are not an approver of any file that this changes.'
  const refusal = `${why} ${suggestion(review)}`.trim()
  const broken = problemList('This is broken on the base branch, and grants nothing:', review.ownership.problems)
  return { problem: broken ? `${refusal}\n\n${broken}` : refusal }
}
