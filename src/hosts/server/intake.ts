import { randomUUID } from 'node:crypto'
import type { Event } from '../../core/event.js'
import { fullName, type Repo } from '../../core/item.js'
import type { Revisit } from '../../core/plan.js'
import type { Delivery } from '../../core/store.js'
import { mayBeWanted } from '../../engine/dispatch.js'
import { rerunPayload } from '../../github/webhooks/checks.js'
import { toEvent } from '../../github/webhooks/payloads.js'

/** What to store of a webhook: nothing, if no feature wants it. Throws if the payload is not understood. */
export function deliveryFor(id: string, name: string, payload: string, self: string | undefined): Delivery | undefined {
  const event = toEvent(name, JSON.parse(payload))
  const isEcho = event?.kind !== 'merge-group' && event?.actor.login === self
  if (!event || isEcho || !mayBeWanted(event)) return undefined
  return { id, name, payload, orderingKey: orderingKeyOf(event), happenedAt: microsecondsOf(event) }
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
