import { problemsAsMarkdown } from '../config/problems.js'
import { ifRefused } from '../core/errors.js'
import type { LabelNames, LabelsEffect } from '../core/label-names.js'
import type { Marker } from '../core/marker.js'
import { type PeopleEffect, PeopleError, type Roster, refusedOf } from '../core/people.js'
import type { CommandEffect } from '../core/plan.js'
import { code } from '../core/text.js'
import { CommandEvaluator, type CommandResult, freshItem } from '../framework/commands/evaluator.js'
import { beforeOurAttempt, dropSuperseded, eventsAfter, gatherLaterChoices } from '../framework/commands/late.js'
import { netLabels, netPeople } from '../framework/commands/net-effect.js'
import { mayCommand } from '../framework/commands/permission.js'
import { MAX_COMMANDS, recognize } from '../framework/commands/recognize.js'
import { hasReplyTo, replyLinesFor } from '../framework/commands/reply.js'
import type { Command, FeatureRequest, RunContext } from '../framework/context.js'
import type { Executor } from '../framework/executor.js'

/**
 * What commands can change, each written once. The state goes first, so that a `/reopen` that GitHub
 * refuses leaves the item's labels as they were.
 */
const ASPECTS = ['state', 'milestone', 'title', 'labels'] as const

function aspectOf(effect: CommandEffect): NonNullable<Command['aspect']> {
  switch (effect.kind) {
    case 'close':
    case 'reopen':
      return 'state'
    case 'milestone':
    case 'title':
    case 'labels':
    case 'people':
      return effect.kind
  }
}

export interface CommandsOutcome {
  /** What to tell the post's author, from what really happened. */
  readonly replyLines: string[]
  readonly requests: FeatureRequest[]
  readonly record?: Marker['fields']
}

const only = (...replyLines: string[]): CommandsOutcome => ({ replyLines, requests: [] })

/** Runs the commands of the event's post. */
export async function runCommands(context: RunContext, executor: Executor): Promise<CommandsOutcome> {
  const { event, config, problems, commands, reader, self, isLate } = context
  if (!event.post || !mayCommand(event.actor, config)) return only()

  const lines = recognize(event.post, commands, config)
  if (lines.length === 0) return only()

  // Only a late post pays to find out what has happened since it was written.
  const timeline = isLate ? await reader.timelineSince(event.item.number, event.post.writtenAt) : []
  if (hasReplyTo(event.post.id, timeline, self)) return only()
  if (problems.length > 0) {
    return only(`No command can run until the config is repaired:\n\n${problemsAsMarkdown(problems)}`)
  }
  if (lines.length > MAX_COMMANDS) {
    return only(`That is ${lines.length} commands, over the limit of ${MAX_COMMANDS} at a time, so none of them ran.`)
  }

  const later = eventsAfter(event.post, timeline)
  const aspects = new Set(lines.map((line) => (isLate && 'command' in line ? line.command.aspect : undefined)))
  // /reopen takes labels off too.
  if (aspects.has('state')) aspects.add('labels')
  const choices = await gatherLaterChoices(later, aspects, commands, context)
  const evaluator = new CommandEvaluator(context, commands, async () =>
    beforeOurAttempt(await freshItem(context), later, self),
  )
  let results: CommandResult[] = []
  for (const line of lines) results.push(dropSuperseded(await evaluator.evaluate(line), choices, config.labelNames))
  for (const aspect of ASPECTS) results = await applyAspect(aspect, results, executor, config.labelNames)
  for (const roster of ['assignees', 'reviewers'] as const) results = await applyRoster(roster, results, executor)
  return {
    replyLines: replyLinesFor(results),
    requests: results.flatMap(({ request }) => request ?? []),
    record: results.findLast(({ record }) => record)?.record,
  }
}

/** Writes the net effect of the commands on one aspect, and returns their results as they then stand. */
async function applyAspect(
  aspect: (typeof ASPECTS)[number],
  results: CommandResult[],
  executor: Executor,
  names: LabelNames,
): Promise<CommandResult[]> {
  const effectsOf = ({ effects = [] }: CommandResult): CommandEffect[] =>
    effects.filter((each) => aspectOf(each) === aspect)
  const involved = results.filter((result) => effectsOf(result).length > 0)
  const effects = involved.flatMap(effectsOf)
  const last = effects.at(-1)
  if (!last) return results

  // Closing and reopening alternate, so an even number of them comes to nothing.
  if (aspect === 'state' && effects.length % 2 === 0) {
    const answer = '`/close` and `/reopen` cancel out in one comment, so neither was carried out.'
    return results.map((result) => (involved.includes(result) ? { call: result.call, answer } : result))
  }

  const labels = effects.filter((effect) => effect.kind === 'labels')
  const [failure] = await executor.apply([labels.length > 0 ? netLabels(labels, names) : last])
  // Labels take several writes, and those before the one that failed stand.
  const present = failure && labels.length > 0 ? await executor.labels().catch(ifRefused(undefined)) : undefined

  return results.map((result): CommandResult => {
    const [effect] = effectsOf(result)
    if (!effect) return result
    if (effect.kind !== 'labels' && effect !== last) return { ...result, answer: undefined }
    if (!failure) return result

    const isFirst = effect === result.effects?.[0]
    const inGeneral = isFirst ? 'It failed' : 'Part of it failed'
    const shortfall = effect.kind === 'labels' && present ? shortfallOf(effect, present, names) : inGeneral
    if (!shortfall) return result
    const problem = `${shortfall}: ${code(failure.error.message)}`
    // What the command did under an earlier aspect still stands.
    return { call: result.call, answer: isFirst ? undefined : result.answer, problem }
  })
}

/** Writes the net effect on one roster. A name that GitHub would not take is reported on the last line that gave it. */
async function applyRoster(roster: Roster, results: CommandResult[], executor: Executor): Promise<CommandResult[]> {
  const effectOf = ({ effects = [] }: CommandResult): PeopleEffect | undefined =>
    effects.filter((effect) => effect.kind === 'people').find((effect) => effect.roster === roster)
  const effects = results.flatMap((result) => effectOf(result) ?? [])
  const [failure] = effects.length > 0 ? await executor.apply([netPeople(roster, effects)]) : []
  if (!(failure?.error instanceof PeopleError)) return results

  const { refusals } = failure.error
  const lastNaming = new Map(
    effects.flatMap((effect) => [...effect.add, ...effect.remove].map((name) => [name.toLowerCase(), effect])),
  )
  return results.map((result) => {
    const effect = effectOf(result)
    const refused =
      effect &&
      refusedOf(
        effect,
        refusals.filter(({ name }) => lastNaming.get(name.toLowerCase()) === effect),
      )
    return refused ? { ...result, problem: [result.problem, refused].filter(Boolean).join(' ') } : result
  })
}

function shortfallOf(effect: LabelsEffect, present: readonly string[], names: LabelNames): string | undefined {
  const missing = effect.add.find((label) => !names.has(present, label))
  if (missing !== undefined) return `${code(names.spelling(missing))} could not be added`
  const left = present.find((label) => names.isRemovedBy(effect, label))
  return left === undefined ? undefined : `${code(left)} could not be removed`
}
