import { type ConfigProblem, problemsAsMarkdown } from '../config/problems.js'
import { ifRefused } from '../core/errors.js'
import type { LabelNames } from '../core/label-names.js'
import type { Marker } from '../core/marker.js'
import { type PeopleEffect, PeopleError, type Roster } from '../core/people.js'
import type { Effect, LabelsEffect } from '../core/plan.js'
import { code } from '../core/text.js'
import { commandsFor } from '../features/registry.js'
import { refusedOf } from '../features/triage/roster-command.js'
import { freshItem, Judge, type Verdict } from '../framework/commands/evaluator.js'
import { beforeOurAttempt, gatherLaterChoices, happenedAfter, yielding } from '../framework/commands/late.js'
import { netLabels, netPeople } from '../framework/commands/net-effect.js'
import { isHeard } from '../framework/commands/permission.js'
import { MOST_COMMANDS, recognize } from '../framework/commands/recognize.js'
import { hasReplyTo, remarksOn } from '../framework/commands/reply.js'
import type { Executor } from '../framework/executor.js'
import type { Order, Situation } from '../framework/feature.js'

/**
 * What commands can change, each written once. The state goes first, so that a `/reopen` that GitHub
 * refuses leaves the item's labels as they were.
 */
const ASPECTS: readonly (readonly Effect['kind'][])[] = [['close', 'reopen'], ['milestone'], ['title'], ['labels']]

export interface Outcome {
  /** What to tell the post's author, from what really happened. */
  readonly remarks: string[]
  readonly orders: Order[]
  readonly record?: Marker['fields']
}

const only = (...remarks: string[]): Outcome => ({ remarks, orders: [] })

/** Runs the commands of the event's post. */
export async function runCommands(
  situation: Situation,
  executor: Executor,
  configProblems: readonly ConfigProblem[],
): Promise<Outcome> {
  const { event, config, reader, self, isLate } = situation
  if (!event.post || !isHeard(event.actor, config)) return only()

  const commands = commandsFor(config)
  const lines = recognize(event.post, commands, config)
  if (lines.length === 0) return only()

  // Only a late post pays to find out what has happened since it was written.
  const timeline = isLate ? await reader.timelineSince(event.item.number, event.post.writtenAt) : []
  if (hasReplyTo(event.post.id, timeline, self)) return only()
  if (configProblems.length > 0) {
    return only(`No command can run until the config is repaired:\n\n${problemsAsMarkdown(configProblems)}`)
  }
  if (lines.length > MOST_COMMANDS) {
    return only(`That is ${lines.length} commands, over the limit of ${MOST_COMMANDS} at a time, so none of them ran.`)
  }

  const later = happenedAfter(event.post, timeline)
  const aspects = new Set(lines.map((line) => (isLate && 'command' in line ? line.command.aspect : undefined)))
  // /reopen takes labels off too.
  if (aspects.has('state')) aspects.add('labels')
  const choices = await gatherLaterChoices(later, aspects, commands, situation)
  const judge = new Judge(situation, commands, async () => beforeOurAttempt(await freshItem(situation), later, self))
  let verdicts: Verdict[] = []
  for (const line of lines) verdicts.push(yielding(await judge.verdictOn(line), choices, config.labelNames))
  for (const kinds of ASPECTS) verdicts = await applyAspect(kinds, verdicts, executor, config.labelNames)
  for (const roster of ['assignees', 'reviewers'] as const) verdicts = await applyRoster(roster, verdicts, executor)
  return {
    remarks: remarksOn(verdicts),
    orders: verdicts.flatMap(({ order }) => order ?? []),
    record: verdicts.findLast(({ record }) => record)?.record,
  }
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

  // Closing and reopening alternate, so an even number of them comes to nothing.
  if (kinds.includes('close') && effects.length % 2 === 0) {
    const answer = '`/close` and `/reopen` cancel out in one comment, so neither was carried out.'
    return verdicts.map((verdict) => (involved.includes(verdict) ? { call: verdict.call, answer } : verdict))
  }

  const labels = effects.filter((effect) => effect.kind === 'labels')
  const [failure] = await executor.apply([labels.length > 0 ? netLabels(labels, names) : last])
  // Labels take several writes, and those before the one that failed stand.
  const present = failure && labels.length > 0 ? await executor.labels().catch(ifRefused(undefined)) : undefined

  return verdicts.map((verdict): Verdict => {
    const [effect] = effectsOf(verdict)
    if (!effect) return verdict
    if (effect.kind !== 'labels' && effect !== last) return { ...verdict, answer: undefined }
    if (!failure) return verdict

    const isFirst = effect === verdict.effects?.[0]
    const inGeneral = isFirst ? 'It failed' : 'Part of it failed'
    const shortfall = effect.kind === 'labels' && present ? shortfallOf(effect, present, names) : inGeneral
    if (!shortfall) return verdict
    const problem = `${shortfall}: ${code(failure.error.message)}`
    // What the command did under an earlier aspect still stands.
    return { call: verdict.call, answer: isFirst ? undefined : verdict.answer, problem }
  })
}

/** Writes the net effect on one roster. A name that GitHub would not take is reported on the last line that gave it. */
async function applyRoster(roster: Roster, verdicts: Verdict[], executor: Executor): Promise<Verdict[]> {
  const effectOf = ({ effects = [] }: Verdict): PeopleEffect | undefined =>
    effects.filter((effect) => effect.kind === 'people').find((effect) => effect.roster === roster)
  const effects = verdicts.flatMap((verdict) => effectOf(verdict) ?? [])
  const [failure] = effects.length > 0 ? await executor.apply([netPeople(roster, effects)]) : []
  if (!(failure?.error instanceof PeopleError)) return verdicts

  const { refusals } = failure.error
  const lastNaming = new Map(
    effects.flatMap((effect) => [...effect.add, ...effect.remove].map((name) => [name.toLowerCase(), effect])),
  )
  return verdicts.map((verdict) => {
    const effect = effectOf(verdict)
    const refused =
      effect &&
      refusedOf(
        effect,
        refusals.filter(({ name }) => lastNaming.get(name.toLowerCase()) === effect),
      )
    return refused ? { ...verdict, problem: [verdict.problem, refused].filter(Boolean).join(' ') } : verdict
  })
}

function shortfallOf(effect: LabelsEffect, present: readonly string[], names: LabelNames): string | undefined {
  const missing = effect.add.find((label) => !names.has(present, label))
  if (missing !== undefined) return `${code(names.spelling(missing))} could not be added`
  const left = present.find((label) => names.isRemovedBy(effect, label))
  return left === undefined ? undefined : `${code(left)} could not be removed`
}
