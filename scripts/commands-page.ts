import { readFileSync } from 'node:fs'
import { DEFAULT_CONFIG } from '../src/config/schema.js'
import { BUILT_IN_COMMANDS } from '../src/features/registry.js'
import { commandTable } from '../src/features/triage/plimsoll.js'

export function commandsPage(): string {
  const examples = BUILT_IN_COMMANDS.flatMap((command) => command.examples).join('\n')
  return readFileSync('scripts/commands.md', 'utf8')
    .replace('{{table}}', () => commandTable(BUILT_IN_COMMANDS, DEFAULT_CONFIG))
    .replace('{{examples}}', () => examples)
}
