import { UsageError } from '../../../core/errors.js'
import { fullName } from '../../../core/item.js'
import { shorten } from '../../../core/text.js'
import { loadConfig } from '../../../engine/config.js'
import { compileBurndown } from '../../../features/burndown/compile.js'
import { gatherBurndown } from '../../../features/burndown/gather.js'
import { burndownAsMarkdown } from '../../../features/burndown/markdown.js'
import { type Burndown, isBlocked, readinessOf } from '../../../features/burndown/report.js'
import { validConfig } from '../config-file.js'
import { milestoneCalled, milestonesLike } from '../milestone.js'
import { isSingle, parseSelection, printEach, withToken } from '../repositories.js'
import { type ExitCode, type Terminal } from '../terminal.js'

/** More would crowd the counts and the chart out of a step's summary. */
const ROWS_IN_A_SUMMARY = 200

interface BurndownFlags {
  readonly milestone: string
  readonly failOnBlockers?: true
  readonly format: 'markdown' | 'json' | 'html'
}

export async function run(terminal: Terminal, names: string[], flags: BurndownFlags): Promise<ExitCode> {
  const selection = parseSelection(names)
  const source = withToken(terminal.env, !isSingle(selection))
  const format = flags.format === 'html' ? 'none' : flags.format
  const reports: Burndown[] = []
  const printing = { format, skipReason: 'there is no such milestone' } as const
  const { exitCode, failed, skipped } = await printEach(terminal, selection, source, printing, async (target) => {
    const { reader } = source.open(target.repo)
    const config = validConfig(await loadConfig(reader))
    const milestones = await reader.milestones()
    if (!target.isNamed && milestonesLike(flags.milestone, milestones).length === 0) return undefined
    const milestone = milestoneCalled(flags.milestone, milestones)
    const subject = { repository: fullName(target.repo), milestone, milestones }
    const report = compileBurndown(await gatherBurndown(subject, config, reader, new Date()), config, new Date())
    reports.push(report)
    terminal.step?.summarize(burndownAsMarkdown(report, ROWS_IN_A_SUMMARY))

    const { headline, detail } = readinessOf(report)
    const isNoted = flags.failOnBlockers && (isBlocked(report) || !report.hasBlockerLabel)
    return {
      output: { json: report, text: burndownAsMarkdown(report) },
      notes: isNoted ? [`${headline}. ${detail}`] : [],
      isNegative: flags.failOnBlockers === true && isBlocked(report),
    }
  })
  // A mistyped title must not pass for a release that nothing blocks.
  if (skipped.length > 0 && reports.length + failed.length === 0)
    throw new UsageError(`none of these repositories has a milestone "${shorten(flags.milestone.trim(), 100)}"`)

  if (flags.format === 'html') {
    const { burndownPage, burndownsPage } = await import('../../../features/burndown/page/page.js')
    const [only] = isSingle(selection) ? reports : []
    const about = { subject: names.join(', '), milestone: flags.milestone, generatedAt: new Date().toISOString() }
    terminal.stdout.write(`${only ? burndownPage(only) : burndownsPage({ ...about, reports, failed })}\n`)
  }
  return exitCode
}
