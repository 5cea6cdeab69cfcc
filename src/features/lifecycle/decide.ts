import { lifecycleFor, type WaitingSettings } from '../../config/lifecycle.js'
import type { Config } from '../../config/schema.js'
import type { OpenItem } from '../../core/backlog.js'
import { DAY } from '../../core/clock.js'
import { ROTTEN, STALE } from '../../core/labels.js'
import type { Effect, Plan } from '../../core/plan.js'
import { type Ageing, ageingOf, type SweepFacts } from './ageing.js'
import { whyAlwaysExempt, whyBeingFixed, whyExempt, whyOutOfScope } from './exemptions.js'
import { commentFor } from './messages.js'
import { dayOf, lastPerson, whatHappened } from './reasons.js'
import { type LifecycleStep, STAGE_LABELS, stepAfter, type WaitingStep, withRecord } from './steps.js'
import { type Wait, waitingOf, waitsOf } from './waiting.js'

export type SweepAction = LifecycleStep | 'remind' | 'revive'

export interface Due {
  readonly action: SweepAction
  /** Plain text that may hold users' words. */
  readonly reason: string
  /** Since when it has been due. What was left half done comes before everything else. */
  readonly dueAt: number
  readonly plan: Plan
}

export interface NotDue {
  readonly action?: undefined
  readonly reason: string
  /** The step that comes next, and when, if nothing happens until then. */
  readonly next?: SweepAction
  readonly dueAt?: number
}

export type SweepDecision = Due | NotDue

/** Where one of an item's clocks stands. With no step, it has stopped. */
type NextStep = { readonly reason: string } & (
  | { readonly step?: undefined }
  | { readonly step: LifecycleStep | WaitingStep; readonly dueAt: number; readonly isAnnounced?: boolean }
)

const CLOSE: Effect = { kind: 'close', reason: 'not_planned' }
const WRITES: Readonly<Record<LifecycleStep | WaitingStep, Plan>> = {
  stale: [{ kind: 'labels', add: [STALE], remove: [] }],
  rotten: [{ kind: 'labels', add: [ROTTEN], remove: [STALE] }],
  close: [CLOSE],
  remind: [],
  closeWaiting: [CLOSE],
}

const UNANSWERED = {
  none: 'no one with triage has answered it',
  unknown: 'whether anyone with triage has answered it could not be told',
}

/** The one step, if any, that a sweep at `now` takes with the item. */
export function decide(facts: SweepFacts, config: Config, now: Date): SweepDecision {
  const { item } = facts
  const outOfScope = whyOutOfScope(item, config)
  if (outOfScope) return { reason: outOfScope }

  const waiting = waitingOf(item, config)
  const { current: wait, answeredRemovals } = waitsOf(item, facts.sweepers, config)
  const ageing = ageingOf(facts, config, answeredRemovals)
  const answer = waiting && wait.answer
  if (answer || ageing.isAnswered) {
    const stages = ageing.isAnswered ? ageing.stages.map((stage) => STAGE_LABELS[stage]) : []
    const plan: Plan = [{ kind: 'labels', add: [], remove: answer ? [...stages, waiting.label] : stages }]
    const activity = answer ?? ageing.lastActivity
    return { action: 'revive', reason: whatHappened(activity), dueAt: activity.at, plan }
  }
  const beingFixed = whyBeingFixed(ageing.laterFixes)
  if (beingFixed) {
    const plan: Plan = [{ kind: 'labels', add: [], remove: ageing.stages.map((stage) => STAGE_LABELS[stage]) }]
    return { action: 'revive', reason: beingFixed, dueAt: now.getTime(), plan }
  }
  const exempt = waiting ? whyAlwaysExempt(item, config) : whyExempt(item, config)
  if (exempt) return { reason: exempt }

  const upcoming = waiting ? nextWaitingStep(wait, waiting, now) : nextIdleStep(ageing, item, config, now)
  if (!upcoming.step) return upcoming
  // An answer may itself be old by the time a sweep finds it. The next step must not follow on the revival's heels.
  const unmarkedAt = ageing.stages.length > 0 ? undefined : ageing.unmarkedAt
  const revivedAt = Math.max(unmarkedAt ?? -Infinity, ...Array.from(answeredRemovals.keys(), ({ at }) => at))
  const dueAt = Math.max(upcoming.dueAt, revivedAt + DAY)
  const { step, reason, isAnnounced } = upcoming
  const action = step === 'closeWaiting' ? 'close' : step
  const reply = !waiting && lifecycleFor(config, item.isPull).spareUnanswered ? facts.triageReply : 'found'
  if (dueAt > now.getTime()) {
    const proviso = reply === 'found' ? '' : '; it ages only if someone with triage has answered it'
    return { reason: reason + proviso, next: action, dueAt }
  }
  if (reply !== 'found') return { reason: UNANSWERED[reply ?? 'unknown'] }
  // The label on a closed item is what lets anyone reopen it.
  const lost = step === 'close' && ageing.unlabeled
  const writes: Plan = lost ? [CLOSE, { kind: 'labels', add: [STAGE_LABELS[lost.stage]], remove: [] }] : WRITES[step]
  if (isAnnounced) return { action, reason: 'an earlier sweep commented, and was cut off', dueAt: 0, plan: writes }

  // The comment goes first: if the sweep is cut off, the item has not moved on without its warning.
  const body = withRecord(step, item.head, commentFor(step, item, config))
  return { action, reason, dueAt, plan: [{ kind: 'sequence', effects: [{ kind: 'comment', body }, ...writes] }] }
}

function nextIdleStep(ageing: Ageing, item: OpenItem, config: Config, now: Date): NextStep {
  const { lastActivity, stages, markedAt, unlabeled, unfinished } = ageing
  const stage = stages.at(-1)
  if (stage && markedAt === undefined) {
    return { step: stage, reason: `${stage} since an unknown day, so its wait starts now`, dueAt: now.getTime() }
  }
  const since = markedAt ?? unlabeled?.at ?? lastActivity.at
  const state = unlabeled
    ? `still ${unlabeled.stage}, though a robot took the label off on`
    : `${stage ?? 'idle'} since`
  const reason = `${state} ${dayOf(since)}; ${lastPerson(lastActivity)}`
  const next = stepAfter(stage ?? unlabeled?.stage, lifecycleFor(config, item.isPull))
  const dueAt = next ? since + next.days * DAY : Infinity
  if (stage && next?.step === 'close' && ageing.mayHidePush) {
    return {
      step: stage,
      reason: `${reason}; it has changed since, perhaps by a push, so its wait starts again`,
      dueAt,
    }
  }
  if (dueAt > now.getTime() && unfinished === 'rotten' && stages.length > 1) {
    return { step: 'rotten', reason, dueAt: 0, isAnnounced: true }
  }
  return next ? { step: next.step, reason, dueAt, isAnnounced: unfinished === next.step } : { reason }
}

function nextWaitingStep({ since, reminder, isClosing }: Wait, settings: WaitingSettings, now: Date): NextStep {
  const waiting = `waiting for its author since ${since === undefined ? 'an unknown day' : dayOf(since)}`
  if (!reminder) {
    const dueAt = since === undefined ? now.getTime() : since + settings.remindAfter * DAY
    return { step: 'remind', reason: waiting, dueAt }
  }
  const reason = `${waiting}; reminded on ${dayOf(reminder.at)}`
  if (settings.closeAfter === false) return { reason }
  return { step: 'closeWaiting', reason, dueAt: reminder.at + settings.closeAfter * DAY, isAnnounced: isClosing }
}
