import { commandsPage } from './commands-page.js'
import { configPage } from './config-page.js'
import { importRules } from './import-rules.js'
import { configJsonSchema } from './json-schema.js'

/** By path from the project's root. */
export function generatedFiles(): Record<string, string> {
  const schema = configJsonSchema()
  const notice = '<!-- Written by `npm run generate`. Edit the definitions in src/, or the prose in scripts/. -->\n\n'
  return {
    'plimsoll.schema.json': `${JSON.stringify(schema, null, 2)}\n`,
    '.oxlintrc.imports.json': importRules(),
    'docs/reference/commands.md': notice + commandsPage(),
    'docs/reference/config.md': notice + configPage(schema),
  }
}
