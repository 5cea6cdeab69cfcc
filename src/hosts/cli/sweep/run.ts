import { formatProblem } from '../../../config/problems.js'
import { systemClock } from '../../../core/clock.js'
import { SILENT } from '../../../core/log.js'
import { loadConfig } from '../../../engine/config.js'
import { explain } from '../../../features/lifecycle/explain.js'
import { sweep } from '../../../features/lifecycle/sweep.js'
import {
  asJson,
  asText,
  errorLines,
  explanationAsJson,
  explanationAsText,
} from '../../../features/lifecycle/sweep-report.js'
import { openRepository } from '../../shared/repository.js'
import { progressBar } from '../progress.js'
import { EXIT, type ExitCode, type Terminal } from '../terminal.js'

interface SweepFlags {
  readonly apply?: true
  readonly limit?: number
  readonly explain?: number
  readonly asOf?: Date
  readonly format: 'text' | 'json'
}

export async function run({ env, stdout, stderr, step }: Terminal, name: string, flags: SweepFlags): Promise<ExitCode> {
  const { apply = false, limit, asOf, format } = flags
  const repository = openRepository(name, env)

  if (flags.explain !== undefined) {
    const loaded = await loadConfig(repository.reader)
    if (!loaded.isValid) {
      stderr.write(`${loaded.problems.map(formatProblem).join('\n')}\n`)
      return EXIT.no
    }
    const explanation = await explain(repository, loaded.config, flags.explain, asOf ?? new Date())
    stdout.write(`${format === 'json' ? explanationAsJson(explanation) : explanationAsText(explanation)}\n`)
    return EXIT.ok
  }

  const bar = progressBar(stderr)
  const options = {
    apply,
    limit,
    asOf,
    loadConfig: () => loadConfig(repository.reader),
    clock: systemClock,
    log: SILENT,
    onEffect: step?.onEffect,
  }
  const report = await sweep(repository, { ...options, onProgress: (progress) => bar.update(progress) }).finally(() =>
    bar.stop(),
  )
  const isConfigInvalid = typeof report.stoppedBy === 'object'
  if (!isConfigInvalid || report.scanned > 0)
    stdout.write(`${format === 'json' ? asJson(report) : asText(report, asOf)}\n`)
  const lines = errorLines(report)
  for (const line of lines) stderr.write(`${line}\n`)
  return lines.length > 0 ? EXIT.no : EXIT.ok
}
