import { blockersOf } from '../../config/release.js'
import type { Config } from '../../config/schema.js'
import type { Item } from '../../core/item.js'

export type Fate = 'move' | 'blocker' | 'closed' | 'left'

/** `item` is undefined once it is no longer in the milestone that is being emptied. */
export function fateOf(item: Item | undefined, config: Config, includeBlockers: boolean): Fate {
  if (!item) return 'left'
  if (item.state !== 'open') return 'closed'
  return !includeBlockers && config.labelNames.has(item.labels, ...blockersOf(config)) ? 'blocker' : 'move'
}

/** Under a freeze, a pull request's milestone is its permit to merge. */
export function hasFreeze({ release }: Config): boolean {
  return Boolean(release?.freeze.length)
}
