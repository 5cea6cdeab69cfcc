import { systemClock } from '../../../core/clock.js'
import { count, oneLine } from '../../../core/text.js'
import { Gateway } from '../../../github/gateway.js'
import { variable } from '../../shared/environment.js'
import { isSingle, parseSelection, printEach } from '../repositories.js'
import { type ExitCode, type Terminal } from '../terminal.js'
import type { Diagnosis } from './diagnosis.js'
import { clientFor, diagnoseWithToken, listWithToken } from './with-token.js'

interface DoctorFlags {
  readonly format: 'text' | 'json'
}

export async function run(terminal: Terminal, names: string[], flags: DoctorFlags): Promise<ExitCode> {
  const { env } = terminal
  const selection = parseSelection(names)
  const gateway = new Gateway(0, systemClock, undefined, { stopsAtLimit: !isSingle(selection) })
  // Only an App needs Probot, which is slow to load.
  const app = variable(env, 'APP_ID') ? await import('./as-app.js') : undefined
  const [diagnose, list] = app ? [app.diagnoseAsApp, app.listAsApp] : [diagnoseWithToken, listWithToken]
  // Missing credentials are the command's error, and not each repository's.
  if (app) app.settingsOf(env)
  else clientFor(env)

  const source = { gateway, list: (owner: string) => list(owner, gateway, env) }
  const { exitCode } = await printEach(terminal, selection, source, flags, async ({ repo }) => {
    const checks = await diagnose(repo, gateway, env)
    const healthy = checks.every(({ status }) => status !== 'problem')
    return { output: { json: { healthy, checks }, text: asText(checks) }, isNegative: !healthy }
  })
  return exitCode
}

function asText(checks: readonly Diagnosis[]): string {
  const row = (status: string, check: string, text: string): string =>
    `${status.padEnd(9)}${check.padEnd(14)}${oneLine(text)}`
  const total = (wanted: Diagnosis['status']): string =>
    count(checks.filter(({ status }) => status === wanted).length, wanted)
  return [
    ...checks.flatMap(({ status, check, message, fix }) => [
      row(status, check, message),
      ...(fix ? [row('', '', `Fix: ${fix}`)] : []),
    ]),
    '',
    `${total('problem')} and ${total('warning')}.`,
  ].join('\n')
}
