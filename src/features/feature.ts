import type { Config } from '../config/schema.js'
import type { ItemEvent } from '../core/event.js'
import type { Pull } from '../core/item.js'
import type { Plan } from '../core/plan.js'
import type { PullChanges, Reader } from '../core/repository.js'

/** What a feature may look at while it gathers. Reads made through it are shared by all features of a run. */
export interface Situation {
  /** Its `changes` take in what the run has done so far, since our own writes raise no event that we act on. */
  readonly event: ItemEvent
  readonly config: Config
  readonly reader: Reader
  /** The login that Plimsoll runs under. */
  readonly self: string
  readonly now: Date
  /** The labels that the run has added or removed so far. */
  readonly touchedLabels: readonly string[]
  /** The item's labels now, after whatever the run has written. */
  labels(): Promise<readonly string[]>
  /** The pull request as it is now, which may be past the event. */
  pull(): Promise<Pull>
  changes(): Promise<PullChanges>
}

export interface Feature {
  readonly name: string
  plan(situation: Situation): Promise<Plan>
}

export function defineFeature<Facts>(definition: {
  readonly name: string
  /** Resolves with undefined, and with no request, when the event is of no concern. */
  readonly gather: (situation: Situation) => Promise<Facts | undefined>
  readonly decide: (facts: Facts, config: Config, now: Date) => Plan
}): Feature {
  return {
    name: definition.name,
    async plan(situation) {
      const facts = await definition.gather(situation)
      return facts === undefined ? [] : definition.decide(facts, situation.config, situation.now)
    },
  }
}
