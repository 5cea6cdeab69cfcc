import { type ConfigProblem, problemsAsMarkdown } from '../config/problems.js'
import { isListed } from '../core/actor.js'
import type { LabelNames } from '../core/label-names.js'
import type { Effect } from '../core/plan.js'
import { code } from '../core/text.js'
import { Judge, type Verdict } from '../features/commands/judge.js'
import { netLabels } from '../features/commands/net-effect.js'
import { recognize } from '../features/commands/recognize.js'
import { commandsFor } from '../features/commands/registry.js'
import { remarksOn } from '../features/commands/reply.js'
import type { Situation } from '../features/feature.js'
import type { Executor } from './executor.js'

export const MOST_COMMANDS = 50

/**
 * What commands can change, each written once. The state goes first, so that a `/reopen` that GitHub
 * refuses leaves the item's labels as they were.
 */
const ASPECTS: readonly (readonly Effect['kind'][])[] = [['close', 'reopen'], ['milestone'], ['labels']]

/** Runs the commands of the event's post. Resolves with what to tell its author, from what really happened. */
export async function runCommands(
  situation: Situation,
  executor: Executor,
  configProblems: readonly ConfigProblem[],
): Promise<string[]> {
  const { event, config } = situation
  if (!event.post || (event.actor.isBot && !isListed(event.actor, config.robots))) return []

  const commands = commandsFor(config)
  const lines = recognize(event.post, commands, config)
  if (lines.length === 0) return []
  if (configProblems.length > 0) {
    return [`No command can run until the config is repaired:\n\n${problemsAsMarkdown(configProblems)}`]
  }
  if (lines.length > MOST_COMMANDS) {
    return [`That is ${lines.length} commands, over the limit of ${MOST_COMMANDS} at a time, so none of them ran.`]
  }

  const judge = new Judge(situation, commands)
  let verdicts: Verdict[] = []
  for (const line of lines) verdicts.push(await judge.verdictOn(line))
  for (const kinds of ASPECTS) verdicts = await applyAspect(kinds, verdicts, executor, config.labelNames)
  return remarksOn(verdicts)
}

/** Writes the net effect of the verdicts on one aspect, and returns them as they then stand. */
async function applyAspect(
  kinds: readonly Effect['kind'][],
  verdicts: Verdict[],
  executor: Executor,
  names: LabelNames,
): Promise<Verdict[]> {
  const effectsOf = ({ effects = [] }: Verdict): Effect[] => effects.filter(({ kind }) => kinds.includes(kind))
  const involved = verdicts.filter((verdict) => effectsOf(verdict).length > 0)
  const effects = involved.flatMap(effectsOf)
  const last = effects.at(-1)
  if (!last) return verdicts

  const labels = effects.filter((effect) => effect.kind === 'labels')
  // Closing and reopening alternate, so an even number of them comes to nothing.
  const cancelOut = kinds.includes('close') && effects.length % 2 === 0
  const [failure] = await executor.apply(cancelOut ? [] : [labels.length > 0 ? netLabels(labels, names) : last])

  return verdicts.map((verdict): Verdict => {
    if (!involved.includes(verdict)) return verdict
    const isOverruled = labels.length === 0 && (cancelOut || verdict !== involved.at(-1))
    if (isOverruled) return { ...verdict, answer: undefined }
    if (!failure) return verdict
    // What the command did under an earlier aspect still stands.
    const isFirstEffect = verdict.effects?.[0] === effectsOf(verdict)[0]
    const problem = `${isFirstEffect ? 'It failed' : 'Part of it failed'}: ${code(failure.error.message)}`
    return { call: verdict.call, answer: isFirstEffect ? undefined : verdict.answer, problem }
  })
}
