import type { Command } from '../../framework/commands/command.js'
import { labelFamily } from '../../framework/commands/label-family.js'

/** `/area`, `/sig`, and each of `labels.prefixes`. */
export function prefixCommand(name: string, example = 'VALUE'): Command {
  return labelFamily({
    name,
    summary: `Adds or removes \`${name}/*\` labels that the repository has.`,
    examples: [`/${name} ${example}`, `/remove-${name} ${example}`],
    audience: ['anyone'],
  })
}
