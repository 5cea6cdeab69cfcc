import { createPrivateKey } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { UsageError } from '../../core/errors.js'
import { allOf, anyOf } from '../../core/text.js'
import { DEFAULT_DATABASE_URL, locate } from '../../store/open.js'
import { apiUrl, type Environment, variable, wholeNumber, writesPerMinute } from '../shared/environment.js'

const LOG_LEVELS = ['trace', 'debug', 'info', 'warn', 'error', 'fatal', 'silent']

export interface ServerSettings {
  readonly appId: number
  readonly privateKey: string
  readonly webhookSecret: string
  readonly port: number
  readonly host: string | undefined
  readonly logLevel: string
  readonly apiUrl: string
  readonly databaseUrl: string
  readonly writesPerMinute: number
}

export function readServerSettings(env: Environment): ServerSettings {
  const missing = [['APP_ID'], ['PRIVATE_KEY', 'PRIVATE_KEY_PATH'], ['WEBHOOK_SECRET']]
    .filter((names) => !names.some((name) => variable(env, name)))
    .map(([name, other]) => (other ? `${name} (or ${other})` : `${name}`))
  if (missing.length > 0) throw new UsageError(`set ${allOf(missing)}, from your GitHub App's settings`)

  const port = wholeNumber(env, 'PORT', 3000)
  if (port > 65_535) throw new UsageError(`PORT must be at most 65535, not ${port}`)
  const logLevel = variable(env, 'LOG_LEVEL')?.toLowerCase() ?? 'info'
  if (!LOG_LEVELS.includes(logLevel)) throw new UsageError(`LOG_LEVEL must be ${anyOf(LOG_LEVELS)}`)

  return {
    appId: wholeNumber(env, 'APP_ID', 0),
    privateKey: privateKey(env),
    webhookSecret: env.WEBHOOK_SECRET ?? '',
    port,
    host: variable(env, 'HOST'),
    logLevel,
    apiUrl: apiUrl(env),
    databaseUrl: databaseUrl(env),
    writesPerMinute: writesPerMinute(env),
  }
}

export function privateKey(env: Environment): string {
  const inline = variable(env, 'PRIVATE_KEY')
  const name = inline ? 'PRIVATE_KEY' : 'PRIVATE_KEY_PATH'
  try {
    const text = inline ?? readFileSync(variable(env, name) ?? '', 'utf8')
    // As with Probot, a key may be put on one line: with \n for its line ends, or as base64.
    const pem = text.includes('-----BEGIN') ? text.replaceAll('\\n', '\n') : Buffer.from(text, 'base64').toString()
    return createPrivateKey(pem).export({ type: 'pkcs8', format: 'pem' }).toString()
  } catch (error) {
    // Only the code: the message may quote the variable, which could be the key itself in the wrong place.
    const cause = (error as NodeJS.ErrnoException).code
    throw new UsageError(`${name} does not lead to the App's private key, the .pem file from GitHub (${cause})`)
  }
}

function databaseUrl(env: Environment): string {
  const url = variable(env, 'DATABASE_URL') ?? DEFAULT_DATABASE_URL
  // A mistake is reported here, before GitHub is asked anything.
  locate(url)
  return url
}
