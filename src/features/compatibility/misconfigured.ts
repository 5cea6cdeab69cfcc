import { isConfigPath } from '../../config/paths.js'
import type { ConfigProblem } from '../../config/problems.js'
import { type CheckRun, COMPATIBILITY_STATUS, type Target } from '../../core/check.js'
import type { PullChanges } from '../../core/repository.js'
import { defineHandler, type Handler } from '../../framework/feature.js'
import { compatibilityRun, misconfiguredRun } from './check-run.js'
import { proposedConfigs } from './config-check.js'
import { pullToCheck } from './pull-to-check.js'

/** Whether the change leaves the config valid, and touches nothing else. */
export async function isRepair(changes: PullChanges): Promise<boolean> {
  const isConfigOnly = changes.files.every(
    ({ path, previousPath = path }) => isConfigPath(path) && isConfigPath(previousPath),
  )
  const configs = isConfigOnly ? await proposedConfigs(changes) : undefined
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

/** Stands in for the compatibility feature. */
export function failedForConfig(problems: readonly ConfigProblem[]): Handler {
  return defineHandler({
    name: 'compatibility',
    async gather(context) {
      const due = await pullToCheck(context)
      return due && { target: due.target, repairs: await isRepair(await context.changes()) }
    },
    decide: ({ target, repairs }) => [{ kind: 'check', run: runWithoutConfig(target, repairs, problems) }],
  })
}
