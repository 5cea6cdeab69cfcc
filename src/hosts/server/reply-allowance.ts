import { LRUCache } from 'lru-cache'
import { type Clock, HOUR } from '../../core/clock.js'

const REPLIES_PER_HOUR = 20

/** Keeps one stranger from spending an installation's writes, or its readers' patience, on refusals. */
export function replyAllowance(clock: Clock): (owner: string, login: string) => Promise<boolean> {
  const replies = new LRUCache<string, number[]>({ max: 10_000 })
  return async (owner, login) => {
    const [key, now] = [`${owner} ${login}`.toLowerCase(), clock.now()]
    const recent = (replies.get(key) ?? []).filter((at) => now - at < HOUR)
    if (recent.length >= REPLIES_PER_HOUR) return false
    replies.set(key, [...recent, now])
    return true
  }
}
