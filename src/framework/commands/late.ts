import { isListed, isPlimsoll } from '../../core/actor.js'
import type { Post } from '../../core/event.js'
import type { Item, TimelineEvent } from '../../core/item.js'
import type { LabelNames, LabelsEffect } from '../../core/label-names.js'
import { markerOf } from '../../core/marker.js'
import type { Roster } from '../../core/people.js'
import type { CommandEffect } from '../../core/plan.js'
import { isRobot } from '../authors.js'
import type { Command, RunContext } from '../context.js'
import { CommandEvaluator, type CommandResult } from './evaluator.js'
import { commandsIn } from './past.js'
import { mayCommand } from './permission.js'
import { hasReplyTo } from './reply.js'

/** What people have decided since a post was written, by hand or by command. */
interface LaterChoices {
  readonly labels: LabelsEffect[]
  /** Whoever has been assigned, asked for a review, or removed, in lower case. */
  readonly people: Record<Roster, Set<string>>
  milestone: boolean
  title: boolean
  state: boolean
}

/** Times have whole seconds, so the post's own place on the timeline decides where it has one. */
export function eventsAfter(post: Post, timeline: readonly TimelineEvent[]): TimelineEvent[] {
  const place = timeline.findIndex((entry) => entry.kind === 'post' && entry.id === post.id)
  const isPlaced = place >= 0 && post.id.startsWith('comment-')
  return isPlaced ? timeline.slice(place + 1) : timeline.filter(({ at }) => at > post.writtenAt)
}

export async function gatherLaterChoices(
  later: readonly TimelineEvent[],
  aspects: ReadonlySet<Command['aspect']>,
  commands: readonly Command[],
  context: RunContext,
): Promise<LaterChoices> {
  const { event, config, reader, self } = context
  const people = { assignees: new Set<string>(), reviewers: new Set<string>() }
  const choices: LaterChoices = { labels: [], people, milestone: false, title: false, state: false }
  const choose = (roster: Roster, names: readonly string[]): void => {
    for (const name of names) people[roster].add(name.toLowerCase())
  }
  let item: Promise<Item> | undefined
  const readItem = (): Promise<Item> => (item ??= reader.item(event.item.number))

  for (const entry of later) {
    const { actor } = entry
    if (!mayCommand(actor, config) || isPlimsoll(actor, self)) continue
    if (entry.kind === 'post') {
      // A review answers the request for it, and asking again would be a new one.
      if (entry.id.startsWith('review')) choose('reviewers', [actor.login])
      const evaluator = new CommandEvaluator({ ...context, event: { ...event, actor } }, commands, readItem)
      for (const line of commandsIn(entry.body, commands, config)) {
        const { aspect } = line.command
        // What /close does depends on the state that it finds, so one that has yet to run must find ours applied.
        if (!aspect || !aspects.has(aspect) || (aspect === 'state' && !hasReplyTo(entry.id, later, self))) continue
        const { effects = [], problem } = await evaluator.evaluate(line)
        for (const effect of effects) {
          if (effect.kind === 'labels' && aspect === 'labels') choices.labels.push(effect)
          if (effect.kind === 'people') choose(effect.roster, [...effect.add, ...effect.remove])
        }
        if (aspect !== 'labels' && aspect !== 'people' && !problem) choices[aspect] = true
      }
    } else if (entry.kind === 'opened' || isListed(actor, config.robots)) {
      continue
    } else if ('label' in entry) {
      const [add, remove] = entry.kind === 'labeled' ? [[entry.label], []] : [[], [entry.label]]
      choices.labels.push({ kind: 'labels', add, remove })
    } else {
      choices[entry.kind === 'closed' || entry.kind === 'reopened' ? 'state' : entry.kind] = true
    }
  }

  const since = event.post?.writtenAt ?? 0
  for (const { roster, name, actor, at } of aspects.has('people') ? await reader.rosterEvents(event.item.number) : []) {
    if (at >= since && !isRobot(actor, config) && !isPlimsoll(actor, self)) choose(roster, [name])
  }
  return choices
}

/** The result, less whatever would override a later choice. The item then ends as if the command had been on time. */
export function dropSuperseded(result: CommandResult, later: LaterChoices, names: LabelNames): CommandResult {
  const { call, effects = [] } = result
  if (later.state && effects.some(({ kind }) => kind === 'close' || kind === 'reopen')) {
    return {
      call,
      problem: 'It reached me late, and someone has closed or reopened this since, so their choice stands.',
    }
  }
  const kept = effects.flatMap((effect): CommandEffect[] => {
    switch (effect.kind) {
      case 'labels':
        return [later.labels.reduce((ours, theirs) => dropSupersededLabels(ours, theirs, names), effect)]
      case 'people': {
        const isUntouched = (name: string): boolean => !later.people[effect.roster].has(name.toLowerCase())
        return [{ ...effect, add: effect.add.filter(isUntouched), remove: effect.remove.filter(isUntouched) }]
      }
      case 'milestone':
      case 'title':
        return later[effect.kind] ? [] : [effect]
      case 'close':
      case 'reopen':
        return [effect]
    }
  })
  return { ...result, effects: kept }
}

function dropSupersededLabels(ours: LabelsEffect, theirs: LabelsEffect, names: LabelNames): LabelsEffect {
  const taken = (ours.only ?? []).filter((prefix) => theirs.add.some((label) => names.isUnder(label, prefix)))
  const isTaken = (label: string): boolean => taken.some((prefix) => names.isUnder(label, prefix))
  return {
    kind: 'labels',
    add: ours.add.filter((label) => !names.isRemovedBy(theirs, label) && !isTaken(label)),
    remove: ours.remove.filter((label) => !names.has(theirs.add, label)),
    only: ours.only?.filter((prefix) => !taken.includes(prefix)),
  }
}

/**
 * The item as it was before an attempt that closed or reopened it and was cut off before its reply. Judged on that,
 * the command is confirmed as it would have been, and the writes that it repeats change nothing.
 */
export function beforeOurAttempt(item: Item, later: readonly TimelineEvent[], self: string): Item {
  const ours = later.filter(({ actor }) => isPlimsoll(actor, self))
  const lastReply = ours.findLastIndex((entry) => entry.kind === 'post' && markerOf(entry.body)?.kind === 'reply')
  const unconfirmed = ours.slice(lastReply + 1)
  const change = unconfirmed.findLast(({ kind }) => kind === 'closed' || kind === 'reopened')
  if (!change || item.state !== (change.kind === 'closed' ? 'closed' : 'open')) return item

  const removed = unconfirmed
    .slice(unconfirmed.indexOf(change))
    .flatMap((each) => (each.kind === 'unlabeled' ? [each.label] : []))
  return { ...item, state: change.kind === 'closed' ? 'open' : 'closed', labels: [...item.labels, ...removed] }
}
