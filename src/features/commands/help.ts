import type { Config } from '../../config/schema.js'
import { code, table } from '../../core/text.js'
import type { CommandInfo } from './command.js'
import { whoMay } from './permission.js'

export function commandTable(commands: readonly CommandInfo[], config: Config): string {
  const rows = commands.map((command) => [
    command.usage.map((usage) => code(usage)).join('<br>'),
    whoMay(command, config),
    command.summary,
  ])
  return table(['Command', 'Who may', 'What it does'], rows)
}
