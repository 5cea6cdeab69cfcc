import { sameLogin } from '../../core/actor.js'
import { SECOND } from '../../core/clock.js'
import { asGitHubFailure, GitHubError, OutdatedError } from '../../core/errors.js'
import { involves } from '../../core/event.js'
import { MERGING, type MergedPull, type MergeEffect } from '../../core/merge.js'
import type { Plan } from '../../core/plan.js'
import type { PullState } from '../../core/pull-state.js'
import { code } from '../../core/text.js'
import type { RunContext } from '../../framework/context.js'
import type { Executor } from '../../framework/executor.js'
import { type Handled, type Handler, isOnPull } from '../../framework/feature.js'
import { GATE_EVENTS, isGateDue, isNoteTouched } from '../../framework/gate-events.js'
import { MAX_REVISITS } from '../../framework/shared-head.js'
import { mayPass } from '../gate/requirements.js'
import { mergeNoteOf, withMergeNote } from '../review/merge-note.js'
import { findStatusComment } from '../review/record.js'
import { notMerged, UNCHECKED } from './blockers.js'
import { judge, timeLeftForCI, type Verdict } from './verdict.js'

/** Written once all that follows a merge has been done, so it is also the record of that. */
export const MERGED = '**Merged.**'
const QUEUED = 'It is in the merge queue.'
const NO_QUEUE = notMerged(
  "A workflow's token cannot add to a merge queue. Press **Merge when ready**, or give the Action an App's token.",
)

/** The pauses between looks at what may be gone in seconds. After them it is left to the scheduled pass. */
const PAUSES = [1, 2, 4].map((seconds) => seconds * SECOND)
/** A verdict that took longer than this is worked out again, with the slow reads now at hand. */
const MAX_VERDICT_AGE = 5 * SECOND

/** Merges a pull request that is approved and green, and takes one that no longer is out of the merge queue. */
export const merge: Handler = {
  name: 'merge',
  on: [...GATE_EVENTS, 'closed', 'dequeued'],
  when: isOnPull,
  followsWrites: true,
  followsRechecks: true,
  stage: 'merge',
  feeds: MERGING,
  async handle(context, { executor }) {
    const { event, config } = context
    if (!config.merge.enabled || !event.item.isPull) return {}
    if (involves(event, 'closed')) return { plan: await afterClosing(context) }
    if (!isGateDue(context) && !isNoteTouched(context) && !involves(event, 'dequeued')) return {}

    const [state, pull] = [await context.pullState(), await context.pull()]
    if (pull.state !== 'open') {
      return { hasMerged: pull.state === 'merged' && event.check === MERGING && isUnfinished(state, context.self) }
    }
    if (!state.isQueued && !mayPass({ ...pull, labels: await context.labels() }, config)) {
      // The review may have rewritten the comment since this run read it.
      const hasNote = mergeNoteOf(findStatusComment(state.comments, context.self)) !== ''
      return { plan: hasNote ? noting('', await context.reader.pullState(pull.number), context) : [] }
    }
    const handled = await mergeIfReady(context, executor).catch(asGitHubFailure)
    if (!(handled instanceof GitHubError)) return handled
    if (handled.isTransient) throw handled
    return { plan: noting(refusal(handled), await context.reader.pullState(pull.number), context) }
  },
}

async function mergeIfReady(context: RunContext, executor: Executor): Promise<Handled> {
  const { config, clock, tokenKind, event } = context
  // Waiting here would keep the pull request's next command waiting too.
  const lookAgainIn = (delay: number): Handled => ({
    plan: [{ kind: 'revisit', number: event.item.number, check: MERGING, delay }],
  })
  for (let looks = 0; ; looks++) {
    const [pause, startedAt] = [PAUSES[looks], clock.now()]
    const verdict = await judge(context)
    const { state, github, blocker } = verdict
    const say = (note: string): Handled => ({ plan: noting(note, state, context) })
    if (state.pull.state !== 'open') return { hasMerged: state.pull.state === 'merged' && looks > 0 }
    if (github.queueEntry && !blocker?.dequeues) return say(QUEUED)
    if (blocker) {
      const isKnown = blocker.note !== '' && noting(blocker.note, state, context).length === 0
      if (!blocker.isBrief || github.queueEntry || isKnown || pause === undefined)
        return { plan: holdingBack(verdict, context) }
      if (!involves(event, 'rerun')) return lookAgainIn(pause)
      await clock.sleep(pause)
      continue
    }
    if (github.hasQueue && tokenKind === 'workflow') return say(NO_QUEUE)

    const timeLeft = await timeLeftForCI(github, context)
    if (timeLeft > 0) return lookAgainIn(timeLeft)
    if (clock.now() - startedAt > MAX_VERDICT_AGE) {
      if (pause === undefined) return {}
      continue
    }

    const { id, headSha, hasQueue, isInStack } = github
    const effect: MergeEffect = { kind: 'merge', id, headSha, hasQueue, isInStack, method: config.merge.method }
    const [failure] = await executor.apply([effect])
    if (executor.mergeOutcome === 'merged') return { hasMerged: true }
    if (executor.mergeOutcome === 'queued') return say(QUEUED)
    if (failure && !failure.error.isTransient && (!(failure.error instanceof OutdatedError) || pause === undefined)) {
      return say(refusal(failure.error))
    }
    if (pause === undefined) return {}
    await clock.sleep(pause)
  }
}

function holdingBack({ state, github, blocker }: Verdict, context: RunContext): Plan {
  const { event, self } = context
  const isOurs = github.queueEntry !== undefined && sameLogin(github.queueEntry.by, self)
  // A run of all the checks asks for no other, or a check that cannot be made would be tried for ever.
  const rechecks = blocker === UNCHECKED && (!involves(event, 'rerun') || event.check === MERGING)
  return [
    ...(isOurs ? [{ kind: 'dequeue', id: github.id } as const] : []),
    ...noting(blocker?.note ?? '', state, context),
    ...(rechecks ? [{ kind: 'revisit', number: github.number } as const] : []),
  ]
}

function refusal({ status, message }: GitHubError): string {
  const advice =
    status === 403
      ? ' Merging needs write access to contents, and read access to statuses and actions. A change to a workflow may need write access to workflows too.'
      : ''
  return notMerged(`${code(message, 500)}${advice}`)
}

/** Nothing, if the comment says it already. Writing to one that someone else has edited would vouch for its record. */
function noting(note: string, { comments }: PullState, { self }: RunContext): Plan {
  const comment = findStatusComment(comments, self)
  if (!comment || !sameLogin(comment.lastWriter.login, self) || mergeNoteOf(comment) === note) return []
  return [{ kind: 'edit-comment', id: comment.id, body: withMergeNote(comment.body, note) }]
}

/** Whether a merged pull request's status comment has yet to say so. */
export function isUnfinished({ comments }: Pick<MergedPull, 'comments'>, self: string): boolean {
  const comment = findStatusComment(comments, self)
  return comment !== undefined && sameLogin(comment.lastWriter.login, self) && mergeNoteOf(comment) !== MERGED
}

/** GitHub moves the rest of a stack down in the name of whoever merged, which starts no workflow if that was one. */
async function afterClosing(context: RunContext): Promise<Plan> {
  // Afresh, since a command beside `/close` may have rewritten the comment.
  const state = await context.reader.pullState(context.event.item.number)
  const isMerged = context.event.item.state === 'merged'
  const above = isMerged ? state.above.slice(0, MAX_REVISITS) : []
  return [
    ...noting(isMerged ? MERGED : '', state, context),
    ...above.map(({ number }) => ({ kind: 'revisit', number }) as const),
  ]
}
