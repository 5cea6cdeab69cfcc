import type { Audience } from '../config/audience.js'
import type { ConfigResult } from '../config/parse.js'
import type { ConfigProblem } from '../config/problems.js'
import type { Config } from '../config/schema.js'
import type { TokenKind } from '../core/actor.js'
import type { PastCheck, Target } from '../core/check.js'
import type { Clock } from '../core/clock.js'
import type { GitHubError } from '../core/errors.js'
import type { ItemEvent, MergeGroupEvent } from '../core/event.js'
import type { Comment, Item, Pull } from '../core/item.js'
import type { Marker } from '../core/marker.js'
import type { OwnJob } from '../core/merge.js'
import type { CommandEffect } from '../core/plan.js'
import type { PullState } from '../core/pull-state.js'
import type { PullChanges, Reader } from '../core/repository.js'
import type { Inspector } from '../policy/report.js'

export const REVIEW_COMMANDS = ['lgtm', 'unlgtm', 'approve', 'unapprove'] as const

/** What a command asks of a handler that runs later in the same run. */
export type FeatureRequest =
  | { readonly kind: 'waive-note' }
  | { readonly kind: 'recheck' }
  | { readonly kind: 'burndown'; readonly milestone: string }
  | { readonly kind: 'cherry-pick'; readonly targets: readonly string[] }
  | { readonly kind: (typeof REVIEW_COMMANDS)[number]; readonly isWriter?: boolean }
  | { readonly kind: 'accept'; readonly reason: string }

/** What a command or a handler may look at. Reads made through it are shared by the whole run. */
export interface RunContext {
  /** Its `changes` take in what the run has done so far, since our own writes raise no event that we act on. */
  readonly event: ItemEvent
  /** The defaults, while there are `problems`. */
  readonly config: Config
  /** Of the files that the config was read from, if there are any. */
  readonly configVersion: string | undefined
  /** What makes the config invalid. */
  readonly problems: readonly ConfigProblem[]
  /** Every command of this repository, even those that are turned off. */
  readonly commands: readonly Command[]
  readonly builtInCommands: readonly Command[]
  readonly reader: Reader
  readonly inspect: Inspector
  /** The login that Plimsoll runs under. */
  readonly self: string
  readonly tokenKind: TokenKind
  /** When the run began. */
  readonly now: Date
  readonly clock: Clock
  readonly ownJob: OwnJob | undefined
  /** Whether the event may have run before, and been cut off anywhere. */
  readonly isLate: boolean
  /** The labels that the run has added or removed so far. */
  readonly touchedLabels: readonly string[]
  readonly requests: readonly FeatureRequest[]
  /** The item's labels now, after whatever the run has written. */
  labels(): Promise<readonly string[]>
  /** The item with those labels, and otherwise as the run last saw it. It costs no more than `labels`. */
  item(): Promise<Item>
  /** The pull request as it is now, which may be past the event. */
  pull(): Promise<Pull>
  /** As it was before this run wrote anything to it. */
  pullState(): Promise<PullState>
  changes(): Promise<PullChanges>
  /** The runs of one check on the head, or of all, as they were when this run first asked. */
  pastChecks(name?: string): Promise<PastCheck[]>
  /** As they were before this run wrote any. */
  comments(): Promise<Comment[]>
  /** Calls `gather` at most once a run, so that a command and a feature can share what it finds. */
  once<Facts>(gather: (context: RunContext) => Promise<Facts>): Promise<Facts>
}

/** Enough to read a repository and verify Plimsoll's own records, with no event at hand. */
export type RepoContext = Pick<RunContext, 'config' | 'reader' | 'self' | 'tokenKind'>

/** What there is to go on for a merge group. */
export interface MergeGroupContext
  extends Pick<RunContext, 'reader' | 'inspect' | 'self' | 'tokenKind' | 'builtInCommands'> {
  readonly event: MergeGroupEvent
  readonly target: Target
  /** The pull request that this step of the queue merges, if GitHub names it, then those below it in its stack. */
  readonly pulls: readonly PullState[] | GitHubError
  readonly loaded: ConfigResult
}

export interface CommandInput {
  readonly args: string
  /** Whether it was called by its `undo` name. */
  readonly isUndo: boolean
  /** As the commands before this one would leave it. */
  readonly item: Item
  readonly config: Config
  readonly commands: readonly Command[]
  /** Whether only the command's `exception` let this person run it. */
  readonly isException: boolean
}

export interface Decision {
  readonly effects?: readonly CommandEffect[]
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
