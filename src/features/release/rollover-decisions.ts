import { lifecycleFor } from '../../config/lifecycle.js'
import { blockersOf } from '../../config/release.js'
import type { Config } from '../../config/schema.js'
import type { Item } from '../../core/item.js'
import { ROTTEN, STALE } from '../../core/labels.js'
import type { Plan } from '../../core/plan.js'
import { withRollover } from '../../core/rollover-record.js'
import { code } from '../../core/text.js'

export type RolloverDecision = 'move' | 'blocker' | 'closed' | 'left'

/** `item` is undefined once it is no longer in the milestone that is being emptied. */
export function decideRollover(item: Item | undefined, config: Config, includeBlockers: boolean): RolloverDecision {
  if (!item) return 'left'
  if (item.state !== 'open') return 'closed'
  return !includeBlockers && config.labelNames.has(item.labels, ...blockersOf(config)) ? 'blocker' : 'move'
}

/** Records a move on the item itself. That notifies people, so it is kept for an item that the move would keep alive. */
export function noticeOfMove(item: Item, from: string, to: string, config: Config): Plan {
  const { isLeftAlone, exempt } = lifecycleFor(config, item.isPull)
  if (isLeftAlone || (exempt.milestones && !config.labelNames.has(item.labels, STALE, ROTTEN))) return []
  const text = `Moving this from ${code(from)} to ${code(to)} with the rest of the milestone. That does not count as activity.`
  return [{ kind: 'comment', body: withRollover({ from, to, items: [item.number] }, text) }]
}

/** Under a freeze, a pull request's milestone is its permit to merge. */
export function hasFreeze({ release }: Config): boolean {
  return Boolean(release?.freeze.length)
}
