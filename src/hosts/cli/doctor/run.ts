import { systemClock } from '../../../core/clock.js'
import { count, oneLine } from '../../../core/text.js'
import { Gateway } from '../../../github/gateway.js'
import { variable } from '../../shared/environment.js'
import { parseRepository } from '../../shared/repository.js'
import { EXIT, type ExitCode, type Terminal } from '../terminal.js'
import type { Diagnosis } from './diagnosis.js'
import { diagnoseWithToken } from './with-token.js'

interface DoctorFlags {
  readonly format: 'text' | 'json'
}

export async function run({ env, stdout }: Terminal, name: string, { format }: DoctorFlags): Promise<ExitCode> {
  const repo = parseRepository(name)
  // Only an App needs Probot, which is slow to load.
  const diagnose = variable(env, 'APP_ID') ? (await import('./as-app.js')).diagnoseAsApp : diagnoseWithToken
  const checks = await diagnose(repo, new Gateway(0, systemClock), env)
  const healthy = checks.every(({ status }) => status !== 'problem')
  stdout.write(`${format === 'json' ? JSON.stringify({ healthy, checks }, null, 2) : asText(checks)}\n`)
  return healthy ? EXIT.ok : EXIT.no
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
