import { isConfigPath } from '../../config/paths.js'
import { type ConfigProblem, problemsAsMarkdown } from '../../config/problems.js'
import type { Plan } from '../../core/plan.js'
import { defineFeature, type Feature } from '../feature.js'
import { proposedConfigs } from './config-check.js'
import { pullToCheck } from './pull-to-check.js'
import { CHECK_NAME } from './verdict.js'

/** Stands in for the compatibility check while the config is invalid: it fails, except on the pull request that repairs it. */
export function failedForConfig(problems: readonly ConfigProblem[]): Feature {
  return defineFeature({
    name: 'compatibility',
    async gather(situation) {
      const pull = await pullToCheck(situation)
      if (!pull) return undefined
      const changes = await situation.changes()
      const isConfigOnly = changes.files.every(
        ({ path, previousPath = path }) => isConfigPath(path) && isConfigPath(previousPath),
      )
      const configs = isConfigOnly ? await proposedConfigs(changes) : undefined
      return { headSha: pull.headSha, isRepair: configs?.every(({ isValid }) => isValid) ?? false }
    },
    decide({ headSha, isRepair }): Plan {
      const verdict = isRepair
        ? ({
            conclusion: 'success',
            title: 'Repairs the config',
            summary: 'It changes nothing but the config.',
          } as const)
        : ({
            conclusion: 'failure',
            title: 'Not checked: the config is invalid',
            summary: `Repair the config on the default branch, then push again.\n\n${problemsAsMarkdown(problems)}`,
          } as const)
      return [{ kind: 'check', run: { name: CHECK_NAME, headSha, ...verdict, annotations: [] } }]
    },
  })
}
