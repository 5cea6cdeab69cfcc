import type { Command } from 'commander'
import { type ActionOf, formatOption, repositoriesArgument } from '../terminal.js'

const HELP = `
With APP_ID and PRIVATE_KEY (or PRIVATE_KEY_PATH), it checks the App as the server would use it.
With only GITHUB_TOKEN (or GH_TOKEN), it checks the token, the config and the labels.
It changes nothing. Exits 1 for a problem, but not for a warning.

Examples:
  GITHUB_TOKEN=$(gh auth token) plimsoll doctor acme/ship
  APP_ID=123 PRIVATE_KEY_PATH=app.pem plimsoll doctor acme/ship --format json`

export function addDoctorCommand(program: Command, actionOf: ActionOf): void {
  program
    .command('doctor')
    .description('check credentials, permissions, events, config, labels, the merge gate and the workflow')
    .addArgument(repositoriesArgument())
    .addOption(formatOption())
    .addHelpText('after', HELP)
    .action(actionOf(() => import('./run.js')))
}
