import type { Config } from '../../config/schema.js'
import { sameLogin } from '../../core/actor.js'
import { involves } from '../../core/event.js'
import { APPROVED, LGTM } from '../../core/labels.js'
import type { Effect, Plan } from '../../core/plan.js'
import { isRobot } from '../../framework/authors.js'
import { settingOf } from '../../framework/commands/records.js'
import { defineFeature, REVIEW_ORDERS, type Situation } from '../../framework/feature.js'
import { isAutomation } from '../../framework/label-history.js'
import { isGateDue } from '../gate/inputs.js'
import { after, type Deed, deedsIn } from './actions.js'
import { statusComment } from './comment.js'
import { reviewSoFar } from './gather.js'
import { deedsByHand } from './label-actions.js'
import type { ReviewRecord } from './record.js'
import { isApproved, lgtmBy, type Review } from './review.js'
import { withRights } from './verify.js'

/** For `situation.once`, after the commands: the review as this run leaves it. */
export async function reviewNow(situation: Situation): Promise<Review> {
  const review = await situation.once(reviewSoFar)
  const hasLgtm = situation.config.labelNames.has(review.pull.labels, LGTM)
  const [byHand, ordered] = [await deedsByHand(review, situation), commanded(situation)]
  // An attempt that was cut off has recorded its `lgtm` and not put the label on, which is no lapse.
  const isRetry = ordered.some(({ kind, post }) => kind === 'lgtm' && post === review.record.lgtm?.post)
  const { record } = after(after(review, byHand, hasLgtm || isRetry), ordered, hasLgtm)
  const setting = settingOf(await situation.pullState(), situation)
  return withRights({ ...review, record: { ...record, pushers: pushersAfter(record, situation) } }, setting)
}

function pushersAfter({ pushers }: ReviewRecord, situation: Situation): ReviewRecord['pushers'] {
  const { actor, item, at } = situation.event
  const isNew = !actor.isBot && !pushers?.some(({ by }) => sameLogin(by, actor.login))
  const counts = isNew && involves(situation.event, 'pushed') && isRobot(item.author, situation)
  return counts ? [...(pushers ?? []), { by: actor.login, at }] : pushers
}

function commanded({ event: { actor, post }, orders }: Situation): Deed[] {
  return post ? deedsIn(orders, { by: actor.login, at: post.writtenAt, post: post.id }) : []
}

interface ReviewFacts {
  readonly review: Review
  readonly labels: readonly string[]
  readonly self: string
  /** Undoing another bot's label at once could start a fight that never ends. The gate is not fooled either way. */
  readonly leavesLabels: boolean
}

async function gather(situation: Situation): Promise<ReviewFacts | undefined> {
  const { event, config, self } = situation
  if (!config.review.enabled || !isGateDue(situation)) return undefined
  // A withdrawal must hold when the pull request is reopened.
  if ((await situation.pull()).state !== 'open' && commanded(situation).length === 0) return undefined
  return {
    review: await situation.once(reviewNow),
    labels: await situation.labels(),
    self,
    leavesLabels: isAutomation(event, config) && involves(event, 'labeled', 'unlabeled'),
  }
}

/** A label goes on only once its record is written, and comes off whether or not that can be. */
function decide({ review, labels, self, leavesLabels }: ReviewFacts, { labelNames }: Config): Plan {
  const earned = [...(lgtmBy(review) ? [LGTM] : []), ...(isApproved(review) ? [APPROVED] : [])]
  const managed = leavesLabels ? [] : [LGTM, APPROVED]
  const add = managed.filter((label) => earned.includes(label) && !labelNames.has(labels, label))
  const remove = managed.filter((label) => !earned.includes(label) && labelNames.has(labels, label))

  const { comment } = review
  const body = statusComment(review)
  const gains: Effect[] = []
  if (!comment) gains.push({ kind: 'comment', body })
  // One that someone else has edited is written over even with the same words, to make it ours again.
  else if (comment.body.trim() !== body || comment.lastWriter.login !== self)
    gains.push({ kind: 'edit-comment', id: comment.id, body })
  if (add.length > 0) gains.push({ kind: 'labels', add, remove: [] })
  return [
    ...(remove.length > 0 ? [{ kind: 'labels', add: [], remove } as const] : []),
    { kind: 'sequence', effects: gains },
  ]
}

/** Keeps the status comment, `lgtm` and `approved` true to what owners have said. */
export const review = defineFeature({ name: 'review', serves: REVIEW_ORDERS, gather, decide })
