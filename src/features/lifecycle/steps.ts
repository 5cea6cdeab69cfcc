import type { LifecycleSettings } from '../../config/lifecycle.js'
import type { HistoryEvent } from '../../core/backlog.js'
import type { LabelNames } from '../../core/label-names.js'
import { ROTTEN, STALE } from '../../core/labels.js'
import { marked, markerOf } from '../../core/marker.js'

export const STAGES = ['stale', 'rotten'] as const
export type Stage = (typeof STAGES)[number]
export const STAGE_LABELS: Readonly<Record<Stage, string>> = { stale: STALE, rotten: ROTTEN }

export type LifecycleStep = Stage | 'close'
/** The steps of an item that waits for its author. */
export type WaitingStep = 'remind' | 'closeWaiting'
const STEPS: readonly (LifecycleStep | WaitingStep)[] = [...STAGES, 'close', 'remind', 'closeWaiting']

/** What follows a stage (or no stage), and after how many days. Undefined when the config goes no further. */
export function stepAfter(
  stage: Stage | undefined,
  { staleAfter, rottenAfter, closeAfter }: LifecycleSettings,
): { readonly step: LifecycleStep; readonly days: number } | undefined {
  if (stage === undefined) return staleAfter === false ? undefined : { step: 'stale', days: staleAfter }
  if (stage === 'stale' && rottenAfter !== false) return { step: 'rotten', days: rottenAfter }
  return closeAfter === false ? undefined : { step: 'close', days: closeAfter }
}

/** The stage whose label this act put on or took off. */
export function stageChangedBy(act: HistoryEvent, names: LabelNames): Stage | undefined {
  return 'label' in act ? STAGES.find((stage) => names.has([act.label], STAGE_LABELS[stage])) : undefined
}

const MARKER_KIND = 'sweep'

/** What a sweep records in the comment that starts a step. */
export interface StepRecord {
  /** Undefined for a step that only a newer Plimsoll knows. */
  readonly step: LifecycleStep | WaitingStep | undefined
  readonly head: string | undefined
}

export function withRecord(step: LifecycleStep | WaitingStep, head: string | undefined, text: string): string {
  return marked(MARKER_KIND, { step, ...(head !== undefined && { head }) }, text)
}

/** What the act claims to record. Anyone can write a marker: check who did. */
export function recordIn(act: HistoryEvent): StepRecord | undefined {
  return act.kind === 'comment' ? recordOf(act.body) : undefined
}

/** What the act records, if it is a bot's or that of a person with triage. */
export function trustedRecordIn(act: HistoryEvent, sweepers: readonly string[]): StepRecord | undefined {
  return act.actor.isBot || sweepers.includes(act.actor.login) ? recordIn(act) : undefined
}

export function recordOf(comment: string): StepRecord | undefined {
  const marker = markerOf(comment)
  if (marker?.kind !== MARKER_KIND) return undefined
  return { step: STEPS.find((step) => step === marker.fields.step), head: marker.fields.head }
}
