import { atLeast, sameLogin } from '../../core/actor.js'
import { COMPATIBILITY_CHECK, MERGE_GATE } from '../../core/check.js'
import { APPROVED, LGTM } from '../../core/labels.js'
import { isAuthor } from '../../framework/authors.js'
import { headSeenTimes, isHeadAsWritten } from '../../framework/commands/head-as-written.js'
import type { Command, CommandInfo, CommandInput, Decision, RunContext } from '../../framework/context.js'
import { hasAccess } from '../../framework/permissions.js'
import { withActions } from './actions.js'
import { problemList, suggestion, tooLarge, unresolvedList } from './comment.js'
import { isOwner, reviewSoFar } from './gather.js'
import { MAX_RECORD_LENGTH, packed } from './record.js'
import { goesByWriteAccess, isApprover, type Review } from './review.js'
import { APPROVE_COMMAND, LGTM_COMMAND } from './rights.js'

const NO_ACCESS =
  'An OWNERS file names you, but that counts only for collaborators and members of the organisation, and I cannot see that you are either. An admin can add you as a collaborator: read access is enough.'

/** The recheck records that the head has been seen, which lets the command count next time. */
const CODE_CHANGED: Decision = {
  problem:
    'The code changed, or I had not seen it yet, when you wrote this. Look at it as it is now, then say it again.',
  request: { kind: 'recheck' },
}

export const lgtm = reviewCommand({
  ...LGTM_COMMAND,
  summary:
    'Says that the change looks good, and adds `lgtm`. A push that changes the diff removes the label, but a clean rebase does not.',
  exception: {
    who: 'collaborators and members named in the OWNERS of a changed file; the author only to cancel',
    // The author is let through to be told why not.
    applies: async (input, context) => isTooLate(input) || (await isByAuthor(context)) || isOwner(context),
  },
  owns: [LGTM],
  async gather(isCancel, context) {
    const { actor, item } = context.event
    const isOwn = await isByAuthor(context)
    const refusal = isOwn || isCancel ? undefined : await refusalForNewCode(context)
    return { isOwn, isOpener: sameLogin(actor.login, item.author.login), refusal }
  },
  decide(isCancel, { isOwn, isOpener, refusal }) {
    if (isCancel) return { request: { kind: 'unlgtm' } }
    if (!isOwn) return refusal ?? { request: { kind: 'lgtm' } }
    const why = isOpener ? '' : 'You pushed to this, asked for it or wrote its original, so you count as its author. '
    return { problem: `${why}You cannot give it to your own pull request. It needs a second pair of eyes.` }
  },
})

export const approve = reviewCommand({
  ...APPROVE_COMMAND,
  summary: 'Approves the changed files that you own. Adds `approved` once every changed file is approved.',
  condition: 'approvers in the OWNERS of a changed file, or else its code owners, or writers where it has neither',
  owns: [APPROVED],
  async gather(isCancel, context) {
    const review = await context.once(reviewSoFar)
    const by = context.event.actor.login
    const isWriter = goesByWriteAccess(review) && atLeast(await context.reader.roleOf(by), 'write')
    const ownsAny = review.paths.some((path) => isApprover({ by, isWriter }, review.ownership.of(path)))
    const isInProject = isWriter || (ownsAny && (await hasAccess(context.event.actor, context.reader)))
    const refusal = ownsAny && isInProject && !isCancel ? await refusalForNewCode(context) : undefined
    return { review, by, isWriter, ownsAny, isInProject, refusal }
  },
  decide(isCancel, { review, by, isWriter, ownsAny, isInProject, refusal }) {
    if (isCancel) {
      const mayCancel = ownsAny || review.record.approvals.some((approval) => sameLogin(approval.by, by))
      return mayCancel ? { request: { kind: 'unapprove' } } : { problem: 'You have no approval here to cancel.' }
    }
    if (review.unlisted > 0) return { problem: tooLarge(review) }
    if (!ownsAny && review.record.departed?.includes(by.toLowerCase())) return { problem: NO_ACCESS }
    if (!ownsAny) return notAnApprover(review, by)
    if (!isInProject) return { problem: NO_ACCESS }
    if (refusal) return refusal
    const { record } = withActions(review, [{ kind: 'approve', by, at: Number.MAX_SAFE_INTEGER, isWriter }], true)
    if (packed(record).length > MAX_RECORD_LENGTH) {
      return { problem: 'Its paths are too many to record in one comment. Split the pull request.' }
    }
    return { request: { kind: 'approve', isWriter } }
  },
})

