import { randomBytes } from 'node:crypto'
import { fileURLToPath } from 'node:url'
import { systemClock } from '../../../core/clock.js'
import { GitHubError, UsageError } from '../../../core/errors.js'
import { oneLine } from '../../../core/text.js'
import { type NewApp, redeemManifestCode } from '../../../github/app/registration.js'
import { appsUrl, webUrl } from '../../../github/client/addresses.js'
import { Gateway } from '../../../github/gateway.js'
import { apiUrl } from '../../shared/environment.js'
import { createClient } from '../../shared/repository.js'
import { PLACEHOLDER_WEBHOOK, readAppManifest, WEBHOOK_PATH } from '../app-manifest.js'
import { EXIT, type ExitCode, type Terminal } from '../terminal.js'
import { checkCreatable, saveCredentials } from './credentials-file.js'
import { registerInBrowser } from './flow.js'

interface SetupFlags {
  readonly org?: string
  readonly url?: URL
  readonly out: string
  readonly port?: number
}

export async function run({ env, stdout, stderr }: Terminal, flags: SetupFlags): Promise<ExitCode> {
  const api = apiUrl(env)
  const apps = appsUrl(api, flags.org)
  checkCreatable(flags.out)
  const connection = new Gateway(0, systemClock).connect(createClient(undefined, env))

  const app = await registerInBrowser({
    port: flags.port ?? 0,
    formUrl: `${apps}/new`,
    manifest: manifestFor(flags, api),
    clock: systemClock,
    redeem: (code) => saveCredentials(flags.out, api, () => redeemManifestCode(connection, code)),
    say: (line) => stderr.write(`${line.split('\n').map(oneLine).join('\n')}\n`),
  }).catch((error: unknown) => {
    if (!(error instanceof GitHubError)) throw error
    throw new UsageError(
      `the App's credentials were not handed over (${error.message}): if it is listed at ${apps}, generate a key there, or else run "plimsoll setup" again`,
    )
  })
  stdout.write(`${nextSteps(app, flags, `${apps}/${app.slug}`).map(oneLine).join('\n')}\n`)
  return EXIT.ok
}

function manifestFor({ org, url }: SetupFlags, api: string): object {
  const manifest = readAppManifest()
  const webhook = url && new URL(url)
  // Any other path is taken as it is, since a proxy may stand in between.
  if (webhook?.pathname === '/') webhook.pathname = WEBHOOK_PATH
  return {
    ...manifest,
    // A name is unique across GitHub, and has at most 34 characters.
    name: `${manifest.name} ${org ?? randomBytes(3).toString('hex')}`.slice(0, 34),
    url: `${webUrl(api)}/${org ?? ''}`,
    public: false,
    hook_attributes: { url: webhook?.href ?? PLACEHOLDER_WEBHOOK, active: Boolean(webhook) },
  }
}

function nextSteps(app: NewApp, { url, out }: SetupFlags, settings: string): string[] {
  const main = fileURLToPath(new URL('../main.js', import.meta.url))
  const plimsoll = `node --env-file=${shellWord(out)} ${shellWord(main)}`
  const step = (what: string, how: string): string[] => ['', `${what}:`, `  ${how}`]
  return [
    `Registered ${app.slug}. Its credentials are in ${out}, which only you can read. Do not commit it.`,
    ...(url ? [] : step(`Set its webhook to https://YOUR-HOST${WEBHOOK_PATH}, and tick Active`, settings)),
    ...(app.webhook_secret ? [] : step(`Set its webhook secret to WEBHOOK_SECRET from ${out}`, settings)),
    ...step('Start the server', `${plimsoll} serve`),
    ...step('Install the App on your repositories', `${app.html_url}/installations/new`),
    ...step('Check that all is well', `${plimsoll} doctor OWNER/REPO`),
  ]
}

function shellWord(word: string): string {
  return /^[\w./@+:-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`
}
