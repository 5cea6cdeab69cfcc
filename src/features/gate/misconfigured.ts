import { type ConfigProblem, problemsAsMarkdown } from '../../config/problems.js'
import { DEFAULT_CONFIG, hasGate } from '../../config/schema.js'
import { atLeast, sameLogin } from '../../core/actor.js'
import { hasName } from '../../core/people.js'
import { latestReviews, type PullSnapshot } from '../../core/pull-state.js'
import type { PullChanges } from '../../core/repository.js'
import { peopleBehindBot } from '../../framework/authors.js'
import type { RunContext } from '../../framework/context.js'
import { isRepair } from '../compatibility/misconfigured.js'
import { findStatusComment } from '../review/record.js'
import type { GateVerdict } from './check-run.js'
import { gateInputsHash } from './inputs.js'
import { type UnmetRequirement, unmetRequirements } from './requirements.js'

/** With no config to say what the gate needs, only its repair passes, on the word of a second person who may write. */
export async function verdictWithoutConfig(
  { pull, reviews }: PullSnapshot,
  changes: PullChanges,
  problems: readonly ConfigProblem[],
  context: Pick<RunContext, 'reader' | 'self' | 'builtInCommands'>,
): Promise<GateVerdict> {
  if (!(await isRepair(changes, context))) {
    const detail = `The config on the default branch is invalid. Only a pull request that repairs it, and changes nothing else, can merge.\n\n${problemsAsMarkdown(problems)}`
    return { unmet: [{ brief: 'waits for the config to be repaired', detail }] }
  }
  const unmet = unmetRequirements(pull, undefined, DEFAULT_CONFIG)
  const authors = await peopleBehindBot(pull, { ...context, config: DEFAULT_CONFIG })
  const verdicts = new Set<string>()
  for (const { author, state, commit } of latestReviews(reviews)) {
    const isApproval = state === 'approved' && commit === pull.headSha && !hasName(authors, author.login)
    const counts = isApproval || state === 'changes_requested'
    const isSecondPerson = !author.isBot && !sameLogin(author.login, pull.author.login)
    if (counts && isSecondPerson && atLeast(await context.reader.roleOf(author.login), 'write')) verdicts.add(state)
  }
  if (verdicts.has('approved') && !verdicts.has('changes_requested')) return { unmet }
  const detail =
    'It repairs the config. Someone else with write access must approve its latest commit in a review on GitHub, and none may have requested changes.'
  return { unmet: [...unmet, { brief: "needs a writer's approving review", detail }] }
}

export function hashWithoutConfig({ pull, reviews }: PullSnapshot, problems: readonly ConfigProblem[]): string {
  return gateInputsHash(pull, DEFAULT_CONFIG, [problems, reviews])
}

export const CONFIG_GONE: UnmetRequirement = {
  brief: 'was under review by a config that is gone',
  detail:
    'It was under review, and now there is no config, or Plimsoll can no longer read it. Put the config back. If review is meant to be off, commit an empty `.github/plimsoll.yml`.',
}

/** A shared config that Plimsoll may no longer read looks like none at all, and must not pass what waits for review. */
export async function isConfigGone(
  { comments }: PullSnapshot,
  { config, reader, self }: Pick<RunContext, 'config' | 'reader' | 'self'>,
): Promise<boolean> {
  return !hasGate(config) && findStatusComment(comments, self) !== undefined && !(await reader.configFile())
}
