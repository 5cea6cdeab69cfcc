import type { Event } from '../../core/event.js'
import { fullName } from '../../core/item.js'
import type { Delivery } from '../../core/store.js'
import { mayBeWanted } from '../../engine/interest.js'
import { toEvent } from '../../github/payloads.js'

/** What to store of a webhook: nothing, if no feature wants it. Throws if the payload is not understood. */
export function deliveryFor(id: string, name: string, payload: string, self: string | undefined): Delivery | undefined {
  const event = toEvent(name, JSON.parse(payload))
  const isEcho = event?.kind !== 'merge-group' && event?.actor.login === self
  if (!event || isEcho || !mayBeWanted(event)) return undefined
  const happenedAt = event.kind === 'item' ? (event.post?.writtenAt ?? event.at) : 0
  return { id, name, payload, lane: laneOf(event), happenedAt }
}

function laneOf(event: Event): string {
  const repo = fullName(event.repo)
  if (event.kind === 'repo') return repo
  if (event.kind === 'item') return `${repo}#${event.item.number}`
  return event.kind === 'rerun' && event.subject?.kind === 'pull'
    ? `${repo}#${event.subject.pull}`
    : `${repo}@${event.headSha}`
}
