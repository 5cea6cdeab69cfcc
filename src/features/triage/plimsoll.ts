import { defineCommand, noFacts } from '../../framework/commands/command.js'
import { commandTable } from '../../framework/commands/help.js'
import { isEnabled } from '../../framework/commands/permission.js'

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
