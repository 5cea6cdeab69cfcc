import { createHash } from 'node:crypto'
import { compatibilityFor } from '../../config/compatibility.js'
import type { Config } from '../../config/schema.js'
import type { Target } from '../../core/check.js'
import { type ItemEvent, involves } from '../../core/event.js'
import type { Pull } from '../../core/item.js'
import type { Situation } from '../feature.js'
import { titleLabels } from '../labeling/matching.js'

export function basisOf(
  { baseRef, title }: Pick<Pull, 'baseRef' | 'title'>,
  { compatibility, labels }: Config,
): string {
  const inputs = [baseRef, compatibilityFor(compatibility, baseRef), labels, titleLabels(title, labels.titles)]
  return createHash('sha256').update(JSON.stringify(inputs)).digest('hex').slice(0, 12)
}

/** A time by which the head was there. */
export function seenAt(pull: Pull, { head }: ItemEvent): number {
  return head?.sha === pull.headSha ? head.at : pull.updatedAt
}

/** The pull request, if the run calls for new checks. It is read afresh, so that a late event checks today's head. */
export async function pullToCheck(situation: Situation): Promise<{ pull: Pull; target: Target } | undefined> {
  const { event, orders } = situation
  const isOrdered = orders.some(({ kind }) => kind === 'recheck' || kind === 'accept')
  const isDue = isOrdered || involves(event, 'opened', 'reopened', 'pushed', 'retargeted', 'rerun')
  const pull = event.item.isPull && isDue ? await situation.pull() : undefined
  if (pull?.state !== 'open') return undefined

  return {
    pull,
    target: {
      headSha: pull.headSha,
      subject: { kind: 'pull', pull: pull.number, basis: basisOf(pull, situation.config) },
      seenAt: seenAt(pull, event),
    },
  }
}
