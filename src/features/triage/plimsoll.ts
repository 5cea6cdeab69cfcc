import type { Config } from '../../config/schema.js'
import { code, table } from '../../core/text.js'
import { defineCommand, noFacts } from '../../framework/commands/command.js'
import { isEnabled, whoMay } from '../../framework/commands/permission.js'
import type { CommandInfo } from '../../framework/context.js'

export const plimsoll = defineCommand({
  name: 'plimsoll',
  usage: ['/plimsoll help'],
  summary: 'Lists the commands as this repository has configured them.',
  examples: ['/plimsoll help'],
  audience: ['anyone'],
  gather: noFacts,
  decide({ args, commands, config }) {
    if (!['', 'help'].includes(args.toLowerCase())) return { problem: 'It takes only `help`.' }
    const enabled = commands.filter((command) => isEnabled(command, config))
    return { answer: `These commands work here, each at the start of a line.\n\n${commandTable(enabled, config)}` }
  },
})

export function commandTable(commands: readonly CommandInfo[], config: Config): string {
  const rows = commands.map((command) => [
    command.usage.map((usage) => code(usage)).join('<br>'),
    whoMay(command, config),
    command.needs && !isEnabled(command, config) ? `${command.summary} Needs ${code(command.needs)}.` : command.summary,
  ])
  return table(['Command', 'Who may', 'What it does'], rows)
}
