import type { Config } from '../../config/schema.js'
import { type Actor, isListed } from '../../core/actor.js'
import type { HistoryEvent, OpenItem } from '../../core/backlog.js'
import { MINUTE } from '../../core/clock.js'
import type { Fix } from '../../core/open-item.js'
import { STAGE_LABELS, STAGES, type Stage, type StepRecord, stageChangedBy, trustedRecordIn } from './steps.js'
import type { Waits } from './waiting.js'

/** Acts this close together belong to one go: a swap of labels, or a comment that crossed a sweep's. */
const RACE_WINDOW = 5 * MINUTE
const LIFECYCLE_COMMAND = /^\s*\/lifecycle\s+(stale|rotten)\b/im

export interface SweepFacts {
  readonly item: OpenItem
  /** The people with triage who wrote a sweep's marker on the item, as a sweep under their token does. */
  readonly sweepers: readonly string[]
  /** Whether someone with triage has answered. Looked up only when `spareUnanswered` alone could spare the item. */
  readonly triageReply?: 'found' | 'none' | 'unknown'
}

export interface Activity {
  readonly kind: HistoryEvent['kind'] | 'opened' | 'new-head'
  /** Unknown for a push that shows only as a new head. */
  readonly actor?: Actor
  readonly at: number
}

/** Where an item stands in its lifecycle. */
export interface Ageing {
  readonly lastActivity: Activity
  /** The stages whose labels are on, the furthest last. */
  readonly stages: readonly Stage[]
  /** When the latest of those labels came, if the history says. */
  readonly markedAt: number | undefined
  /** When such a label last came off, unless a sweep has commented since. */
  readonly unmarkedAt: number | undefined
  /** Whether there has been activity since the item was warned of its furthest stage. */
  readonly isAnswered: boolean
  /** The pull requests that were opened or linked after that warning. */
  readonly laterFixes: readonly Fix[]
  /** A stage whose label a robot took off after a sweep's warning, and when. Nobody has answered, so it stands. */
  readonly unlabeled: { readonly stage: Stage; readonly at: number } | undefined
  /** Whether a pull request has changed since its last act, and no warning's head can rule out a push. */
  readonly mayHidePush: boolean
  /** A step that has its comment, and still lacks a later write. */
  readonly unfinished: StepRecord['step']
}

interface Warning extends StepRecord {
  readonly actor: Actor
  readonly at: number
  isAnswered: boolean
  /** The first activity after it. */
  answer?: HistoryEvent
  /** Whether the history shows a push after it. */
  isPushListed?: boolean
}

interface Mark {
  readonly actor: Actor
  readonly at: number
  /** Undefined when a person, a command or another robot set the label: then the label itself is the warning. */
  readonly warning: Warning | undefined
  isAnswered: boolean
}

export function isPerson(actor: Actor, config: Config): boolean {
  return !actor.isBot && !isListed(actor, config.robots)
}

export function ageingOf(facts: SweepFacts, config: Config, answeredRemovals: Waits['answeredRemovals']): Ageing {
  const replay = new HistoryReplay(facts, config)
  for (const act of facts.item.history) {
    const answer = answeredRemovals.get(act)
    if (!answer) replay.add(act)
    else if (answer.kind === 'new-head') replay.pushedBefore(act.at)
  }
  return replay.ageing()
}

/** Whether a label came from a sweep that was finishing an old step just as the first answer to it arrived. */
function isCrossed({ answer }: Warning, labeller: Actor, at: number): boolean {
  if (!answer || at - answer.at >= RACE_WINDOW || answer.actor.login === labeller.login) return false
  return !('body' in answer && LIFECYCLE_COMMAND.test(answer.body))
}

function wasOpen({ openedAt, closedAt = Infinity }: Fix, at: number): boolean {
  return openedAt <= at && at <= closedAt
}

/** Goes through an item's history, oldest act first, telling people's activity from the lifecycle's own moves. */
class HistoryReplay {
  #lastActivity: Activity
  readonly #marks = new Map<Stage, Mark>()
  /** The sweep's latest comment. */
  #warning: Warning | undefined
  /** That same comment, until its label comes or goes. */
  #pending: Warning | undefined
  /** The last time that a stage's label came off after that comment. */
  #unmarkedAt: number | undefined
  #unlabeled: Ageing['unlabeled']

  constructor(
    private readonly facts: SweepFacts,
    private readonly config: Config,
  ) {
    this.#lastActivity = { kind: 'opened', actor: facts.item.author, at: facts.item.createdAt }
  }

