import { loadConfig } from '../../../engine/config.js'
import { syncLabels } from '../../../features/labels/sync.js'
import { asText, errorLines } from '../../../features/labels/sync-report.js'
import { commandsFor } from '../../../features/registry.js'
import { openRepository } from '../../shared/repository.js'
import { validConfig } from '../config-file.js'
import { EXIT, type ExitCode, type Terminal } from '../terminal.js'

interface LabelsFlags {
  readonly apply?: true
  readonly format: 'text' | 'json'
}

export async function run({ env, stdout, stderr }: Terminal, name: string, flags: LabelsFlags): Promise<ExitCode> {
  const repository = openRepository(name, env)
  const config = validConfig(await loadConfig(repository.reader))
  const report = await syncLabels(repository, config, commandsFor(config), flags.apply ?? false)
  stdout.write(`${flags.format === 'json' ? JSON.stringify(report, null, 2) : asText(report)}\n`)
  const lines = errorLines(report)
  for (const line of lines) stderr.write(`${line}\n`)
  return lines.length > 0 ? EXIT.no : EXIT.ok
}
