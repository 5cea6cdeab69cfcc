import { ifDenied } from '../../core/errors.js'
import type { TimelineEvent } from '../../core/item.js'
import { HOLD } from '../../core/labels.js'
import type { PullState } from '../../core/pull-state.js'
import { CommandEvaluator } from '../../framework/commands/evaluator.js'
import { dropSuperseded, gatherLaterChoices } from '../../framework/commands/late.js'
import { isCancel } from '../../framework/commands/parse.js'
import { pastCommands } from '../../framework/commands/past.js'
import { mayRun } from '../../framework/commands/permission.js'
import type { Invocation } from '../../framework/commands/recognize.js'
import type { RunContext } from '../../framework/context.js'
import { actionsIn, withActions } from '../review/actions.js'
import { liveVotes } from '../review/record.js'
import type { Review } from '../review/review.js'

const DESCRIPTION = 'body-0'

function stopsMerge({ call, command }: Invocation): boolean {
  const isUndo = call.name === command.undo || isCancel(call.args)
  return (isUndo ? ['lgtm', 'approve'] : ['hold', 'close']).includes(command.name)
}

/**
 * A command that would stop the merge and has yet to be carried out: its webhook may be behind this one, or lost.
 * The timeline is read only where some post holds such a command.
 */
export async function findWaitingCommand(
  { pull, comments, reviewPosts }: PullState,
  review: Review,
  context: RunContext,
): Promise<{ readonly name: string; readonly by: string } | undefined> {
  const { config, commands, reader } = context
  const { labelNames } = config
  const description = { id: DESCRIPTION, body: pull.body, author: pull.author }
  const posts = [
    description,
    ...comments.map((comment) => ({ ...comment, id: `comment-${comment.id}` })),
    ...reviewPosts,
  ]
  const found = pastCommands(posts, context).filter(stopsMerge)
  const timeline = found.length > 0 ? await reader.timelineSince(pull.number, 0) : []

  for (const { post, ...line } of found) {
    const { id, author: actor } = post
    const place = timeline.findIndex((entry) =>
      id === DESCRIPTION ? entry.kind === 'opened' : entry.kind === 'post' && entry.id === id,
    )
    // One that the timeline does not show yet is the newest.
    const [at, later] = [timeline[place]?.at ?? Infinity, place < 0 ? [] : timeline.slice(place + 1)]
    const isOutcome = (entry: TimelineEvent): boolean =>
      line.command.name === 'hold'
        ? 'label' in entry && labelNames.has([entry.label], HOLD)
        : line.command.name === 'close' && entry.kind === 'reopened'
    // A review is placed last in its second, and so after the label that it put on.
    const beside = id.startsWith('review') ? timeline.filter((each) => each.at === at && each.kind === 'labeled') : []
    if ([...beside, ...later].some(isOutcome)) continue

    // The evaluator would take an outage for a refusal.
    await mayRun(actor, line.command, pull, context).catch(ifDenied(false))
    const event = { ...context.event, actor, item: pull, post: { id, body: post.body, writtenAt: at } }
    const result = await new CommandEvaluator({ ...context, event }, commands, async () => pull).evaluate(line)
    const choices = await gatherLaterChoices(later, new Set([line.command.aspect]), commands, context)
    const { effects = [], request } = dropSuperseded(result, choices, labelNames)
    const actions = actionsIn(request ? [request] : [], { by: actor.login, at, post: id })
    const stops =
      effects.some((effect) => effect.kind === 'close' || (effect.kind === 'labels' && effect.add.includes(HOLD))) ||
      liveVotes(withActions(review, actions, true).record).length <
        liveVotes(withActions(review, [], true).record).length
    if (stops) return { name: `/${line.call.name}`, by: actor.login }
  }
  return undefined
}