  add(act: HistoryEvent): void {
    const record = trustedRecordIn(act, this.facts.sweepers)
    if (record?.step === 'remind' || record?.step === 'closeWaiting') return
    const stage = stageChangedBy(act, this.config.labelNames)
    if (act.kind === 'reopened') this.#pending = this.#unlabeled = undefined
    if (this.#warning && (act.kind === 'commit' || act.kind === 'force-push')) this.#warning.isPushListed = true
    if (record) this.#warned(act, record)
    else if (stage && act.kind === 'labeled') this.#marked(act, stage)
    else if (stage) this.#unmarked(act, stage)
    else if (!this.#ledToMark(act) && !this.#wasThereAtWarning(act)) this.#acted(act)
  }

  pushedBefore(at: number): void {
    this.#lastActivity = { kind: 'new-head', at }
    this.#unlabeled = undefined
  }

  ageing(): Ageing {
    const { item } = this.facts
    const stages = STAGES.filter((stage) => this.config.labelNames.has(item.labels, STAGE_LABELS[stage]))
    const furthest = stages.at(-1)
    const pending = this.#pending
    // A label that the timeline does not date takes its time from our comment.
    const mark =
      furthest &&
      (this.#marks.get(furthest) ?? (pending?.step === furthest ? { ...pending, warning: pending } : undefined))

    const warning = this.#warning
    if (warning && this.#hasNewHead(warning) && !warning.isAnswered) {
      // The push has no date. Counting from the revival keeps the next sweep from marking the item again.
      const at = Math.max(this.#unmarkedAt ?? warning.at, this.#lastActivity.at)
      this.#lastActivity = { kind: 'new-head', at }
    }

    // A push that has no place in the history may have followed a label that someone else has set since the warning.
    const isPushUnplaced = this.#hasNewHead(warning) && !warning?.isPushListed && this.#unmarkedAt === undefined
    const isSwapHalfDone = stages.length > 1 && mark?.warning !== undefined
    const isPendingGood = pending !== undefined && !pending.isAnswered && !this.#hasNewHead(pending)
    const isHeadKnown = warning?.head !== undefined && !this.#hasNewHead(warning)
    return {
      lastActivity: this.#lastActivity,
      stages,
      unmarkedAt: this.#unmarkedAt,
      markedAt: mark && Math.max(mark.at, ...stages.map((stage) => this.#marks.get(stage)?.at ?? 0)),
      isAnswered:
        mark !== undefined &&
        (mark.isAnswered || isPushUnplaced || this.#hasNewHead(mark.warning) || this.#hasNewHead(pending)),
      laterFixes: mark ? this.#fixesAfter(mark) : [],
      unlabeled: furthest || this.#hasNewHead(warning) ? undefined : this.#unlabeled,
      mayHidePush: item.isPull && !isHeadKnown && item.updatedAt - (item.history.at(-1)?.at ?? 0) >= RACE_WINDOW,
      unfinished: isPendingGood ? pending.step : isSwapHalfDone ? 'rotten' : undefined,
    }
  }

  #acted(act: HistoryEvent): void {
    if (!isPerson(act.actor, this.config)) return
    this.#lastActivity = { kind: act.kind, actor: act.actor, at: act.at }
    this.#unlabeled = undefined
    if (this.#warning) this.#warning.answer ??= act
    for (const notice of [...this.#marks.values(), this.#warning]) if (notice) notice.isAnswered = true
  }

  #warned({ actor, at }: HistoryEvent, record: StepRecord): void {
    // No sweep warns within a day of activity that it saw, so this activity came after the sweep had looked.
    const isAnswered = at - this.#lastActivity.at < RACE_WINDOW
    this.#warning = { ...record, actor, at, isAnswered }
    this.#pending = this.#warning
    this.#unmarkedAt = undefined
    // A warning for a label that has long been on starts its wait again.
    for (const [stage, mark] of this.#marks) {
      if (stage !== record.step || mark.isAnswered || at - mark.at < RACE_WINDOW) continue
      this.#marks.set(stage, { actor, at, warning: this.#warning, isAnswered })
      this.#pending = undefined
    }
  }

  #marked({ actor, at }: HistoryEvent, stage: Stage): void {
    const pending = this.#pending?.step === stage ? this.#pending : undefined
    // An answer can slip in between a sweep's comment and its label. Long after an answer, the label is a new mark.
    const isOwn = pending && (!pending.isAnswered || at - pending.at < RACE_WINDOW || isCrossed(pending, actor, at))
    const warning = isOwn ? pending : undefined
    this.#marks.set(stage, { actor, at, warning, isAnswered: warning?.isAnswered ?? false })
    this.#pending = this.#unlabeled = undefined
  }

  /** Under a person's token, a sweep's removal looks like the person's. Only one that no sweep would make is theirs. */
  #unmarked(act: HistoryEvent, stage: Stage): void {
    const mark = this.#marks.get(stage)
    this.#marks.delete(stage)
    const other = this.#marks.get(stage === 'stale' ? 'rotten' : 'stale')
    const isSwap = other?.actor.login === act.actor.login && act.at - other.at < RACE_WINDOW
    if (isSwap || (stage === 'stale' && other?.warning && !other.isAnswered)) return

    // With no mark on record, the history starts after the label came, and it starts with activity.
    const isRevival =
      (mark?.isAnswered ?? !this.facts.item.isHistoryWhole) ||
      this.#hasNewHead(mark?.warning) ||
      (mark !== undefined && this.#fixesAfter(mark).some((fix) => wasOpen(fix, act.at)))
    if (!isRevival && mark?.warning) this.#unlabeled = { stage, at: act.at }
    if (!isRevival) this.#acted(act)
    this.#pending = undefined
    this.#unmarkedAt = act.at
  }

  /** A link has no date, but no sweep warns an issue that is being fixed. */
  #fixesAfter(mark: Mark): Fix[] {
    return this.facts.item.fixes.filter(({ openedAt }) => mark.warning !== undefined || openedAt >= mark.at)
  }

  /** GitHub's times have whole seconds, so a command can be listed after the label that it asked for. */
  #ledToMark(act: HistoryEvent): boolean {
    const stage = 'body' in act ? LIFECYCLE_COMMAND.exec(act.body)?.[1]?.toLowerCase() : undefined
    return Array.from(this.#marks).some(([marked, { at }]) => marked === stage && at === act.at)
  }

  /** If the head is still the one that we warned about, no commit came since, whatever its date says. */
  #wasThereAtWarning(act: HistoryEvent): boolean {
    return act.kind === 'commit' && this.#warning?.head !== undefined && !this.#hasNewHead(this.#warning)
  }

  #hasNewHead(warning: Warning | undefined): boolean {
    return warning?.head !== undefined && warning.head !== this.facts.item.head
  }
}
