import { styleText } from 'node:util'
import type { ChangeSource } from '../../../core/source.js'
import { oneLine, shorten } from '../../../core/text.js'
import type { Finding, Report } from '../../../policy/report.js'
import { coverage, tally } from '../../../policy/summary.js'
import type { ReportContext } from './format.js'

type Style = Parameters<typeof styleText>[0]

const STYLES = { breaking: ['bold', 'red'], notice: ['bold', 'yellow'] } satisfies Record<string, Style>

/** `path:line: severity: message`, which editors can jump to, then the line itself and what to do. */
export async function render(report: Report, { source, useColour }: ReportContext): Promise<string> {
  const paint = (style: Style, text: string): string =>
    useColour ? styleText(style, text, { validateStream: false }) : text
  const linesOf = await quotedFiles(report.findings, source)

  const findings = report.findings.map(({ rule, severity, path, line, message, advice }) => {
    const quoted = line > 1 ? linesOf.get(path)?.[line - 1] : undefined
    const gutter = String(line).padStart(5)
    return [
      `${paint('bold', `${oneLine(path)}:${line}:`)} ${paint(STYLES[severity], `${severity}:`)} ${message} [${rule}]`,
      ...(quoted === undefined ? [] : [`${paint('blue', `${gutter} |`)} ${shorten(oneLine(quoted).trim(), 160)}`]),
      `${' '.repeat(gutter.length)} ${paint('blue', '=')} ${paint('bold', 'help:')} ${advice}`,
    ].join('\n')
  })
  const skipped = report.skipped.map(
    ({ path, reason }) => `${paint('bold', `${oneLine(path)}:`)} ${paint(['bold', 'magenta'], 'skipped:')} ${reason}`,
  )
  return `${[...findings, ...skipped, `${paint('bold', tally(report))} ${coverage(report)}`].join('\n\n')}\n`
}

/** Line 1 stands for a whole file, so it is never quoted. */
async function quotedFiles(findings: readonly Finding[], source: ChangeSource): Promise<Map<string, string[]>> {
  const paths = [...new Set(findings.filter(({ line }) => line > 1).map(({ path }) => path))]
  const contents = await source.read(paths.map((path) => ({ side: 'head', path })))
  return new Map(
    paths.map((path, index) => {
      const content = contents[index]
      return [path, typeof content === 'string' ? content.split(/\r\n?|\n/) : []]
    }),
  )
}
