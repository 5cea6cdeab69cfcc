import type { ReportFormat } from './format.js'

export const REPORT_FORMATS = {
  text: () => import('./text.js'),
  json: () => import('./json.js'),
  markdown: () => import('./markdown.js'),
  sarif: () => import('./sarif.js'),
} satisfies Record<string, () => Promise<{ render: ReportFormat }>>
