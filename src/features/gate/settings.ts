import { type Config, configSchema, hasGate } from '../../config/schema.js'
import { type GateInputs, gateBasis } from './due.js'
import { mayBeOpen } from './obstacles.js'

/** Null stands for an invalid config, under which every gate is shut. */
export type GateSettings = Config | null

/** The part of a config that gates rest on, in the config's own format, so that a later Plimsoll can read it. */
export function storedForm(settings: GateSettings): object | null {
  if (!settings) return null
  const { version, review, releaseNotes, release, labels } = settings
  return {
    version,
    gate: hasGate(settings),
    review,
    releaseNotes,
    release: { freeze: release?.freeze ?? [] },
    labels: { names: labels.names },
  }
}

/** What to assume of a repository that is not remembered: it had no gate, or a freeze is all that is new. */
export function storedFormBefore(settings: GateSettings): object {
  return { ...storedForm(settings), gate: false, release: undefined }
}

export function fromStoredForm(stored: unknown): GateSettings {
  return configSchema.safeParse(stored).data ?? null
}

export interface Outdated<Listed> {
  /** Their gates may be open, and must not be. */
  readonly toShut: Listed[]
  /** Those that could merge come first. */
  readonly rest: Listed[]
}

/** The pull requests whose gates may differ from what they were under any of the `past` settings. */
export function outdatedGates<Listed extends GateInputs>(
  pulls: readonly Listed[],
  past: readonly GateSettings[],
  now: GateSettings,
): Outdated<Listed> {
  const basis = (pull: Listed, settings: GateSettings): string | null => settings && gateBasis(pull, settings)
  const isReady = (pull: Listed, settings: GateSettings): boolean => settings !== null && mayBeOpen(pull, settings)
  const isNewGate = now !== null && hasGate(now) && past.some((then) => then?.gate === false)
  const outdated = pulls.filter((pull) => isNewGate || past.some((then) => basis(pull, then) !== basis(pull, now)))
  const isToShut = (pull: Listed): boolean =>
    past.some((then) => isReady(pull, then) && (!isReady(pull, now) || (now?.review.enabled && !then?.review.enabled)))
  return {
    toShut: outdated.filter(isToShut),
    rest: outdated.filter((pull) => !isToShut(pull)).sort((a, b) => Number(isReady(b, now)) - Number(isReady(a, now))),
  }
}
