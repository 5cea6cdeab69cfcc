import { allOf, oneLine, printableJson } from '../../../core/text.js'
import { loadConfig } from '../../../engine/config.js'
import { compileTriage } from '../../../features/triage-report/compile.js'
import { gatherTriage, scopeOf, type TriageFacts } from '../../../features/triage-report/gather.js'
import { triageAsMarkdown } from '../../../features/triage-report/markdown.js'
import type { TriageReport } from '../../../features/triage-report/report.js'
import { validConfig } from '../config-file.js'
import { forEachRepository, parseSelection, withToken } from '../repositories.js'
import { EXIT, type ExitCode, type Terminal } from '../terminal.js'

/** More would crowd the trend out of a step's summary. */
const ROWS_IN_A_SUMMARY = 200

interface TriageFlags {
  readonly label?: readonly string[]
  readonly since?: Date
  readonly format: 'markdown' | 'json' | 'html'
}

export async function run(terminal: Terminal, names: string[], flags: TriageFlags): Promise<ExitCode> {
  const [selection, source] = [parseSelection(names), withToken(terminal.env, true)]
  const scope = scopeOf(Date.now(), flags.label, flags.since?.getTime())
  const facts: TriageFacts[] = []
  const failed = await forEachRepository(terminal, selection, source, async ({ repo, bar }) => {
    const repository = source.open(repo)
    const config = validConfig(await loadConfig(repository.reader))
    facts.push(
      await gatherTriage(repository, config, scope, (progress) => bar.update({ phase: 'reading', ...progress })),
    )
  })
  const report = compileTriage(facts, failed, scope)
  terminal.stdout.write(`${(await render(report, flags.format)).trimEnd()}\n`)
  // A mistyped label must not pass for a backlog that is clear.
  if (scope.labels.length > 0 && facts.length > 0 && facts.every(({ items }) => items === 0)) {
    const labels = oneLine(allOf(scope.labels.map((label) => `"${label}"`)))
    terminal.stderr.write(`warning: no open or recently closed item has ${labels}: check the spelling of --label\n`)
  }
  terminal.step?.summarize(triageAsMarkdown(report, { maxRows: ROWS_IN_A_SUMMARY }))
  return failed.length > 0 ? EXIT.no : EXIT.ok
}

async function render(report: TriageReport, format: TriageFlags['format']): Promise<string> {
  if (format === 'html') return (await import('../../../features/triage-report/page/page.js')).triagePage(report)
  return format === 'json' ? printableJson(report) : triageAsMarkdown(report)
}
