import { involves } from '../../core/event.js'
import type { Pull } from '../../core/item.js'
import type { Situation } from '../feature.js'

/** The pull request, if the event calls for new checks. It is read afresh, so that a late event checks today's head. */
export async function pullToCheck(situation: Situation): Promise<Pull | undefined> {
  const { event } = situation
  if (!event.item.isPull || !involves(event, 'opened', 'reopened', 'pushed', 'retargeted')) return undefined
  const pull = await situation.pull()
  return pull.state === 'open' ? pull : undefined
}
