import { type Command, InvalidArgumentError } from 'commander'
import type { ActionOf } from '../terminal.js'

const HELP = `
Prints an address on 127.0.0.1 to open in a browser, and waits while you confirm the App on GitHub.
Over SSH, choose a --port and forward it.

Examples:
  plimsoll setup --url https://plimsoll.acme.example
  plimsoll setup --org acme --url https://plimsoll.acme.example --out acme.env`

export function addSetupCommand(program: Command, actionOf: ActionOf): void {
  program
    .command('setup')
    .description('register a private GitHub App, and save its credentials')
    .option('--org <org>', 'the organisation that will own it (default: your own account)', organisation)
    .option('--url <url>', 'where GitHub can reach your server (default: leave the webhook off)', webhookUrl)
    .option('--out <file>', 'a new file for the credentials', '.env')
    .option('--port <port>', 'where to wait for the browser (default: any free port)', port)
    .addHelpText('after', HELP)
    .action(actionOf(() => import('./run.js')))
}

function organisation(value: string): string {
  if (!/^\w[\w-]*$/.test(value)) throw new InvalidArgumentError("It must be the organisation's login, such as acme.")
  return value
}

function webhookUrl(value: string): URL {
  if (!/^https?:\/\//i.test(value) || !URL.canParse(value)) {
    throw new InvalidArgumentError('It must be an address that starts with https:// or http://.')
  }
  return new URL(value)
}

function port(value: string): number {
  if (!/^\d{1,5}$/.test(value) || Number(value) > 65_535) throw new InvalidArgumentError('It must be 0 to 65535.')
  return Number(value)
}
