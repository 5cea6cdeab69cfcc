import type { Config } from '../config/schema.js'
import { type EventAction, type ItemEvent, involves, type Post } from '../core/event.js'
import { APPROVED, LGTM, NOTE, NOTE_LABELS } from '../core/labels.js'
import { callsIn } from './commands/parse.js'
import type { RunContext } from './context.js'

/** The events after which a pull request's code is checked. */
export const CODE_EVENTS: readonly EventAction[] = ['opened', 'reopened', 'pushed', 'retargeted', 'rerun']
/** Those that can change the gate's verdict. */
export const GATE_EVENTS: readonly EventAction[] = [
  ...CODE_EVENTS,
  'retitled',
  'drafted',
  'reviewed',
  'milestoned',
  'labeled',
  'unlabeled',
]

/** Prow's bare `do-not-merge` too, and whatever the repository calls one of these, or has given such a name. */
export function isBlocking(label: string, { labelNames }: Config): boolean {
  return [label, labelNames.key(label)].some((name) => /^do-not-merge(\/|$)/i.test(name))
}

export function affectsGate(label: string, config: Config): boolean {
  const { labelNames, review, releaseNotes } = config
  if (review.enabled && labelNames.has([label], LGTM, APPROVED, ...review.requireLabels)) return true
  return isBlocking(label, config) || (releaseNotes.required && labelNames.isUnder(label, NOTE))
}

/** Whether the gate must be published whatever it said before: its runs are also the record of when a head was seen. */
export function isGateRenewed({ event, requests }: RunContext): boolean {
  return (
    involves(event, 'opened', 'reopened', 'pushed', 'retargeted') ||
    (involves(event, 'rerun') && event.check === undefined) ||
    requests.some(({ kind }) => kind === 'recheck')
  )
}

/** Whether anything that the gate depends on may have changed. It asks GitHub nothing. */
export function isGateDue(context: RunContext): boolean {
  const { event, config, requests, isLate } = context
  if (!event.item.isPull) return false
  if (isGateRenewed(context) || involves(event, 'retitled', 'drafted', 'rerun') || requests.length > 0) return true
  if (involves(event, 'reviewed') && config.review.enabled) return true
  if (involves(event, 'milestoned') && config.release?.freeze.length) return true
  // An attempt that was cut off may have written a label and not the gate.
  if (isLate && !(event.post && involves(event, 'commented') && callsIn(event.post).length === 0)) return true
  return changedLabels(context).some((label) => affectsGate(label, config))
}

/** The same where the config asks for no gate, and one may be left from before. */
export function isLeftoverGateDue(context: RunContext): boolean {
  const { event, config } = context
  const isHoldTouched = changedLabels(context).some((label) => isBlocking(label, config))
  return event.item.isPull && (isHoldTouched || involves(event, 'rerun', 'drafted', 'retitled'))
}

/** The labels that the event, or the run so far, has added or removed. */
export function changedLabels({ event, touchedLabels }: RunContext): string[] {
  return [...touchedLabels, ...(event.label === undefined ? [] : [event.label])]
}

export function bodyEditOf({ post }: ItemEvent): Post | undefined {
  return post?.id.startsWith('body-') && post.previousBody !== undefined ? post : undefined
}

/** Whether the event, or the run so far, may have changed how the release note stands. It costs no request. */
export function isNoteTouched(context: RunContext): boolean {
  const { event, config, requests } = context
  if (!config.releaseNotes.required || !event.item.isPull) return false
  return (
    bodyEditOf(event) !== undefined ||
    requests.some(({ kind }) => kind === 'waive-note') ||
    config.labelNames.has(changedLabels(context), ...NOTE_LABELS)
  )
}
