import type { Config } from '../../config/schema.js'
import { involves } from '../../core/event.js'
import { APPROVED, LGTM } from '../../core/labels.js'
import type { Effect, Plan } from '../../core/plan.js'
import { approve } from '../commands/definitions/approve.js'
import { lgtm } from '../commands/definitions/lgtm.js'
import { Judge } from '../commands/judge.js'
import { isHeard } from '../commands/permission.js'
import { defineFeature, type Order, REVIEW_ORDERS, type Situation } from '../feature.js'
import { isGateDue } from '../gate/due.js'
import { statusComment } from './comment.js'
import { after, type Deed } from './deeds.js'
import { reviewSoFar } from './gather.js'
import { isApproved, lgtmBy, type Review } from './review.js'

/** For `situation.once`, after the commands: the review as this run leaves it. */
export async function reviewNow(situation: Situation): Promise<Review> {
  const { event, config, orders } = situation
  const review = await situation.once(reviewSoFar)
  const say = { by: event.actor.login, at: event.post?.writtenAt ?? event.at, post: event.post?.id }
  const deeds = [...orders, ...(await ordersByHand(situation, review))].flatMap((order): Deed[] =>
    isForReview(order) ? [{ ...order, ...say }] : [],
  )
  return after(review, deeds, config.labelNames.has(review.pull.labels, LGTM))
}

function isForReview(order: Order): order is Extract<Order, { kind: Deed['kind'] }> {
  return REVIEW_ORDERS.some((kind) => kind === order.kind)
}

/** A label put on by hand is judged as its command would be. Whoever can take one off has withdrawn it. */
async function ordersByHand(situation: Situation, review: Review): Promise<Order[]> {
  const { event, config } = situation
  const { label = '', head, actor } = event
  const command = [lgtm, approve].find(({ owns = [] }) => config.labelNames.has([label], ...owns))
  if (!command || !head || !isHeard(actor, config)) return []
  if (involves(event, 'unlabeled')) {
    if (command === lgtm) return [{ kind: 'unlgtm' }]
    return isApproved(review) ? [{ kind: 'unapprove-all' }] : []
  }
  const post = { id: 'label', body: '', writtenAt: event.at, seen: { headSha: head.sha, baseRef: head.baseRef } }
  const judge = new Judge({ ...situation, event: { ...event, post } }, [command])
  const { order } = await judge.verdictOn({ call: { name: command.name, args: '' }, command })
  return order ? [order] : []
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
  if (!config.review.enabled || !isGateDue(situation) || (await situation.pull()).state !== 'open') return undefined
  return {
    review: await situation.once(reviewNow),
    labels: await situation.labels(),
    self,
    leavesLabels: !isHeard(event.actor, config) && involves(event, 'labeled', 'unlabeled'),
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
