import type { Audience } from '../../config/audience.js'
import type { Config } from '../../config/schema.js'
import type { Item } from '../../core/item.js'
import type { Marker } from '../../core/marker.js'
import type { Effect } from '../../core/plan.js'
import type { FeatureRequest, RunContext } from '../feature.js'

export interface CommandInput {
  readonly args: string
  /** Whether it was called by its `undo` name. */
  readonly isUndo: boolean
  /** As the commands before this one would leave it. */
  readonly item: Item
  readonly config: Config
  /** Every command of this repository, even those that are turned off. */
  readonly commands: readonly Command[]
  /** Whether only the command's `exception` let this person run it. */
  readonly isException: boolean
}

export interface Decision {
  readonly effects?: readonly Effect[]
  readonly request?: FeatureRequest
  /** Markdown, said once the effects have landed. */
  readonly answer?: string
  /** Kept in the reply's marker, where it outlives the post. */
  readonly record?: Marker['fields']
  /** Markdown: why some or all of the command was not carried out. */
  readonly problem?: string
}

/** Help, the reference page and the config's schema are all generated from this. */
export interface CommandInfo {
  readonly name: string
  /** The name that reverses it, such as `remove-kind`. It shares the command's settings. */
  readonly undo?: string
  readonly usage: readonly string[]
  /** Markdown. */
  readonly summary: string
  readonly examples: readonly string[]
  /** Who may run it, unless the config says otherwise. */
  readonly audience: readonly Audience[]
  /** Who else may. It is judged on a fresh read of the item. */
  readonly exception?: {
    readonly who: string
    readonly applies: (input: CommandInput, context: RunContext) => boolean | Promise<boolean>
  }
  /** Who alone can, whatever the config allows. The command checks this itself. */
  readonly condition?: string
  /** The labels, or the prefixes ending in a slash, that `/label` must leave to this command. */
  readonly owns?: readonly string[]
  readonly isForPulls?: boolean
  /** The config key without which it is silent, and so left to any other bot that serves it. */
  readonly needs?: 'review.enabled' | 'releaseNotes.required'
  /** What it sets. Of two commands with the same aspect, the one written later has the last word. */
  readonly aspect?: 'labels' | 'milestone' | 'state' | 'title' | 'people'
  /** Whether it must see the item as it is now, and not as the payload has it. */
  readonly needsFreshItem?: boolean
}

export interface Command extends CommandInfo {
  judge(input: CommandInput, context: RunContext): Promise<Decision>
}

interface Steps<Facts> {
  readonly gather: (input: CommandInput, context: RunContext) => Promise<Facts>
  readonly decide: (input: CommandInput, facts: Facts) => Decision
}

export function defineCommand<Facts>({ gather, decide, ...info }: CommandInfo & Steps<Facts>): Command {
  return { ...info, judge: async (input, context) => decide(input, await gather(input, context)) }
}

/** The `gather` of a command that needs nothing but the request. */
export async function noFacts(): Promise<void> {}
