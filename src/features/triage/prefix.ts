import { labelFamily } from '../../framework/commands/label-family.js'
import type { Command } from '../../framework/context.js'

/** `/area`, `/sig`, and each of `labels.prefixes`. */
export function prefixCommand(name: string, example = 'VALUE'): Command {
  return labelFamily({
    name,
    summary: `Adds or removes \`${name}/*\` labels that the repository has.`,
    examples: [`/${name} ${example}`, `/remove-${name} ${example}`],
    audience: ['anyone'],
  })
}
