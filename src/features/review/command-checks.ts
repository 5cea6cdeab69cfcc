import { COMPATIBILITY_CHECK, MERGE_GATE } from '../../core/check.js'
import { headSeenTimes, isHeadAsWritten } from '../../framework/commands/head-as-written.js'
import type { CommandInput, Decision, RunContext } from '../../framework/context.js'
import { hasAccess } from '../../framework/permissions.js'
import { reviewSoFar } from './gather.js'
import { isNamedInOwners } from './review.js'

/** The check that it orders is the sighting that lets the command count next time. */
const CODE_CHANGED: Decision = {
  problem:
    'The code changed, or I had not seen it yet, when you wrote this. Look at it as it is now, then say it again.',
  request: { kind: 'recheck' },
}

/** Undefined if the post is about the code that is there now. One that counted when it first came is not refused. */
export async function refusalForNewCode(context: RunContext): Promise<Decision | undefined> {
  if (await isReviewOfThisCode(context)) return undefined
  const { lgtm, approvals } = (await context.once(reviewSoFar)).record
  return [lgtm, ...approvals].some((said) => said?.post && said.post === context.event.post?.id) ? {} : CODE_CHANGED
}

/** A closed pull request can be reopened, so a cancel still counts there. */
export function isTooLate(input: CommandInput): boolean {
  return input.item.state === 'merged' || (input.item.state === 'closed' && !isCancelling(input))
}

function isReviewOfThisCode(context: RunContext): Promise<boolean> {
  return isHeadAsWritten(context, async (writtenAt) => {
    const seenTimes = await headSeenTimes(context, MERGE_GATE)
    if (seenTimes.some((at) => at < writtenAt)) return seenTimes
    seenTimes.push(...(await headSeenTimes(context, COMPATIBILITY_CHECK)))
    const { pull, comment } = await context.once(reviewSoFar)
    // One that Plimsoll has never seen has only its last update to go by. A push moves that, and so did this post.
    const { overtaken } = (await context.pullState()).moves
    const isUnseen = !comment && seenTimes.length === 0 && !overtaken.includes(context.event.post?.id ?? '')
    return isUnseen ? [pull.updatedAt - 1] : seenTimes
  })
}

/** Undefined for anything else: "/approve once it passes" must not approve. */
export function isCancelling({ args, isUndo }: CommandInput): boolean | undefined {
  const word = args.toLowerCase()
  if (word === 'cancel') return isUndo ? undefined : true
  // Prow's `no-issue` waives a rule that is not here.
  return word === '' || word === 'no-issue' ? isUndo : undefined
}

/** Whether an OWNERS file above a changed file names the actor, and they belong to the project. */
export async function isOwner(context: RunContext, actor = context.event.actor): Promise<boolean> {
  if (!context.config.review.enabled) return false
  return isNamedInOwners(actor.login, await context.once(reviewSoFar)) && hasAccess(actor, context.reader)
}
