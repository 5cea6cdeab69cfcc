import { systemClock } from '../../../core/clock.js'
import { UsageError } from '../../../core/errors.js'
import { SILENT } from '../../../core/log.js'
import { loadConfig } from '../../../engine/config.js'
import { rollover } from '../../../features/release/rollover.js'
import { asJson, asMarkdown, asText, errorLines } from '../../../features/release/rollover-report.js'
import { Gateway } from '../../../github/gateway.js'
import { milestoneDescriptions } from '../../../github/write/milestone-descriptions.js'
import { createClient, openRepository, userToken } from '../../shared/repository.js'
import { milestoneCalled } from '../milestone.js'
import { progressBar } from '../progress.js'
import { EXIT, type ExitCode, type Terminal } from '../terminal.js'

interface RolloverFlags {
  readonly from: string
  readonly to: string
  readonly includeBlockers?: true
  readonly apply?: true
  readonly format: 'text' | 'json'
}

export async function run(terminal: Terminal, name: string, flags: RolloverFlags): Promise<ExitCode> {
  const { env, stdout, stderr, step } = terminal
  const { apply = false, includeBlockers = false } = flags
  const repository = openRepository(name, env)
  const milestones = await repository.reader.milestones()
  const [from, to] = [milestoneCalled(flags.from, milestones), milestoneCalled(flags.to, milestones)]
  if (from.number === to.number) throw new UsageError(`--from and --to are both "${to.title}": name the next milestone`)
  if (!to.isOpen) throw new UsageError(`the milestone "${to.title}" is closed: --to must name an open one`)

  const connection = new Gateway(0, systemClock).connectTo(createClient(userToken(env), env), repository.repo)
  const bar = progressBar(stderr)
  const report = await rollover(repository, {
    from,
    to,
    descriptions: milestoneDescriptions(connection),
    apply,
    loadConfig: () => loadConfig(repository.reader),
    includeBlockers,
    log: SILENT,
    revisit: step?.revisit,
    onProgress: (progress) => bar.update({ phase: 'moving', ...progress }),
  }).finally(() => bar.stop())

  const hasStarted = typeof report.stoppedBy !== 'object' || report.deferred > 0
  if (hasStarted) {
    stdout.write(`${flags.format === 'json' ? asJson(report) : asText(report)}\n`)
    step?.summarize(asMarkdown(report))
  }
  const lines = errorLines(report)
  for (const line of lines) stderr.write(`${line}\n`)
  return lines.length > 0 ? EXIT.no : EXIT.ok
}
