import type { Actor } from './actor.js'
import type { Milestone } from './item.js'

export interface MilestoneDescriptions {
  /** Both descriptions, and whose token this is, in one request. */
  read(from: Milestone, to: Milestone): Promise<{ readonly from: string; readonly to: string; readonly viewer: Actor }>
  /** Takes write access, which is more than moving an item does. */
  write(milestone: Milestone, description: string): Promise<void>
}
