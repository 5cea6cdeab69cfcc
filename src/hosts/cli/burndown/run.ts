import { fullName } from '../../../core/item.js'
import { loadConfig } from '../../../engine/config.js'
import { compileBurndown } from '../../../features/burndown/compile.js'
import { gatherBurndown } from '../../../features/burndown/gather.js'
import { burndownAsMarkdown } from '../../../features/burndown/markdown.js'
import { type Burndown, isBlocked, readinessOf } from '../../../features/burndown/report.js'
import { openRepository } from '../../shared/repository.js'
import { validConfig } from '../config-file.js'
import { milestoneCalled } from '../milestone.js'
import { EXIT, type ExitCode, type Terminal } from '../terminal.js'

/** More would crowd the counts and the chart out of a step's summary. */
const ROWS_IN_A_SUMMARY = 200

interface BurndownFlags {
  readonly milestone: string
  readonly failOnBlockers?: true
  readonly format: 'markdown' | 'json' | 'html'
}

export async function run(terminal: Terminal, name: string, flags: BurndownFlags): Promise<ExitCode> {
  const { env, stdout, stderr } = terminal
  const { repo, reader } = openRepository(name, env)
  const config = validConfig(await loadConfig(reader))
  const milestones = await reader.milestones()
  const subject = { repository: fullName(repo), milestone: milestoneCalled(flags.milestone, milestones), milestones }
  const facts = await gatherBurndown(subject, config, reader, new Date())
  const report = compileBurndown(facts, config, new Date())
  stdout.write(`${(await render(report, flags.format)).trimEnd()}\n`)
  terminal.step?.summarize(burndownAsMarkdown(report, ROWS_IN_A_SUMMARY))
  if (!flags.failOnBlockers) return EXIT.ok

  const { headline, detail } = readinessOf(report)
  if (isBlocked(report) || !report.hasBlockerLabel) stderr.write(`${headline}. ${detail}\n`)
  return isBlocked(report) ? EXIT.no : EXIT.ok
}

async function render(report: Burndown, format: BurndownFlags['format']): Promise<string> {
  if (format === 'html') return (await import('../../../features/burndown/page/page.js')).burndownPage(report)
  return format === 'json' ? JSON.stringify(report, null, 2) : burndownAsMarkdown(report)
}
