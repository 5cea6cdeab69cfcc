import { MERGE_GATE } from '../../../core/check.js'
import { GitHubError } from '../../../core/errors.js'
import { allOf } from '../../../core/text.js'
import type { RepoConnection } from '../../../github/client/repo-connection.js'
import { fetchProtectedChecks, fetchRulesetChecks } from '../../../github/read/settings.js'
import { type Diagnosis, ok, skipped, warning } from './diagnosis.js'

/** What one of GitHub's two ways to require a check says: the checks, or why they cannot be read. */
type Source = { readonly name: string } & ({ readonly checks: readonly string[] } | { readonly unread: string })

/** The gate is of use only when it is both on and required. */
export async function diagnoseGate(connection: RepoConnection, branch: string, isOn: boolean): Promise<Diagnosis> {
  const sources = [
    await ask('branch protection', fetchProtectedChecks(connection, branch)),
    await ask('rulesets', fetchRulesetChecks(connection, branch)),
  ]
  const requiring = sources.filter((source) => 'checks' in source && source.checks.includes(MERGE_GATE))
  if (requiring.length > 0) {
    const required = `required on ${branch}, through ${allOf(requiring.map(({ name }) => name))}`
    if (isOn) return ok('gate', `${MERGE_GATE} is on, and ${required}.`)
    const fix = 'Set "gate: true" in the config, or stop requiring the check.'
    return warning('gate', `${MERGE_GATE} is off, but ${required}, so pull requests wait for it for ever.`, fix)
  }

  const unread = sources.flatMap((source) => ('unread' in source ? [`its ${source.name} (${source.unread})`] : []))
  if (unread.length > 0) {
    const doubt = `Whether ${branch} requires it is unknown, since ${allOf(unread)} could not be read.`
    return skipped('gate', `${MERGE_GATE} is ${isOn ? 'on' : 'off'}. ${doubt}`)
  }
  if (!isOn) return ok('gate', `${MERGE_GATE} is off, and not required on ${branch}.`)
  return warning(
    'gate',
    `${MERGE_GATE} is on, but not required on ${branch}, so it blocks nothing.`,
    "Add it as a required status check in the repository's settings, under Rules or Branches.",
  )
}

async function ask(name: string, request: Promise<readonly string[] | undefined>): Promise<Source> {
  try {
    const checks = await request
    return checks ? { name, checks } : { name, unread: 'GitHub left out the required checks' }
  } catch (error) {
    if (!(error instanceof GitHubError) || error.isTransient) throw error
    return { name, unread: error.message }
  }
}
