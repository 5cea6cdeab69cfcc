import { isConfigPath } from '../../config/paths.js'
import type { ConfigProblem } from '../../config/problems.js'
import { type CheckRun, COMPATIBILITY_STATUS, type Target } from '../../core/check.js'
import type { Plan } from '../../core/plan.js'
import type { PullChanges } from '../../core/repository.js'
import type { RunContext } from '../../framework/context.js'
import { compatibilityRun, misconfiguredRun } from './check-run.js'
import { proposedConfigs } from './config-check.js'
import { pullToCheck } from './pull-to-check.js'

/** Whether the change leaves the config valid, and touches nothing else. */
export async function isRepair(
  changes: PullChanges,
  context: Pick<RunContext, 'reader' | 'builtInCommands'>,
): Promise<boolean> {
  const isConfigOnly = changes.files.every(
    ({ path, previousPath = path }) => isConfigPath(path) && isConfigPath(previousPath),
  )
  const configs = isConfigOnly ? await proposedConfigs(changes, context) : undefined
  return configs?.every(({ isValid }) => isValid) ?? false
}

/** While the config is invalid the check fails, except on the change that repairs it. */
export function runWithoutConfig(target: Target, repairs: boolean, problems: readonly ConfigProblem[]): CheckRun {
  if (!repairs) return misconfiguredRun(target, problems)
  return compatibilityRun(target, {
    statusName: COMPATIBILITY_STATUS,
    conclusion: 'success',
    title: 'Repairs the config',
    summary: 'It changes nothing but the config.',
  })
}

/** Stands in for the check while the config is invalid. */
export async function planWithoutConfig(context: RunContext): Promise<Plan> {
  const due = await pullToCheck(context)
  if (!due) return []
  const repairs = await isRepair(await context.changes(), context)
  return [{ kind: 'check', run: runWithoutConfig(due.target, repairs, context.problems) }]
}
