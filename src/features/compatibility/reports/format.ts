import type { ChangeSource } from '../../../core/source.js'
import type { Report } from '../../../policy/report.js'

export interface ReportContext {
  /** For a format that quotes the lines. */
  readonly source: ChangeSource
  readonly useColour: boolean
}

/** All that `plimsoll check` prints, with its last line feed. */
export type ReportFormat = (report: Report, context: ReportContext) => string | Promise<string>
