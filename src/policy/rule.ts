import type { ChangedFile, ChangeMessage, FileContent, FileRequest } from '../core/source.js'
import type { Finding } from './report.js'
import type { ClusterMinors, InspectionSettings, Settings } from './settings.js'

/** A family's line in the registry: enough to tell whether it applies, without loading its parsers. */
export interface RuleEntry {
  /** The paths that it wants: a pattern, or lists of globs from the settings, of which any may match. */
  readonly paths: RegExp | ((settings: Settings) => (readonly string[])[])
  /** Globs from the settings that add to a pattern, even among tests and examples. */
  readonly alsoPaths?: (settings: Settings) => readonly string[]
  /** Whether it needs the whole change to tell a removal from a move. With files unlisted, it gives only notices. */
  readonly followsMoves?: boolean
  /** Whether it reads what authors wrote. It then applies only if that may announce a break, and to tests too. */
  readonly readsMessages?: boolean
  /** Whether its findings hurt whatever the last release had, so that they stay breaking. */
  readonly ignoresReleases?: boolean
  /** If every version of its files can be read and fails this, it would find nothing, and is not loaded. */
  readonly glance?: (text: string, path: string) => boolean
  load(): Promise<RuleModule>
}

/** What a family's module exports. */
export interface RuleModule {
  readonly check: Rule
  /** Heads its alerts in code scanning. */
  readonly title: string
  /** Its page of the manual, under `docs/reference/rules/` and without `.md`. */
  readonly page: string
}

export type Rule = (change: Change) => RuleFinding[] | Promise<RuleFinding[]>

/** A finding as a rule states it. Values go through `code`, which also bounds their length. */
export interface RuleFinding extends Omit<Finding, 'rule' | 'id'> {
  /** What makes it this problem and no other: never a line. Findings with equal keys become one finding. */
  readonly key: readonly (string | number)[]
  /** For one that tells of several problems, a key for each: they are accepted one by one. */
  readonly parts?: readonly RuleFinding['key'][]
  /** Set if its path is only somewhere to show it. It then stays accepted when that changes. */
  readonly isAboutWholeChange?: boolean
}

/** Throws a `FormatError` for text that is not valid. */
export type Parser<Parsed> = (text: string, path: string) => Parsed

/** One changed file, parsed on each side that has it. */
export interface Versions<Parsed> {
  readonly path: string
  readonly base: Parsed | undefined
  readonly head: Parsed | undefined
}

/** What a rule is given. Reads that any rules start together reach the source as one batch. */
export interface Change {
  /** The changed files that match the rule's `paths`. */
  readonly files: readonly ChangedFile[]
  /** Every changed file that is not ignored. */
  readonly allFiles: readonly ChangedFile[]
  /** Every path that the change has, old names included, ignored or not. */
  readonly touchedPaths: ReadonlySet<string>
  readonly messages: readonly ChangeMessage[]
  readonly settings: InspectionSettings
  readonly clusters: ClusterMinors
  /** Both sides of each file. A file that cannot be read or parsed is left out, and reported as skipped. */
  versions<Parsed>(files: readonly ChangedFile[], parse: Parser<Parsed>): Promise<Versions<Parsed>[]>
  /** Any file, changed or not. `parsed` is undefined if there is no such file; 'skipped' has been reported. */
  read<Parsed>(request: FileRequest, parse: Parser<Parsed>): Promise<{ parsed: Parsed | undefined } | 'skipped'>
  /** A file as it is, to tell whether it is needed at all. Nothing is reported, and reading it again is free. */
  peek(request: FileRequest): Promise<FileContent>
  /** The head's files that the change leaves alone, less those that are ignored or not shipped. It may cost a request. */
  untouchedPaths(): Promise<readonly string[]>
  /** Every file of one side, tests and ignored ones too. Undefined if the source cannot list. It may cost a request. */
  paths(side: FileRequest['side']): Promise<ReadonlySet<string> | undefined>
  /** Set only for a release's report, which wants to know what users gain. The name is Markdown. */
  readonly noteAddition?: (name: string) => void
  /** Lists a file that was read and still cannot be judged. Values in the reason go through `code`. */
  skip(path: string, reason: string): void
}
