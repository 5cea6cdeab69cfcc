import type { Audience } from '../../config/audience.js'
import type { Config } from '../../config/schema.js'
import type { Item } from '../../core/item.js'
import type { Marker } from '../../core/marker.js'
import type { Effect } from '../../core/plan.js'
import type { Order, Situation } from '../feature.js'

export interface Request {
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
  readonly order?: Order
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
    readonly applies: (request: Request, situation: Situation) => boolean | Promise<boolean>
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
  judge(request: Request, situation: Situation): Promise<Decision>
}

interface Steps<Facts> {
  readonly gather: (request: Request, situation: Situation) => Promise<Facts>
  readonly decide: (request: Request, facts: Facts) => Decision
}

export function defineCommand<Facts>({ gather, decide, ...info }: CommandInfo & Steps<Facts>): Command {
  return { ...info, judge: async (request, situation) => decide(request, await gather(request, situation)) }
}

/** The `gather` of a command that needs nothing but the request. */
export async function noFacts(): Promise<void> {}
