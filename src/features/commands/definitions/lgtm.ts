import { sameLogin } from '../../../core/actor.js'
import { LGTM } from '../../../core/labels.js'
import { LGTM_COMMAND } from '../../review/belief.js'
import { CODE_CHANGED, isCancelling, isReviewOfThisCode } from '../../review/commanding.js'
import { reviewSoFar } from '../../review/gather.js'
import { isNamedInOwners } from '../../review/review.js'
import { defineCommand } from '../command.js'

export const lgtm = defineCommand({
  ...LGTM_COMMAND,
  undo: 'remove-lgtm',
  usage: ['/lgtm [cancel]'],
  summary: 'Says that the diff looks good. A push that changes it takes `lgtm` off; a rebase does not.',
  examples: ['/lgtm', '/lgtm cancel'],
  exception: {
    who: 'anyone named in the OWNERS of a changed file; the author only to cancel',
    async applies(request, situation) {
      const { actor, item } = situation.event
      // The author is let through to be told why not.
      if (sameLogin(actor.login, item.author.login) || request.item.state !== 'open') return true
      return isNamedInOwners(actor.login, await situation.once(reviewSoFar))
    },
  },
  owns: [LGTM],
  isForPulls: true,
  needs: 'review.enabled',
  async gather(request, situation) {
    const { author, state } = await situation.pull()
    const isAuthor = sameLogin(situation.event.actor.login, author.login)
    const isAboutCode = state === 'open' && !isAuthor && isCancelling(request) === false
    return { isOpen: state === 'open', isAuthor, isSameCode: isAboutCode && (await isReviewOfThisCode(situation)) }
  },
  decide(request, { isOpen, isAuthor, isSameCode }) {
    const isCancel = isCancelling(request)
    if (isCancel === undefined) return { problem: 'It takes `cancel` or nothing after it.' }
    if (!isOpen) return { problem: 'This pull request is no longer open.' }
    if (isCancel) return { order: { kind: 'unlgtm' } }
    if (isAuthor) return { problem: 'You cannot give it to your own pull request. It needs a second pair of eyes.' }
    return isSameCode ? { order: { kind: 'lgtm' } } : CODE_CHANGED
  },
})
