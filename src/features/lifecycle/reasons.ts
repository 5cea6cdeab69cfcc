import type { Activity } from './ageing.js'

const DESCRIPTIONS: Readonly<Record<Exclude<Activity['kind'], 'new-head'>, string>> = {
  opened: 'opened it',
  comment: 'commented',
  review: 'reviewed it',
  labeled: 'added a label',
  unlabeled: 'removed a label',
  commit: 'committed',
  'force-push': 'pushed',
  reopened: 'reopened it',
  renamed: 'renamed it',
  ready: 'marked it ready for review',
  draft: 'made it a draft',
  'review-request': 'asked for a review',
  assignee: 'changed its assignees',
  milestone: 'changed its milestone',
}

const MONTHS = 'January February March April May June July August September October November December'.split(' ')

/** "3 March 2026", in UTC. Not through Intl, whose date tables would stay in a sweep's memory. */
export function dayOf(at: number): string {
  const date = new Date(at)
  return `${date.getUTCDate()} ${MONTHS[date.getUTCMonth()]} ${date.getUTCFullYear()}`
}

export function whatHappened({ kind, actor, at }: Activity): string {
  return kind === 'new-head'
    ? 'new commits came after the warning'
    : `${actor?.login} ${DESCRIPTIONS[kind]} on ${dayOf(at)}`
}

export function lastPerson({ kind, actor }: Activity): string {
  return `last person: ${kind === 'new-head' ? 'unknown (pushed)' : `${actor?.login} (${DESCRIPTIONS[kind]})`}`
}
