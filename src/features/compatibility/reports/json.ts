import { printableJson } from '../../../core/text.js'
import type { Report } from '../../../policy/report.js'

export function render({ findings, skipped }: Report): string {
  return printableJson({ findings, skipped })
}
