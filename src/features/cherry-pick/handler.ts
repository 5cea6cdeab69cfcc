import { type Actor, isPlimsoll, sameLogin } from '../../core/actor.js'
import { kindsOf } from '../../core/cherry-pick.js'
import { asGitHubFailure, GitHubError, ifRefused } from '../../core/errors.js'
import { involves } from '../../core/event.js'
import type { Item, Pull } from '../../core/item.js'
import { marked, markerOf } from '../../core/marker.js'
import type { Plan } from '../../core/plan.js'
import { code } from '../../core/text.js'
import { isEnabled } from '../../framework/commands/permission.js'
import type { RunContext } from '../../framework/context.js'
import { type Handler, isOnPull, type Writes } from '../../framework/feature.js'
import { backportOf } from './backport.js'
import { editedRequestMessage, failed, outcomeMessage, PROMISE, tooManyMessage } from './messages.js'
import { assignmentsTo, hasHadAssignee, milestoneOfBackport } from './placement.js'
import { gatherRequests, MAX_BRANCHES, PICK_COMMAND, refusalFor } from './requests.js'
import { picksOf } from './series.js'

const REPORT_KIND = 'cherry-picks'
const INVALID_CONFIG = 'No cherry-pick was made, because the config is invalid. Ask again once it has been repaired.'
const UNCLEAR =
  'This pull request reached its base in a way that does not show which commits are its own, so it must be cherry-picked by hand.'

/** Picks when asked on a merged pull request, and when one merges. A merge has no post to reply to, so it gets a comment. */
export const cherryPicks: Handler = {
  name: 'cherry-pick',
  on: ['closed'],
  when: isOnPull,
  serves: ['cherry-pick'],
  runsWithoutConfig: true,
  async handle(context, writes) {
    const { event, config, problems, requests } = context
    const isValid = problems.length === 0
    const asked = new Set(requests.flatMap((request) => (request.kind === 'cherry-pick' ? request.targets : [])))
    if (asked.size > 0 && isValid) return { replyLines: await pickAll([...asked], () => event.actor, context, writes) }
    if (!involves(event, 'closed') || event.item.state !== 'merged' || !isEnabled(PICK_COMMAND, config)) return {}
    const lines = isValid ? await pickAfterMerge(context, writes) : await ifPromised(INVALID_CONFIG, context)
    return { plan: lines.length > 0 ? [{ kind: 'comment', body: marked(REPORT_KIND, {}, lines.join('\n\n')) }] : [] }
  },
}

async function pickAfterMerge(context: RunContext, writes: Writes): Promise<string[]> {
  const { event } = context
  // What was written after the merge has a run of its own.
  const asked = await gatherRequests(context, event.at || undefined).catch(asGitHubFailure)
  if (asked instanceof GitHubError) {
    const message = 'the requests for cherry-picks could not be read'
    await writes.executor.apply([{ kind: 'log', message, fields: { error: asked.message } }])
    const why = `the requests could not be read: ${code(asked.message, 300)}`
    return ifPromised(`No cherry-pick was made, because ${why}. Ask again to retry.`, context)
  }
  const { requesters, edited } = asked
  const branches = [...requesters.keys()]
  if (branches.length + edited.length === 0) return []
  if ((await ourComments(context)).some(isReport)) return []

  const lines = edited.length > 0 ? [editedRequestMessage(edited)] : []
  const targets: string[] = []
  for (const target of branches.slice(0, MAX_BRANCHES)) {
    const refusal = await refusalFor(target, context).catch(asGitHubFailure)
    if (refusal instanceof GitHubError) lines.push(failed([target], refusal.message))
    else if (refusal) lines.push(`One cherry-pick was not made. ${refusal}`)
    else targets.push(target)
  }
  if (branches.length > MAX_BRANCHES) lines.push(tooManyMessage(branches.slice(MAX_BRANCHES)))
  return [...(await pickAll(targets, (target) => requesters.get(target), context, writes)), ...lines]
}

export async function ourComments(context: RunContext): Promise<string[]> {
  const comments = await context.comments().catch(ifRefused([]))
  return comments.filter(({ author }) => isPlimsoll(author, context.self)).map(({ body }) => body)
}

function isReport(body: string): boolean {
  return markerOf(body)?.kind === REPORT_KIND
}

/** Most merges have no request, so only one that was promised a pick is told why it got none. */
async function ifPromised(line: string, context: RunContext): Promise<string[]> {
  const ours = await ourComments(context)
  return ours.some((body) => body.includes(PROMISE)) && !ours.some(isReport) ? [line] : []
}

/** Each branch has its own outcome, and one that fails does not stop the next. */
export async function pickAll(
  targets: readonly string[],
  requesterOf: (target: string) => Actor | undefined,
  context: RunContext,
  writes: Writes,
): Promise<string[]> {
  if (targets.length === 0) return []
  const { config, reader, self } = context
  const pull = await context.pull()
  const merge = await reader.cherryPicks.mergeOf(pull.number).catch(asGitHubFailure)
  if (merge instanceof GitHubError) return [failed(targets, merge.message)]
  const picks = picksOf(merge, pull)
  if (!picks) return [UNCLEAR]

  const lines: string[] = []
  for (const target of targets.slice(0, MAX_BRANCHES)) {
    const effect = backportOf(pull, target, picks, self, config.labelNames)
    const [failure] = await writes.executor.apply([effect])
    const outcome = writes.executor.picked.get(effect)
    if (!outcome) lines.push(failed([target], failure?.error.message ?? ''))
    else lines.push(outcomeMessage(outcome, effect, picks, context.tokenKind))
    if (outcome?.kind !== 'pull') continue
    lines.push(...(await setUpBackport({ ...outcome.pull, baseRef: target }, requesterOf(target), context, writes)))
  }
  return targets.length > MAX_BRANCHES ? [...lines, tooManyMessage(targets.slice(MAX_BRANCHES))] : lines
}

/** Our own pull request raises no event that we act on, so its labels, milestone, assignee and checks follow from here. */
async function setUpBackport(
  backport: Item & Pick<Pull, 'baseRef'>,
  requester: Actor | undefined,
  context: RunContext,
  writes: Writes,
): Promise<string[]> {
  const { event, config, reader, self } = context
  const { number } = backport
  if (backport.state !== 'open' || !sameLogin(backport.author.login, self)) return []
  const original = await context.pull()
  const executor = writes.executorFor(backport)
  const problems: string[] = []
  async function set(what: string, plan: Plan | GitHubError): Promise<void> {
    const error = plan instanceof GitHubError ? plan : (await executor.apply(plan))[0]?.error
    if (error) problems.push(`The ${what} of #${number} could not be set: ${code(error.message)}`)
  }

  // A repeated request must not undo what people have done to it.
  const add = backport.labels.length === 0 ? kindsOf(original, config.labelNames) : []
  await set('labels', [{ kind: 'labels', add, remove: [] }])
  if (!(await hasHadAssignee(number, reader).catch(ifRefused(false)))) {
    await set('milestone', await milestoneOfBackport(backport, original, context).catch(asGitHubFailure))
    let refused: GitHubError | undefined
    for (const assignment of assignmentsTo([requester, original.author, event.actor], config)) {
      refused = (await executor.apply([assignment]))[0]?.error
      if (!refused) break
    }
    await set('assignee', refused ?? [])
  }
  await set('checks', [{ kind: 'revisit', number }])
  return problems
}