interface ReviewCommand<Facts> extends Omit<CommandInfo, 'usage' | 'examples'> {
  readonly gather: (isCancel: boolean, context: RunContext) => Promise<Facts>
  readonly decide: (isCancel: boolean, facts: Facts) => Decision
}

function reviewCommand<Facts>({ gather, decide, ...info }: ReviewCommand<Facts>): Command {
  return {
    ...info,
    undo: `remove-${info.name}`,
    usage: [`/${info.name} [cancel]`],
    examples: [`/${info.name}`, `/${info.name} cancel`],
    isForPulls: true,
    needs: 'review.enabled',
    needsFreshItem: true,
    async judge(input, context) {
      const isCancel = isCancelling(input)
      if (isCancel === undefined) return { problem: 'It takes `cancel` or nothing after it.' }
      if (isTooLate(input)) return { problem: 'This pull request is no longer open.' }
      return decide(isCancel, await gather(isCancel, context))
    },
  }
}

/** Undefined for anything else: "/approve once it passes" must not approve. */
function isCancelling({ args, isUndo }: CommandInput): boolean | undefined {
  const word = args.toLowerCase()
  if (word === 'cancel') return isUndo ? undefined : true
  // Prow's `no-issue` waives a rule that is not here.
  return word === '' || word === 'no-issue' ? isUndo : undefined
}

/** A closed pull request can be reopened, so a cancel still counts there. */
function isTooLate(input: CommandInput): boolean {
  return input.item.state === 'merged' || (input.item.state === 'closed' && !isCancelling(input))
}

export async function isByAuthor(context: RunContext): Promise<boolean> {
  const { actor } = context.event
  if (await isAuthor(actor, context)) return true
  return (await context.once(reviewSoFar)).record.pushers?.some(({ by }) => sameLogin(by, actor.login)) ?? false
}

/** Undefined if the post is about the code that is there now. One that counted when it first came is not refused. */
async function refusalForNewCode(context: RunContext): Promise<Decision | undefined> {
  const id = context.event.post?.id ?? ''
  const { pull, comment, record } = await context.once(reviewSoFar)
  const isCurrent = await isHeadAsWritten(context, async (writtenAt) => {
    const seenTimes = await headSeenTimes(context, MERGE_GATE)
    if (seenTimes.some((at) => at < writtenAt)) return seenTimes
    seenTimes.push(...(await headSeenTimes(context, COMPATIBILITY_CHECK)))
    // One that Plimsoll has never seen has only its last update to go by. A push moves that, and so did this post.
    const isUnseen = !comment && seenTimes.length === 0 && !(await context.pullState()).moves.overtaken.includes(id)
    return isUnseen ? [pull.updatedAt - 1] : seenTimes
  })
  if (isCurrent) return undefined
  return [record.lgtm, ...record.approvals].some((vote) => vote?.post === id) ? {} : CODE_CHANGED
}

function notAnApprover(review: Review, by: string): Decision {
  const aliasOwners = review.paths.map((path) => review.ownership.of(path)).find(({ barred }) => barred)
  const isNewMember = aliasOwners?.barred?.includes(by.toLowerCase())
  const isStuck = aliasOwners?.approvers.length === 0 && !aliasOwners.isWritersToApprove
  const advice = isStuck
    ? ' It adds every approver of `OWNERS_ALIASES` to one. Add them in separate pull requests, or first name another approver in the root `OWNERS`.'
    : ''
  const why = isNewMember
    ? `This adds you to an alias, so someone else must approve it.${advice}`
    : review.paths.some(
          (path) =>
            isApprover({ by, isWriter: true }, review.ownership.of(path)) && review.ownership.of(path).codeOwners,
        )
      ? 'CODEOWNERS names you, but that counts only for people with write access.'
      : 'You are not an approver of any file that this changes.'
  const refusal = `${why} ${suggestion(review)}`.trim()
  const broken = problemList('This is broken on the base branch, and grants nothing:', review.ownership.problems)
  return { problem: [refusal, broken, unresolvedList(review)].filter(Boolean).join('\n\n') }
}
