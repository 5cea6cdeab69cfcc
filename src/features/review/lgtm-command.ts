import { sameLogin } from '../../core/actor.js'
import { LGTM } from '../../core/labels.js'
import { isAuthor as countsAsAuthor } from '../../framework/authors.js'
import { defineCommand } from '../../framework/commands/command.js'
import type { RunContext } from '../../framework/context.js'
import { isCancelling, isOwner, isTooLate, refusalForNewCode } from './command-checks.js'
import { reviewSoFar } from './gather.js'
import { LGTM_COMMAND } from './rights.js'

export const lgtm = defineCommand({
  ...LGTM_COMMAND,
  undo: 'remove-lgtm',
  usage: ['/lgtm [cancel]'],
  summary: 'Says that the diff looks good. A push that changes it takes `lgtm` off; a rebase does not.',
  examples: ['/lgtm', '/lgtm cancel'],
  exception: {
    who: 'collaborators and members named in the OWNERS of a changed file; the author only to cancel',
    // The author is let through to be told why not.
    applies: async (input, context) => isTooLate(input) || (await isByAuthor(context)) || isOwner(context),
  },
  owns: [LGTM],
  isForPulls: true,
  needs: 'review.enabled',
  needsFreshItem: true,
  async gather(input, context) {
    const isAuthor = !isTooLate(input) && (await isByAuthor(context))
    const isAboutCode = !isTooLate(input) && !isAuthor && isCancelling(input) === false
    return {
      isAuthor,
      isOpener: sameLogin(context.event.actor.login, input.item.author.login),
      refusal: isAboutCode ? await refusalForNewCode(context) : undefined,
    }
  },
  decide(input, { isAuthor, isOpener, refusal }) {
    const isCancel = isCancelling(input)
    if (isCancel === undefined) return { problem: 'It takes `cancel` or nothing after it.' }
    if (isTooLate(input)) return { problem: 'This pull request is no longer open.' }
    if (isCancel) return { request: { kind: 'unlgtm' } }
    if (isAuthor) {
      const why = isOpener ? '' : 'You pushed to this, asked for it or wrote its original, so you count as its author. '
      return { problem: `${why}You cannot give it to your own pull request. It needs a second pair of eyes.` }
    }
    return refusal ?? { request: { kind: 'lgtm' } }
  },
})

async function isByAuthor(context: RunContext): Promise<boolean> {
  const { actor } = context.event
  if (await countsAsAuthor(actor, context)) return true
  return (await context.once(reviewSoFar)).record.pushers?.some(({ by }) => sameLogin(by, actor.login)) ?? false
}
