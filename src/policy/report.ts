import type { ChangeSource } from '../core/source.js'
import type { InspectionSettings } from './settings.js'

/** `breaking`: something that works today will or may stop working. `notice`: it deserves a look. */
export type Severity = 'breaking' | 'notice'

/**
 * `message` and `advice` are one bounded line each, with every value from a file or the settings in a Markdown
 * code span, so they are safe to show as they are. `path` is the file's own name, which is not.
 */
export interface Finding {
  /** The family that found it. */
  readonly rule: string
  /** The same for as long as the problem is, wherever its line moves. */
  readonly id: string
  readonly severity: Severity
  readonly path: string
  /** At the head, counted from 1. It is 1 where the finding is about the whole file, or the file is gone. */
  readonly line: number
  /** What changed, and who is hurt. */
  readonly message: string
  /** What to do. */
  readonly advice: string
}

/** A file that a rule needed and could not judge. */
export interface Skipped {
  /** `*` stands for the files that the source could not list. */
  readonly path: string
  /** As safe to show as a finding's message. */
  readonly reason: string
}

export interface Examined {
  readonly rule: string
  readonly files: number
}

/** A report, with what only Plimsoll itself needs. */
export interface Inspection extends Report {
  /** By finding's id, a name for each problem in it: one finding can stand for several flags, or several copies. */
  readonly parts: ReadonlyMap<string, readonly string[]>
  /** Set if a finding is only a notice because it was never released: a digest of the releases that there were. */
  readonly releasesHash?: string
  /** With `findsAdditions`: the names that users gain, as Markdown. */
  readonly additions?: readonly string[]
}

/** A way to run the rules: `inspect` itself, or one that keeps them off the caller's thread. */
export type Inspector = (source: ChangeSource, settings: InspectionSettings) => Promise<Inspection>

export interface Report {
  /** Breaking ones first, then by path and line. */
  readonly findings: Finding[]
  readonly skipped: Skipped[]
  /** The rules that applied to at least one changed file. */
  readonly examined: Examined[]
}
