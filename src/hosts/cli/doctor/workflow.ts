import { ifRefused } from '../../../core/errors.js'
import { globMatcher } from '../../../core/glob.js'
import { fullName } from '../../../core/item.js'
import { allOf } from '../../../core/text.js'
import type { RepoConnection } from '../../../github/client/repo-connection.js'
import type { RepositoryAccess } from '../../../github/read/settings.js'
import { type EventPolicy, fetchDefaultBranchFile, fetchEventPolicies } from '../../../github/read/settings.js'
import { allowCommand, BLOCKED_EVENT, triggersOf, WORKFLOW_PATHS, workflowText } from '../../../init/workflow.js'
import { FormatError } from '../../../policy/formats/format-error.js'
import { apiUrl, type Environment, variable } from '../../shared/environment.js'
import { type Diagnosis, ok, problem, skipped, warning } from './diagnosis.js'

const BLOCKS = `Public repositories block ${BLOCKED_EVENT} unless an Actions policy allows it`

/** Whether GitHub lets the Action's workflow start. Private repositories and Enterprise Server need no policy. */
export async function diagnoseWorkflow(
  connection: RepoConnection,
  { isPublic, isAdmin }: RepositoryAccess,
  env: Environment,
): Promise<Diagnosis[]> {
  if (!isPublic || /\/api\/v3\/?$/.test(apiUrl(env))) return []
  const texts = await Promise.all(WORKFLOW_PATHS.map((path) => fetchDefaultBranchFile(connection, path))).catch(
    ifRefused([]),
  )
  const index = texts.findIndex((text) => typeof text === 'string')
  const [path, text] = [WORKFLOW_PATHS[index], texts[index]]
  if (!path || typeof text !== 'string') {
    if (variable(env, 'APP_ID')) return []
    const command = allowCommand(WORKFLOW_PATHS[0], triggersOf(workflowText('plimsoll')), fullName(connection.repo))
    return [skipped('workflow', `No ${WORKFLOW_PATHS[0]} was found. ${BLOCKS}, so the Action would need: ${command}`)]
  }

  try {
    const triggers = triggersOf(text)
    if (!triggers.includes(BLOCKED_EVENT)) return []
    const policies = isAdmin ? await fetchEventPolicies(connection).catch(ifRefused(undefined)) : undefined
    return [diagnosePolicies(path, triggers, policies, fullName(connection.repo))]
  } catch (error) {
    if (!(error instanceof FormatError)) throw error
    return [problem('workflow', `${path}:${error.line}: ${error.message}`, 'Correct it on the default branch.')]
  }
}

/** `policies` is undefined when they could not be read. */
function diagnosePolicies(
  path: string,
  triggers: readonly string[],
  policies: readonly EventPolicy[] | undefined,
  repository: string,
): Diagnosis {
  const covers = (globs: readonly string[]): boolean => globs.includes('~ALL') || globMatcher(globs)(path)
  const binding = policies?.filter(
    ({ include, exclude }) => (include.length === 0 || covers(include)) && !covers(exclude),
  )
  if (!binding?.length) {
    const state = binding ? `None does for ${path}` : 'This token cannot read the policies'
    const fix = `${binding ? 'Run' : 'If none does yet, an administrator runs'}: ${allowCommand(path, triggers, repository)}`
    return warning('workflow', `${BLOCKS}, and pull requests then wait for a scheduled run. ${state}.`, fix)
  }
  const blocked = triggers.filter((event) => binding.some(({ allowedEvents }) => !allowedEvents.includes(event)))
  if (blocked.length === 0) return ok('workflow', `An Actions policy allows every trigger of ${path}.`)
  const fix = "Add what is missing to that policy's events, under Settings, Actions, Policies."
  return warning('workflow', `An Actions policy blocks ${allOf(blocked)} in ${path}.`, fix)
}
