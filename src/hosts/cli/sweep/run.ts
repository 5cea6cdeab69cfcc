import { systemClock } from '../../../core/clock.js'
import { UsageError } from '../../../core/errors.js'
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
  INVALID_CONFIG,
} from '../../../features/lifecycle/sweep-report.js'
import { validConfig } from '../config-file.js'
import { isSingle, parseSelection, printEach, withToken } from '../repositories.js'
import { type ExitCode, type Terminal } from '../terminal.js'

interface SweepFlags {
  readonly apply?: true
  readonly limit?: number
  readonly explain?: number
  readonly asOf?: Date
  readonly format: 'text' | 'json'
}

export async function run(terminal: Terminal, names: string[], flags: SweepFlags): Promise<ExitCode> {
  const { apply = false, limit, asOf, format } = flags
  const selection = parseSelection(names)
  const source = withToken(terminal.env, !isSingle(selection))
  if (flags.explain !== undefined && !isSingle(selection))
    throw new UsageError('--explain is about one item, so name only its repository')

  const printing = { format, skipReason: 'lifecycle.enabled is not set' }
  const { exitCode } = await printEach(terminal, selection, source, printing, async ({ repo, isNamed, bar }) => {
    const repository = source.open(repo)
    const config = validConfig(
      await loadConfig(repository.reader),
      ...(flags.explain === undefined ? [INVALID_CONFIG] : []),
    )
    if (flags.explain !== undefined) {
      const explanation = await explain(repository, config, flags.explain, asOf ?? new Date())
      const json = explanationAsJson(explanation)
      return { output: { json, text: explanationAsText(explanation) }, isNegative: false }
    }
    if (!isNamed && !config.lifecycle.enabled) return undefined

    const report = await sweep(repository, {
      apply,
      limit,
      asOf,
      // Under `*`, only the config says what may be swept, for each kind of item.
      isScheduled: !isNamed,
      loadConfig: () => loadConfig(repository.reader),
      clock: systemClock,
      log: SILENT,
      onEffect: terminal.step?.onEffect,
      onProgress: (progress) => bar.update(progress),
    })
    const notes = errorLines(report)
    const output = { json: asJson(report), text: asText(report, asOf) }
    return { output, notes, isNegative: notes.length > 0 }
  })
  return exitCode
}
