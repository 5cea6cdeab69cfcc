import { type ConfigResult, parseConfigChain, unreadableConfig } from '../../config/parse.js'
import { isConfigPath, isExtendablePath } from '../../config/paths.js'
import { problemsAsMarkdown } from '../../config/problems.js'
import type { Target } from '../../core/check.js'
import type { Plan } from '../../core/plan.js'
import type { PullChanges } from '../../core/repository.js'
import { count } from '../../core/text.js'
import type { RunContext } from '../../framework/context.js'
import { defineHandler, isOnPull } from '../../framework/feature.js'
import { CODE_EVENTS } from '../../framework/gate-events.js'
import { pullToCheck } from './pull-to-check.js'

const MAX_ANNOTATIONS = 50
const MAX_FILES = 20

/** The config files as the pull request leaves them; undefined if it touches none. */
export async function proposedConfigs(
  changes: PullChanges,
  { reader, builtInCommands }: Pick<RunContext, 'reader' | 'builtInCommands'>,
): Promise<ConfigResult[] | undefined> {
  const touched = changes.files.filter(({ path, previousPath }) => isConfigPath(path) || isConfigPath(previousPath))
  if (touched.length === 0) return undefined

  const paths = touched.filter(({ path, status }) => isConfigPath(path) && status !== 'removed').map(({ path }) => path)
  // The config may extend another file of the same change.
  const possibleParents = changes.files.flatMap(({ path, previousPath = path }) => [path, previousPath])
  const wanted = [...new Set([...paths, ...possibleParents.filter(isExtendablePath)])].slice(0, MAX_FILES)
  const contents = await changes.read(wanted.map((path) => ({ side: 'head', path })))
  const files = new Map(wanted.map((path, index) => [path, contents[index] ?? null]))

  const results: ConfigResult[] = []
  for (const path of paths) {
    const content = files.get(path)
    results.push(
      typeof content === 'string'
        ? parseConfigChain(await reader.configChain(path, content, files), builtInCommands)
        : unreadableConfig(path, `the file cannot be read: ${content?.unreadable ?? 'it is not a regular file'}`),
    )
  }
  return results
}

function decide({ target, configs }: { target: Target; configs: readonly ConfigResult[] }): Plan {
  const problems = configs.flatMap((result) => (result.isValid ? [] : result.problems))
  const verdict =
    problems.length > 0
      ? ({
          conclusion: 'failure',
          title: `The config has ${count(problems.length, 'error')}`,
          summary: `${problemsAsMarkdown(problems)}\n\nRun \`plimsoll config check\` to check it before you push.`,
        } as const)
      : ({
          conclusion: 'success',
          title: configs.length > 0 ? 'The config is valid' : 'The config is removed',
          summary: "This takes effect once it is on the default branch. Until then, that branch's config applies.",
        } as const)
  const annotations = problems
    // A parent in another repository has no line here.
    .filter(({ file }) => !file.includes(':'))
    .slice(0, MAX_ANNOTATIONS)
    .map(
      ({ file, line, message }) => ({ path: file, line, level: 'failure', title: 'Invalid config', message }) as const,
    )
  return [{ kind: 'check', run: { name: 'plimsoll/config', ...target, ...verdict, annotations } }]
}

/** Validates the config in a pull request that changes it. */
export const configCheck = defineHandler({
  name: 'config check',
  on: CODE_EVENTS,
  when: isOnPull,
  followsWrites: true,
  stage: 'checks',
  runsWithoutConfig: true,
  async gather(context) {
    const due = await pullToCheck(context)
    const configs = due && (await proposedConfigs(await context.changes(), context))
    return due && configs && { target: due.target, configs }
  },
  decide,
})
