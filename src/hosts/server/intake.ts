import { randomUUID } from 'node:crypto'
import { z } from 'zod'
import { type Clock, SECOND } from '../../core/clock.js'
import type { ChecksEvent, Event } from '../../core/event.js'
import { fullName, type Repo } from '../../core/item.js'
import type { Revisit } from '../../core/plan.js'
import type { Delivery } from '../../core/store.js'
import { followsFromMerge, mayBeWanted } from '../../engine/dispatch.js'
import { rerunPayload } from '../../github/webhooks/checks.js'
import { toEvent } from '../../github/webhooks/payloads.js'

/** A commit's checks that finish within one such period share a delivery, which runs when the period is over. */
const CHECKS_PERIOD = 2 * SECOND

/** Without it, other checks' webhooks are dropped. */
export interface ChecksIntake {
  readonly merging: { has(repo: Repo): boolean }
  readonly clock: Clock
}

/** What to store of a webhook: nothing, if no feature wants it. Throws if the payload is not understood. */
export function deliveryFor(
  id: string,
  name: string,
  payload: string,
  self: string | undefined,
  checks?: ChecksIntake,
): Delivery | undefined {
  const fields: unknown = JSON.parse(payload)
  const event = toEvent(name, fields)
  if (!event || !mayBeWanted(event)) return undefined
  const delivery = { id, name, payload, orderingKey: orderingKeyOf(event), happenedAt: microsecondsOf(event) }
  // GitHub names whoever pushed as the sender of these, which may be us.
  if (event.kind === 'checks')
    return checks?.merging.has(event.repo) ? { ...delivery, id: sharedId(event, checks.clock) } : undefined
  const isEcho = event.kind !== 'merge-group' && event.actor.login === self
  const isOfMerge = followsFromMerge(event) || (name === 'push' && unforced.safeParse(fields).success)
  return isEcho && !isOfMerge ? undefined : delivery
}

/** Our own merge can change the config or an OWNERS file. Only a cherry-pick's work is forced. */
const unforced = z.object({ forced: z.literal(false) })

/** The store keeps one delivery of an id, whichever replica it comes to. */
function sharedId({ repo, headSha }: ChecksEvent, clock: Clock): string {
  return `checks-${fullName(repo)}@${headSha}-${Math.floor(clock.now() / CHECKS_PERIOD)}`
}

/** How long more webhooks may still be dropped in favour of this delivery. It must not run before then. */
export function timeLeftToShare({ id }: Delivery, clock: Clock): number {
  const period = /^checks-.*-(\d+)$/.exec(id)?.[1]
  return period ? Math.min((Number(period) + 1) * CHECKS_PERIOD - clock.now(), CHECKS_PERIOD) : 0
}

export function revisitDelivery(revisit: Revisit, repo: Repo, installation: number): Delivery {
  const payload = rerunPayload(revisit, repo, installation)
  return {
    id: randomUUID(),
    name: 'check_run',
    payload,
    orderingKey: `${fullName(repo)}#${revisit.number}`,
    happenedAt: 0,
  }
}

/** GitHub's times have whole seconds. Its ids rise, so a comment's id orders it among those of its second. */
function microsecondsOf(event: Event): number {
  if (event.kind !== 'item') return 0
  const commentId = Number(/^comment-(\d+)$/.exec(event.post?.id ?? '')?.[1] ?? 0)
  return (event.post?.writtenAt ?? event.at) * 1000 + (commentId % 1_000_000)
}

function orderingKeyOf(event: Event): string {
  const repo = fullName(event.repo)
  if (event.kind === 'repo') return repo
  if (event.kind === 'item') return `${repo}#${event.item.number}`
  return event.kind === 'rerun' && event.subject?.kind === 'pull'
    ? `${repo}#${event.subject.pull}`
    : `${repo}@${event.headSha}`
}
