import { blockersOf } from '../../config/release.js'
import type { Config } from '../../config/schema.js'
import type { OpenThread } from '../../core/triage.js'
import { missingFamilies } from '../labels/required.js'
import { answeredAt, needsEarlierWait } from './answered.js'
import { replyWaitOf } from './replies.js'
import type { Entry, Heading } from './report.js'
import type { Team } from './team.js'
import { needsEarlierFeedback, reviewersTurn } from './turn.js'

export interface Place extends Pick<Entry, 'reviewers' | 'missing'> {
  readonly heading: Heading
  /** When its wait began. */
  readonly since: number
}

/** The first heading that fits. */
export function placeOf(item: OpenThread, team: Team, config: Config): Place | undefined {
  const urgent = urgentPlaceOf(item, team, config)
  if (urgent) return urgent
  const answered = answeredAt(item, team, config)
  if (answered !== undefined) return { heading: 'answered', since: answered }
  const turn = reviewersTurn(item, team, config)
  if (turn) return { heading: 'awaitingReview', ...turn }
  const missing = missingFamilies(item, config)
  return missing.length > 0 ? { heading: 'untriaged', since: item.createdAt, missing } : undefined
}

/** Those that do not depend on the item's latest events. */
function urgentPlaceOf(item: OpenThread, team: Team, config: Config): Place | undefined {
  if (config.labelNames.has(item.labels, ...blockersOf(config))) return { heading: 'blockers', since: item.createdAt }
  const wait = replyWaitOf(item, team)
  return wait && wait.to === undefined ? { heading: 'unanswered', since: wait.from } : undefined
}

export function needsEarlierHistory(item: OpenThread, team: Team, config: Config): boolean {
  if (item.isHistoryWhole || urgentPlaceOf(item, team, config)) return false
  return needsEarlierWait(item, team, config) || needsEarlierFeedback(item, team)
}
