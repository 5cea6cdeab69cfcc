import type { Config } from '../../config/schema.js'
import { sameLogin } from '../../core/actor.js'
import { APPROVED, LGTM } from '../../core/labels.js'
import type { HistoryEvent } from '../../core/open-item.js'
import { hasName } from '../../core/people.js'
import type { OpenThread } from '../../core/triage.js'
import { isWorkInProgress } from '../gate/inputs.js'
import { hasWaitingLabel, isReplyOn } from './answered.js'
import type { Team } from './team.js'

export interface Turn {
  readonly since: number
  readonly reviewers: readonly string[]
}

/** The last word of someone on the team. */
interface Feedback {
  readonly login: string
  readonly at: number
  readonly isApproval: boolean
  /** When the author next pushed, wrote or asked for a review. */
  readonly answeredAt: number | undefined
}

const APPROVAL = /^\s*\/(lgtm|approve)(?![^\S\r\n]+cancel)(\s|$)/im
const PROSE = /^\s*[^/\s]/m

/** Since when it has been the reviewers' turn, if it is. */
export function reviewersTurn(pull: OpenThread, team: Team, config: Config): Turn | undefined {
  const { labels, history, requested, assignees, author } = pull
  const isApproved = [LGTM, APPROVED].every((label) => config.labelNames.has(labels, label))
  const isUnfinished = pull.isDraft || isWorkInProgress(pull.title)
  if (!pull.isPull || isUnfinished || isApproved || hasWaitingLabel(pull, config)) return undefined

  const feedback = feedbackOn(pull, team)
  const verdictOf = (login: string): boolean | undefined =>
    pull.verdicts.findLast((verdict) => sameLogin(verdict.author.login, login))?.isApproval
  const objections = feedback.filter(({ login, isApproval }) => !isApproval && verdictOf(login) === false)
  if (objections.some(({ answeredAt }) => answeredAt === undefined)) return undefined

  const readyAt = history.findLast(({ kind }) => kind === 'ready')?.at ?? pull.readyAt ?? pull.createdAt
  const start = Math.max(readyAt, ...objections.map(({ answeredAt = 0 }) => answeredAt))
  // Under OWNERS, a push takes `lgtm` off, and so asks those who gave it again.
  const hasLapsed = config.review.enabled && !config.labelNames.has(labels, LGTM)
  const heardFrom = feedback.map(({ login }) => login)
  const owed = [
    ...requested.filter((name) => !hasName(heardFrom, name)).map((login) => ({ login, since: start })),
    ...feedback.flatMap(({ login, isApproval, answeredAt }) =>
      answeredAt !== undefined && (!isApproval || hasLapsed || hasName(requested, login))
        ? [{ login, since: Math.max(start, answeredAt) }]
        : [],
    ),
  ]
  if (owed.length > 0)
    return { since: Math.min(...owed.map(({ since }) => since)), reviewers: owed.map(({ login }) => login) }

  // Under OWNERS, a reviewer's /lgtm still leaves an approver to be heard.
  const isOpenToAll = feedback.length === 0 || (config.review.enabled && feedback.every(({ isApproval }) => isApproval))
  const others = assignees.filter((login) => !hasName([author.login, ...heardFrom], login))
  return isOpenToAll ? { since: Math.max(start, ...feedback.map(({ at }) => at)), reviewers: others } : undefined
}

/** Whether events before those at hand could change whose turn it is. */
export function needsEarlierFeedback(pull: OpenThread, team: Team): boolean {
  return pull.isPull && !pull.isDraft && !pull.history.some((act) => isFeedback(pull, act, team))
}

/** A comment of commands alone, such as `/kind bug`, asks nothing of the author. */
function isFeedback(pull: OpenThread, act: HistoryEvent, team: Team): boolean {
  if (!('body' in act) || !isReplyOn(pull, act, team)) return false
  return act.kind === 'review' || PROSE.test(act.body) || APPROVAL.test(act.body)
}

function feedbackOn(pull: OpenThread, team: Team): Feedback[] {
  const { history, author } = pull
  const verdicts = pull.verdicts.filter((each) => team.has(each.author) && !sameLogin(each.author.login, author.login))
  const isResponse = (act: HistoryEvent): boolean => {
    const isByAuthor = sameLogin(act.actor.login, author.login)
    if (act.kind === 'comment') return isByAuthor && PROSE.test(act.body)
    // A commit may be signed with a bare name, which could be the author's.
    if (act.kind === 'commit' || act.kind === 'force-push') return isByAuthor || !team.has(act.actor)
    return act.kind === 'review-request' || act.kind === 'ready' || (act.kind === 'review' && isByAuthor)
  }

  const latest = new Map<string, Feedback>()
  // These reach further back than the history may.
  for (const { author: reviewer, at, isApproval } of verdicts) {
    const answeredAt = history.find((act) => act.at > at && isResponse(act))?.at
    latest.set(reviewer.login, { login: reviewer.login, at, isApproval, answeredAt })
  }
  for (const [index, act] of history.entries()) {
    if (!('body' in act) || !isFeedback(pull, act, team)) continue
    const { login } = act.actor
    const verdict = verdicts.findLast((each) => each.author.login === login && each.at <= act.at)
    // An approval stands through its giver's later remarks.
    const stands = verdict?.at === act.at ? verdict.isApproval : (latest.get(login)?.isApproval ?? false)
    const answeredAt = history.slice(index + 1).find(isResponse)?.at
    latest.set(login, { login, at: act.at, isApproval: stands || APPROVAL.test(act.body), answeredAt })
  }
  return [...latest.values()]
}
