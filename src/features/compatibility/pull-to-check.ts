import { compatibilityFor } from '../../config/compatibility.js'
import type { Config } from '../../config/schema.js'
import { hashOf, type Target } from '../../core/check.js'
import { type ItemEvent, involves } from '../../core/event.js'
import type { Pull } from '../../core/item.js'
import type { RunContext } from '../../framework/context.js'
import { titleLabels } from '../labels/matching.js'
import type { Acceptance } from './acceptance.js'
import { altersAnnouncement, announcedBy } from './announcements.js'

/** A digest of the check's inputs. An acceptance is one only where it decides whether the check fails. */
export function compatibilityInputsHash(
  { baseRef, trunk, title, body, changedFiles, diffStat }: Pull,
  { compatibility, labels }: Config,
  acceptance?: Acceptance,
): string {
  const settings = compatibilityFor(compatibility, trunk)
  const accepted = settings && settings.enforce && acceptance ? [acceptance.tokens] : []
  const announced = readsAnnouncements(settings) ? announcedBy({ title, body }) : []
  return hashOf([
    baseRef,
    changedFiles,
    diffStat,
    settings,
    labels,
    titleLabels(title, labels.titles),
    ...accepted,
    ...announced,
  ])
}

/** What a check stores. The releases are an input only of a verdict that rests on what they lack. */
export function withReleases(inputsHash: string, releasesHash: string | undefined): string {
  return releasesHash === undefined ? inputsHash : `${inputsHash}_${releasesHash}`
}

export function restsOnReleases(stored: string | undefined): boolean {
  return stored?.includes('_') ?? false
}

function readsAnnouncements(settings: ReturnType<typeof compatibilityFor>): boolean {
  return settings && settings.rules?.announced !== 'off'
}

/** An edit's payload tells, so it costs no request. Only the run's own `/retitle` is not in the payload. */
async function isAnnouncementEdited(context: RunContext): Promise<boolean> {
  const { event, config } = context
  if (!event.item.isPull || !involves(event, 'edited', 'retitled')) return false
  if (!readsAnnouncements(compatibilityFor(config.compatibility, event.head?.trunk))) return false
  const isOwnEdit = involves(event, 'retitled') && event.previousTitle === undefined
  return altersAnnouncement(event, isOwnEdit ? await context.pull() : event.item)
}

/** A time by which the head was there. */
export function headSeenAt(pull: Pull, { head }: ItemEvent): number {
  return head?.sha === pull.headSha ? head.at : pull.updatedAt
}

/** The pull request, if the run calls for new checks. It is read afresh, so that a late event checks today's head. */
export async function pullToCheck(context: RunContext): Promise<{ pull: Pull; target: Target } | undefined> {
  const { event, requests } = context
  const isRequested = requests.some(({ kind }) => kind === 'recheck' || kind === 'accept')
  const isDue =
    isRequested ||
    involves(event, 'opened', 'reopened', 'pushed', 'retargeted', 'rerun') ||
    (await isAnnouncementEdited(context))
  const pull = event.item.isPull && isDue ? await context.pull() : undefined
  if (pull?.state !== 'open') return undefined

  return {
    pull,
    target: {
      headSha: pull.headSha,
      subject: { kind: 'pull', pull: pull.number, inputsHash: compatibilityInputsHash(pull, context.config) },
      headSeenAt: headSeenAt(pull, event),
    },
  }
}
