import { reportAsMarkdown } from '../../../policy/markdown.js'
import type { Report } from '../../../policy/report.js'

export function render(report: Report): string {
  return reportAsMarkdown(report, { limit: Infinity })
}
