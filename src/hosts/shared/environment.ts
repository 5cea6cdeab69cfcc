import { UsageError } from '../../core/errors.js'

export type Environment = Readonly<Record<string, string | undefined>>

/** A variable that is set to nothing counts as not set, as in a Compose file with a blank value. */
export function variable(env: Environment, name: string): string | undefined {
  return env[name]?.trim() || undefined
}

export function wholeNumber(env: Environment, name: string, fallback: number): number {
  const value = variable(env, name) ?? String(fallback)
  if (!/^\d{1,9}$/.test(value)) throw new UsageError(`${name} must be a whole number, not "${value}"`)
  return Number(value)
}

export function writesPerMinute(env: Environment): number {
  return wholeNumber(env, 'PLIMSOLL_WRITES_PER_MINUTE', 60)
}

export function apiUrl(env: Environment): string {
  const [url, host] = [variable(env, 'GITHUB_API_URL'), variable(env, 'GHE_HOST')]
  const enterprise = host && `${variable(env, 'GHE_PROTOCOL') ?? 'https'}://${host}/api/v3`
  const chosen = url ?? enterprise ?? 'https://api.github.com'
  if (!/^https?:\/\/(?!https?:)/i.test(chosen) || !URL.canParse(chosen)) {
    throw new UsageError(`${url ? 'GITHUB_API_URL' : 'GHE_HOST with GHE_PROTOCOL'} gives "${chosen}", which is no URL`)
  }
  return chosen.replace(/\/+$/, '')
}
