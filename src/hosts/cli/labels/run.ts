import { loadConfig } from '../../../engine/config.js'
import { syncLabels } from '../../../features/labels/sync.js'
import { asText, errorLines } from '../../../features/labels/sync-report.js'
import { commandsFor } from '../../../features/registry.js'
import { validConfig } from '../config-file.js'
import { isSingle, parseSelection, printEach, withToken } from '../repositories.js'
import { type ExitCode, type Terminal } from '../terminal.js'

interface LabelsFlags {
  readonly apply?: true
  readonly format: 'text' | 'json'
}

export async function run(terminal: Terminal, names: string[], flags: LabelsFlags): Promise<ExitCode> {
  const selection = parseSelection(names)
  const source = withToken(terminal.env, !isSingle(selection))
  const { exitCode } = await printEach(terminal, selection, source, flags, async ({ repo }) => {
    const repository = source.open(repo)
    const config = validConfig(await loadConfig(repository.reader))
    const report = await syncLabels(repository, config, commandsFor(config), flags.apply ?? false)
    const notes = errorLines(report)
    return { output: { json: report, text: asText(report) }, notes, isNegative: notes.length > 0 }
  })
  return exitCode
}
