import { isConfigPath } from '../../config/paths.js'
import { type ConfigProblem, problemsAsMarkdown } from '../../config/problems.js'
import { DEFAULT_CONFIG } from '../../config/schema.js'
import { atLeast, sameLogin } from '../../core/actor.js'
import { MERGE_GATE } from '../../core/check.js'
import type { Pull } from '../../core/item.js'
import type { PullChanges, Reader } from '../../core/repository.js'
import { isRepair } from '../compatibility/unchecked.js'
import type { Situation } from '../feature.js'
import type { GateVerdict } from './check-run.js'
import { obstaclesTo } from './obstacles.js'

/** A failure that nothing would ever replace is not for a project with no gate. A required check that is absent blocks too. */
export async function mayWantGate(situation: Situation): Promise<boolean> {
  const text = (await situation.reader.configFile())?.text
  if (text === undefined || /gate|review|release/i.test(text)) return true
  if ((await situation.pastChecks(MERGE_GATE)).length > 0) return true
  return (await situation.changes()).files.some(({ path }) => isConfigPath(path))
}

/** With no config to say what the gate needs, only its repair passes, on the word of a second person who may write. */
export async function verdictWithoutConfig(
  pull: Pull,
  changes: PullChanges,
  problems: readonly ConfigProblem[],
  reader: Reader,
): Promise<GateVerdict> {
  if (!(await isRepair(changes))) {
    const detail = `The config on the default branch is invalid. Only a pull request that repairs it, and changes nothing else, can merge.\n\n${problemsAsMarkdown(problems)}`
    return { obstacles: [{ brief: 'waits for the config to be repaired', detail }] }
  }
  const obstacles = obstaclesTo(pull, undefined, DEFAULT_CONFIG)
  for (const { login, isBot } of await reader.approvingReviewers(pull)) {
    if (!isBot && !sameLogin(login, pull.author.login) && atLeast(await reader.roleOf(login), 'write'))
      return { obstacles }
  }
  const detail =
    'It repairs the config. Someone else with write access must approve its latest commit in a review on GitHub.'
  return { obstacles: [...obstacles, { brief: "needs a writer's approving review", detail }] }
}
