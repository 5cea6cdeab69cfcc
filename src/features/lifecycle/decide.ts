import type { Config } from '../../config/schema.js'
import type { OpenItem } from '../../core/backlog.js'
import { DAY } from '../../core/clock.js'
import { ROTTEN, STALE } from '../../core/labels.js'
import type { Effect, Plan } from '../../core/plan.js'
import { type Activity, ageingOf, type Facts } from './ageing.js'
import { whyExempt, whyOutOfBounds } from './exemptions.js'
import { commentFor } from './messages.js'
import { STAGE_LABELS, type Step, stepAfter, withRecord } from './steps.js'

export type Action = Step | 'revive'

export interface Due {
  readonly action: Action
  /** Plain text that may hold users' words. */
  readonly reason: string
  /** Since when it has been due. What was left half done comes before everything else. */
  readonly dueAt: number
  readonly plan: Plan
}

export interface NotDue {
  readonly action?: undefined
  readonly reason: string
  /** When it will be, if nothing happens until then. */
  readonly dueAt?: number
}

export type Verdict = Due | NotDue

const WRITES: Readonly<Record<Step, Effect>> = {
  stale: { kind: 'labels', add: [STALE], remove: [] },
  rotten: { kind: 'labels', add: [ROTTEN], remove: [STALE] },
  close: { kind: 'close', reason: 'not_planned' },
}

/** The one step, if any, that a sweep at `now` takes with the item. */
export function decide(facts: Facts, config: Config, now: Date): Verdict {
  const { item } = facts
  const outOfBounds = whyOutOfBounds(item, config)
  if (outOfBounds) return { reason: outOfBounds }

  const { lastActivity, stages, markedAt, unmarkedAt, isAnswered, unfinished } = ageingOf(facts, config)
  if (isAnswered) {
    const plan: Plan = [{ kind: 'labels', add: [], remove: stages.map((stage) => STAGE_LABELS[stage]) }]
    return { action: 'revive', reason: describe(lastActivity), dueAt: lastActivity.at, plan }
  }
  const exempt = whyExempt(item, config)
  if (exempt) return { reason: exempt }

  const stage = stages.at(-1)
  if (stage && markedAt === undefined) {
    return begin(stage, `${stage} since an unknown day, so its wait starts now`, now.getTime(), item, config)
  }
  const since = markedAt ?? lastActivity.at
  const reason = stage ? `${stage} since ${day(since)}` : `idle since ${describe(lastActivity)}`
  const next = stepAfter(stage, config.lifecycle)
  // An answer may itself be old by the time a sweep finds it. The label must not come straight back.
  const notBefore = stage || unmarkedAt === undefined ? 0 : unmarkedAt + DAY
  const dueAt = next && Math.max(since + next.days * DAY, notBefore)
  if (next && dueAt !== undefined && dueAt <= now.getTime()) {
    return unfinished === next.step ? finish(next.step) : begin(next.step, reason, dueAt, item, config)
  }
  if (unfinished === 'rotten' && stages.length > 1) return finish('rotten')
  return { reason, dueAt }
}

/** The comment goes first: if the sweep is cut off, the item has not moved on without its warning. */
function begin(step: Step, reason: string, dueAt: number, item: OpenItem, config: Config): Due {
  const body = withRecord(step, item.head, commentFor(step, item, config))
  return {
    action: step,
    reason,
    dueAt,
    plan: [{ kind: 'sequence', effects: [{ kind: 'comment', body }, WRITES[step]] }],
  }
}

function finish(step: Step): Due {
  return { action: step, reason: 'an earlier sweep commented, and was cut off', dueAt: 0, plan: [WRITES[step]] }
}

const DEEDS: Readonly<Record<Exclude<Activity['kind'], 'new-head'>, string>> = {
  opened: 'opened it',
  comment: 'commented',
  review: 'reviewed it',
  labeled: 'added a label',
  unlabeled: 'removed a label',
  commit: 'committed',
  'force-push': 'pushed',
  reopened: 'reopened it',
  renamed: 'renamed it',
  assignee: 'changed its assignees',
  milestone: 'changed its milestone',
}

function describe({ kind, actor, at }: Activity): string {
  return kind === 'new-head' ? 'new commits came after the warning' : `${actor?.login} ${DEEDS[kind]} on ${day(at)}`
}

function day(at: number): string {
  return new Date(at).toISOString().slice(0, 10)
}
