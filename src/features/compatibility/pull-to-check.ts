import type { Target } from '../../core/check.js'
import { involves } from '../../core/event.js'
import type { Pull } from '../../core/item.js'
import type { Situation } from '../feature.js'

/** The pull request, if the run calls for new checks. It is read afresh, so that a late event checks today's head. */
export async function pullToCheck(situation: Situation): Promise<{ pull: Pull; target: Target } | undefined> {
  const { event, orders } = situation
  const isOrdered = orders.some(({ kind }) => kind === 'recheck' || kind === 'accept')
  const isDue = isOrdered || involves(event, 'opened', 'reopened', 'pushed', 'retargeted', 'rerun')
  const pull = event.item.isPull && isDue ? await situation.pull() : undefined
  if (pull?.state !== 'open') return undefined

  const seenAt = event.head?.sha === pull.headSha ? event.head.at : pull.updatedAt
  return { pull, target: { headSha: pull.headSha, subject: { kind: 'pull', pull: pull.number }, seenAt } }
}
