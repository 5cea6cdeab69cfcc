import { COMPATIBILITY_CHECK, MERGE_GATE } from '../../core/check.js'
import type { Decision, Request } from '../../framework/commands/command.js'
import { isHeadAsWritten, sightingsOfHead } from '../../framework/commands/head-as-written.js'
import type { Situation } from '../../framework/feature.js'
import { hasAccess } from '../../framework/permissions.js'
import { reviewSoFar } from './gather.js'
import { isNamedInOwners } from './review.js'

/** The check that it orders is the sighting that lets the command count next time. */
const CODE_CHANGED: Decision = {
  problem:
    'The code changed, or I had not seen it yet, when you wrote this. Look at it as it is now, then say it again.',
  order: { kind: 'recheck' },
}

/** Undefined if the post is about the code that is there now. One that counted when it first came is not refused. */
export async function refusalForNewCode(situation: Situation): Promise<Decision | undefined> {
  if (await isReviewOfThisCode(situation)) return undefined
  const { lgtm, approvals } = (await situation.once(reviewSoFar)).record
  return [lgtm, ...approvals].some((said) => said?.post && said.post === situation.event.post?.id) ? {} : CODE_CHANGED
}

/** A closed pull request can be reopened, so a cancel still counts there. */
export function isTooLate(request: Request): boolean {
  return request.item.state === 'merged' || (request.item.state === 'closed' && !isCancelling(request))
}

function isReviewOfThisCode(situation: Situation): Promise<boolean> {
  return isHeadAsWritten(situation, async (writtenAt) => {
    const sightings = await sightingsOfHead(situation, MERGE_GATE)
    if (sightings.some((at) => at < writtenAt)) return sightings
    sightings.push(...(await sightingsOfHead(situation, COMPATIBILITY_CHECK)))
    const { pull, comment } = await situation.once(reviewSoFar)
    // One that Plimsoll has never seen has only its last update to go by. A push moves that, and so did this post.
    const { overtaken } = (await situation.pullState()).moves
    const isUnseen = !comment && sightings.length === 0 && !overtaken.includes(situation.event.post?.id ?? '')
    return isUnseen ? [pull.updatedAt - 1] : sightings
  })
}

/** Undefined for anything else: "/approve once it passes" must not approve. */
export function isCancelling({ args, isUndo }: Request): boolean | undefined {
  const word = args.toLowerCase()
  if (word === 'cancel') return isUndo ? undefined : true
  // Prow's `no-issue` waives a rule that is not here.
  return word === '' || word === 'no-issue' ? isUndo : undefined
}

/** Whether an OWNERS file above a changed file names the actor, and they belong to the project. */
export async function isOwner(situation: Situation, actor = situation.event.actor): Promise<boolean> {
  if (!situation.config.review.enabled) return false
  return isNamedInOwners(actor.login, await situation.once(reviewSoFar)) && hasAccess(actor, situation.reader)
}
