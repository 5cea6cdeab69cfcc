import type { Report } from '../../../policy/report.js'
import type { ChangeSource } from '../../../policy/source.js'

export interface ReportContext {
  /** For a format that quotes the lines. */
  readonly source: ChangeSource
  readonly useColour: boolean
}

/** All that `plimsoll check` prints, with its last line feed. */
export type ReportFormat = (report: Report, context: ReportContext) => string | Promise<string>
