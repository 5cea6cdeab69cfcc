import { type Actor, isPlimsoll, sameLogin } from '../../core/actor.js'
import { GitHubError, ifRefused } from '../../core/errors.js'
import { involves } from '../../core/event.js'
import type { Item, Pull } from '../../core/item.js'
import { marked, markerOf } from '../../core/marker.js'
import type { Plan } from '../../core/plan.js'
import { code } from '../../core/text.js'
import type { Host } from '../../engine/host.js'
import { isEnabled } from '../../framework/commands/permission.js'
import { Executor } from '../../framework/executor.js'
import type { Situation } from '../../framework/feature.js'
import { commandsFor } from '../registry.js'
import { backportOf, kindsOf } from './backport.js'
import { MOST_BRANCHES, objectionTo } from './branches.js'
import { doubted, failed, INVALID_CONFIG, leftOver, PROMISE, told, UNCLEAR, unread } from './messages.js'
import { assignmentsTo, hasHadAssignee, milestoneOfBackport } from './placement.js'
import { gatherRequests, PICK_COMMAND } from './requests.js'
import { picksOf } from './series.js'

const REPORT_KIND = 'cherry-picks'

/**
 * A stage of its own, since what it says depends on how its effects came out. Resolves with the remarks for whoever
 * ordered a pick. A merge has no post to reply to, so it gets a comment from here.
 */
export async function runCherryPicks(
  situation: Situation,
  executor: Executor,
  host: Host,
  isConfigValid = true,
): Promise<string[]> {
  const { event, config, orders } = situation
  const ordered = orders.flatMap((order) => (order.kind === 'cherry-pick' ? order.targets : []))
  if (ordered.length > 0 && isConfigValid)
    return pickAll([...new Set(ordered)], () => event.actor, situation, executor, host)

  if (involves(event, 'closed') && event.item.state === 'merged' && isEnabled(PICK_COMMAND, config)) {
    const remarks = isConfigValid
      ? await keepPromises(situation, executor, host)
      : await ifPromised(INVALID_CONFIG, situation)
    const body = marked(REPORT_KIND, {}, remarks.join('\n\n'))
    if (remarks.length > 0) await executor.apply([{ kind: 'comment', body }])
  }
  return []
}

async function keepPromises(situation: Situation, executor: Executor, host: Host): Promise<string[]> {
  const { event, config } = situation
  // What was written after the merge has a run of its own.
  const requests = await gatherRequests(situation, commandsFor(config), event.at || undefined).catch(refusal)
  if (requests instanceof GitHubError) {
    host.log.error({ error: requests.message }, 'the requests for cherry-picks could not be read')
    return ifPromised(unread(requests.message), situation)
  }
  const { standing, requesters, doubtful } = requests
  if (standing.length + doubtful.length === 0) return []
  if ((await ourComments(situation)).some(isReport)) return []

  const remarks = doubtful.length > 0 ? [doubted(doubtful)] : []
  const targets: string[] = []
  for (const target of standing.slice(0, MOST_BRANCHES)) {
    const objection = await objectionTo(target, situation).catch(refusal)
    if (objection instanceof GitHubError) remarks.push(failed([target], objection.message))
    else if (objection) remarks.push(`One cherry-pick was not made. ${objection}`)
    else targets.push(target)
  }
  if (standing.length > MOST_BRANCHES) remarks.push(leftOver(standing.slice(MOST_BRANCHES)))
  return [...(await pickAll(targets, (target) => requesters.get(target), situation, executor, host)), ...remarks]
}

async function ourComments(situation: Situation): Promise<string[]> {
  const comments = await situation.comments().catch(ifRefused([]))
  return comments.filter(({ author }) => isPlimsoll(author, situation.self)).map(({ body }) => body)
}

function isReport(body: string): boolean {
  return markerOf(body)?.kind === REPORT_KIND
}

/** Most merges have no request, so only one that was promised a pick hears why it got none. */
async function ifPromised(remark: string, situation: Situation): Promise<string[]> {
  const ours = await ourComments(situation)
  return ours.some((body) => body.includes(PROMISE)) && !ours.some(isReport) ? [remark] : []
}

function refusal(error: unknown): GitHubError {
  if (error instanceof GitHubError) return error
  throw error
}

/** Each branch has its own outcome, and one that fails does not stop the next. */
async function pickAll(
  targets: readonly string[],
  requesterOf: (target: string) => Actor | undefined,
  situation: Situation,
  executor: Executor,
  host: Host,
): Promise<string[]> {
  if (targets.length === 0) return []
  const { config, reader, self } = situation
  const pull = await situation.pull()
  const merge = await reader.cherryPicks.mergeOf(pull.number).catch(refusal)
  if (merge instanceof GitHubError) return [failed(targets, merge.message)]
  const picks = picksOf(merge, pull)
  if (!picks) return [UNCLEAR]

  const remarks: string[] = []
  for (const target of targets.slice(0, MOST_BRANCHES)) {
    const effect = backportOf(pull, target, picks, self, config.labelNames)
    const [failure] = await executor.apply([effect])
    const outcome = executor.picked.get(effect)
    remarks.push(outcome ? told(outcome, effect, picks, self) : failed([target], failure?.error.message ?? ''))
    if (outcome?.kind === 'pull')
      remarks.push(...(await settleIn({ ...outcome.pull, baseRef: target }, requesterOf(target), situation, host)))
  }
  return targets.length > MOST_BRANCHES ? [...remarks, leftOver(targets.slice(MOST_BRANCHES))] : remarks
}

/** Our own pull request raises no event that we act on, so its labels, milestone, assignee and checks follow from here. */
async function settleIn(
  backport: Item & Pick<Pull, 'baseRef'>,
  requester: Actor | undefined,
  situation: Situation,
  host: Host,
): Promise<string[]> {
  const { event, config, reader, self } = situation
  const { number } = backport
  if (backport.state !== 'open' || !sameLogin(backport.author.login, self)) return []
  const original = await situation.pull()
  const executor = new Executor(host.repository, backport, config.labelNames, host)
  const problems: string[] = []
  async function set(what: string, plan: Plan | GitHubError): Promise<void> {
    const error = plan instanceof GitHubError ? plan : (await executor.apply(plan))[0]?.error
    if (error) problems.push(`The ${what} of #${number} could not be set: ${code(error.message)}`)
  }

  // A repeated request must not undo what people have done to it.
  const add = backport.labels.length === 0 ? kindsOf(original, config.labelNames) : []
  await set('labels', [{ kind: 'labels', add, remove: [] }])
  if (!(await hasHadAssignee(number, reader).catch(ifRefused(false)))) {
    await set('milestone', await milestoneOfBackport(backport, original, situation).catch(refusal))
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
