import { allOf } from '../../../core/text.js'
import type { App, Installation } from '../../../github/app/registration.js'
import type { AppManifest } from '../app-manifest.js'
import { type Diagnosis, ok, problem, warning } from './diagnosis.js'

type Grants = Pick<App, 'permissions' | 'events'>

const LEVELS = ['read', 'write', 'admin']
/** GitHub sends these to any App that may write checks. */
const COME_WITH_CHECKS = ['check_run', 'check_suite']

/** Without these, a change of access reaches the checks within the hour instead of at once. */
const OPTIONAL_EVENTS = ['member', 'membership', 'organization', 'team']

/** Compares `app.yml` with what the App asks for, and with what the installation's owner has accepted. */
export function diagnoseGrants(
  manifest: AppManifest,
  app: Grants,
  installation: Installation | undefined,
  settingsUrl: string,
): Diagnosis[] {
  const lacking = {
    permissions: ({ permissions }: Grants): string[] =>
      Object.entries(manifest.default_permissions)
        // A person's account has no members to grant.
        .filter(([name]) => name !== 'members' || installation?.target_type !== 'User')
        .filter(([name, level]) => LEVELS.indexOf(permissions[name] ?? '') < LEVELS.indexOf(level))
        .map(([name, level]) => `${name} (${level})`),
    events: ({ permissions, events }: Grants): string[] =>
      manifest.default_events.filter(
        (event) =>
          // Only `release.notify` needs it, so it is diagnosed with the config.
          event !== 'release' &&
          !OPTIONAL_EVENTS.includes(event) &&
          !events.includes(event) &&
          !(permissions.checks === 'write' && COME_WITH_CHECKS.includes(event)),
      ),
  }

  const diagnoses = (['permissions', 'events'] as const).flatMap((check) => {
    const unasked = lacking[check](app)
    const unaccepted = installation ? lacking[check](installation).filter((name) => !unasked.includes(name)) : []
    const found: Diagnosis[] = []
    if (unasked.length > 0) {
      found.push(
        problem(
          check,
          `The App does not ask for ${allOf(unasked)}.`,
          `Add what is missing at ${settingsUrl}/permissions`,
        ),
      )
    }
    if (unaccepted.length > 0) {
      const fix = `As an owner, accept the App's request at ${installation?.html_url}`
      found.push(problem(check, `The installation has not accepted ${allOf(unaccepted)}.`, fix))
    }
    return found.length > 0 ? found : [ok(check, 'The App has all that it needs.')]
  })
  const unheard = OPTIONAL_EVENTS.filter((event) => !app.events.includes(event))
  if (unheard.length === 0) return diagnoses
  const message = `Without ${allOf(unheard)}, it takes up to an hour for a reviewer's lost access to fail a gate.`
  return [...diagnoses, warning('events', message, `Subscribe to them at ${settingsUrl}/permissions`)]
}
