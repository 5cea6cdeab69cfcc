import { lifecycleFor, WAITING_DEFAULTS } from '../../config/lifecycle.js'
import type { Config } from '../../config/schema.js'
import { sameLogin } from '../../core/actor.js'
import type { HistoryEvent, OpenItem } from '../../core/open-item.js'
import { waitingChanges, waitingOf, waitsOf } from '../lifecycle/waiting.js'
import { isReply } from './replies.js'
import type { Team } from './team.js'

/** A team can ask for information without having sweeps remind anyone. */
function withWaiting({ isPull }: OpenItem, config: Config): Config {
  const waiting = lifecycleFor(config, isPull).waiting || WAITING_DEFAULTS
  return { ...config, lifecycle: { ...config.lifecycle, waiting, issues: undefined, pulls: undefined } }
}

export function hasWaitingLabel(item: OpenItem, config: Config): boolean {
  return waitingOf(item, withWaiting(item, config)) !== undefined
}

export function isReplyOn({ author }: OpenItem, act: HistoryEvent, team: Team): boolean {
  return 'body' in act && isReply({ author: act.actor, body: act.body }, author, team)
}

/**
 * When the author gave the information that was asked for, if the team has yet to come back to it. Plimsoll takes the
 * label off at an answer, so the item stays listed until someone on the team acts.
 */
export function answeredAt(item: OpenItem, team: Team, given: Config): number | undefined {
  const config = withWaiting(item, given)
  const { history, author } = item
  const sweepers = history.filter(({ actor }) => team.has(actor)).map(({ actor }) => actor.login)
  const { current, answeredRemovals } = waitsOf(item, sweepers, config)
  const changes = waitingChanges(item, config)
  const isWaiting = waitingOf(item, config) !== undefined
  const last = changes.at(-1)
  const answer = isWaiting ? current.answer : last && answeredRemovals.get(last)
  if (!answer) return undefined

  const isByAuthor = ({ actor }: HistoryEvent): boolean => sameLogin(actor.login, author.login)
  const answerIndex = history.findLastIndex((act) =>
    answer.kind === 'new-head' ? act.at <= answer.at : act === answer,
  )
  const isHandled = (act: HistoryEvent): boolean =>
    isReplyOn(item, act, team) || (!isWaiting && !('body' in act) && team.has(act.actor) && !isByAuthor(act))
  if (history.slice(answerIndex + 1).some(isHandled)) return undefined

  // Asking "any news?" must not send the author to the back of the line.
  const asked = history.findLastIndex(
    (act) => isReplyOn(item, act, team) || (act.kind === 'labeled' && changes.includes(act)),
  )
  const first = history.slice(asked + 1).find((act) => 'body' in act && isByAuthor(act))
  return Math.min(answer.at, first?.at ?? Infinity)
}

/** Whether events before those at hand could change `answeredAt`. */
export function needsEarlierWait(item: OpenItem, team: Team, config: Config): boolean {
  const changes = waitingChanges(item, withWaiting(item, config))
  if (changes.some(({ kind }) => kind === 'labeled')) return false
  if (changes.length > 0 || hasWaitingLabel(item, config)) return true
  const isRemovedByBot = lifecycleFor(config, item.isPull).waiting !== false
  return isRemovedByBot && !item.history.some((act) => isReplyOn(item, act, team))
}
