import type { Config } from '../../config/schema.js'
import { code, table } from '../../core/text.js'
import type { CommandInfo } from '../context.js'
import { isEnabled, whoMay } from './permission.js'

export function commandTable(commands: readonly CommandInfo[], config: Config): string {
  const rows = commands.map((command) => [
    command.usage.map((usage) => code(usage)).join('<br>'),
    whoMay(command, config),
    command.needs && !isEnabled(command, config) ? `${command.summary} Needs ${code(command.needs)}.` : command.summary,
  ])
  return table(['Command', 'Who may', 'What it does'], rows)
}
