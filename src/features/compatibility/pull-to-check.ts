import { compatibilityFor } from '../../config/compatibility.js'
import type { Config } from '../../config/schema.js'
import { hashOf, type Target } from '../../core/check.js'
import { type ItemEvent, involves } from '../../core/event.js'
import type { Pull } from '../../core/item.js'
import type { Situation } from '../../framework/feature.js'
import { titleLabels } from '../labels/matching.js'
import type { Acceptance } from './acceptance.js'

/** A digest of the check's inputs. An acceptance is one only where it decides whether the check fails. */
export function basisOf(
  { baseRef, trunk, title }: Pick<Pull, 'baseRef' | 'trunk' | 'title'>,
  { compatibility, labels }: Config,
  acceptance?: Acceptance,
): string {
  const settings = compatibilityFor(compatibility, trunk)
  const accepted = settings && settings.enforce && acceptance ? [acceptance.tokens] : []
  return hashOf([baseRef, settings, labels, titleLabels(title, labels.titles), ...accepted])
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
