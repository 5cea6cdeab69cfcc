import { sameLogin } from '../../../core/actor.js'
import { LGTM } from '../../../core/labels.js'
import { LGTM_COMMAND } from '../../review/belief.js'
import { isCancelling, isTooLate, refusalForNewCode } from '../../review/commanding.js'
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
      if (sameLogin(actor.login, item.author.login) || isTooLate(request)) return true
      return isNamedInOwners(actor.login, await situation.once(reviewSoFar))
    },
  },
  owns: [LGTM],
  isForPulls: true,
  needs: 'review.enabled',
  needsFreshItem: true,
  async gather(request, situation) {
    const isAuthor = sameLogin(situation.event.actor.login, request.item.author.login)
    const isAboutCode = !isTooLate(request) && !isAuthor && isCancelling(request) === false
    return { isAuthor, refusal: isAboutCode ? await refusalForNewCode(situation) : undefined }
  },
  decide(request, { isAuthor, refusal }) {
    const isCancel = isCancelling(request)
    if (isCancel === undefined) return { problem: 'It takes `cancel` or nothing after it.' }
    if (isTooLate(request)) return { problem: 'This pull request is no longer open.' }
    if (isCancel) return { order: { kind: 'unlgtm' } }
    if (isAuthor) return { problem: 'You cannot give it to your own pull request. It needs a second pair of eyes.' }
    return refusal ?? { order: { kind: 'lgtm' } }
  },
})
