import type { Command } from 'commander'
import type { ActionOf } from '../terminal.js'

const HELP = `
Environment:
  APP_ID, WEBHOOK_SECRET, and PRIVATE_KEY or PRIVATE_KEY_PATH   required
  PORT (3000), HOST, LOG_LEVEL (info)
  DATABASE_URL (file:data/plimsoll.db)
  GITHUB_API_URL, or GHE_HOST with GHE_PROTOCOL
  PLIMSOLL_WRITES_PER_MINUTE (60; 0 lifts the limit)

Example:
  APP_ID=123 PRIVATE_KEY_PATH=app.pem WEBHOOK_SECRET=… plimsoll serve`

export function addServeCommand(program: Command, actionOf: ActionOf): void {
  program
    .command('serve')
    .description("run the GitHub App's server")
    .addHelpText('after', HELP)
    .action(actionOf(() => import('./run.js')))
}
