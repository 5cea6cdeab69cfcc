import { DAY, systemClock } from '../../../core/clock.js'
import { UsageError } from '../../../core/errors.js'
import { fullName, type Repo } from '../../../core/item.js'
import { DeliveryLog, type DeliveryRow } from '../../../github/app/deliveries.js'
import { findInstallation } from '../../../github/app/installations.js'
import { fetchApp, fetchInstallation, fetchWebhook } from '../../../github/app/registration.js'
import { appsUrl } from '../../../github/client/addresses.js'
import type { Connection } from '../../../github/client/connection.js'
import type { Gateway } from '../../../github/gateway.js'
import { listRepositoriesOf } from '../../../github/read/owner.js'
import { fetchAccess } from '../../../github/read/settings.js'
import { createLog } from '../../server/log.js'
import { createProbot } from '../../server/probot.js'
import { privateKey } from '../../server/settings.js'
import { apiUrl, type Environment, variable, wholeNumber } from '../../shared/environment.js'
import { readAppManifest } from '../app-manifest.js'
import { diagnoseContents } from './contents.js'
import { asProblem, type Diagnosis, ok, problem, skipped } from './diagnosis.js'
import { diagnoseGrants } from './grants.js'
import { diagnoseDeliveries, diagnoseWebhook } from './webhook.js'

const MAX_DELIVERIES = 100

export function settingsOf(env: Environment): Parameters<typeof createProbot>[0] {
  if (!variable(env, 'PRIVATE_KEY') && !variable(env, 'PRIVATE_KEY_PATH')) {
    throw new UsageError('APP_ID is set without a key: set PRIVATE_KEY or PRIVATE_KEY_PATH too, or unset APP_ID')
  }
  const api = apiUrl(env)
  const appId = wholeNumber(env, 'APP_ID', 0)
  if (appId === 0) throw new UsageError("APP_ID cannot be 0: set it to the App ID from the App's settings")
  return { appId, privateKey: privateKey(env), webhookSecret: 'unused', apiUrl: api }
}

export async function listAsApp(owner: string, gateway: Gateway, env: Environment): Promise<Repo[]> {
  const probot = await createProbot(settingsOf(env), createLog('silent'))
  const installation = await findInstallation(gateway.connect(await probot.auth()), owner)
  if (installation === undefined) throw new UsageError(`the App is not installed on ${owner}, or is suspended there`)
  return listRepositoriesOf(gateway.connect(await probot.auth(installation)), owner)
}

export async function diagnoseAsApp(repo: Repo, gateway: Gateway, env: Environment): Promise<Diagnosis[]> {
  const probot = await createProbot(settingsOf(env), createLog('silent'))
  const connection = gateway.connect(await probot.auth())

  const app = await fetchApp(connection).catch(
    asProblem(
      'credentials',
      "Use the App ID and a private key from the same App's settings, and check this machine's clock.",
    ),
  )
  if (Array.isArray(app)) return app

  const settingsUrl = `${appsUrl(apiUrl(env), app.owner?.type === 'Organization' ? app.owner.login : undefined)}/${app.slug}`
  const installation = await fetchInstallation(connection, repo)
  const credentials = ok('credentials', `GitHub accepts the key of ${app.slug} (App ${app.id}).`)
  const ofApp = [
    ...diagnoseGrants(readAppManifest(), app, installation, settingsUrl),
    ...diagnoseWebhook(await fetchWebhook(connection), Boolean(variable(env, 'WEBHOOK_SECRET')), settingsUrl),
    ...(await recentDeliveries(connection).then(
      (rows) => [diagnoseDeliveries(rows, settingsUrl)],
      asProblem('deliveries', `Switch the webhook on at ${settingsUrl}`),
    )),
  ]

  if (!installation || installation.suspended_at) {
    const absence = installation
      ? problem('installation', 'It is suspended.', `Unsuspend it at ${installation.html_url}`)
      : problem(
          'installation',
          `The App is not installed on ${fullName(repo)}, or there is no such repository.`,
          `Check the spelling, or install it at ${app.html_url}/installations/new`,
        )
    const unread = (['config', 'labels', 'gate'] as const).map((check) =>
      skipped(check, 'The App cannot read the repository.'),
    )
    return [credentials, absence, ...ofApp, ...unread]
  }

  const client = await probot.auth(installation.id)
  const installed = gateway.connectTo(client, repo)
  const contents = await diagnoseContents(
    gateway.open(client, repo),
    installed,
    await fetchAccess(installed),
    env,
    installation,
  )
  return [credentials, ok('installation', `The App is installed on ${fullName(repo)}.`), ...ofApp, ...contents]
}

async function recentDeliveries(connection: Connection): Promise<DeliveryRow[]> {
  const rows: DeliveryRow[] = []
  for await (const row of new DeliveryLog(connection, systemClock).since(systemClock.now() - DAY)) {
    if (rows.push(row) === MAX_DELIVERIES) break
  }
  return rows
}
