import { labelsWithType } from '../../config/issue-labels.js'
import type { Config } from '../../config/schema.js'
import type { BulkRepository } from '../../core/backlog.js'
import { DAY } from '../../core/clock.js'
import { RateLimitLow } from '../../core/errors.js'
import { fullName } from '../../core/item.js'
import type { OpenThread, Thread, ThreadPage } from '../../core/triage.js'
import { needsEarlierHistory, type Place, placeOf } from './place.js'
import { type ReplyWait, replyWaitOf, unfinishedLists } from './replies.js'
import type { Entry, Heading } from './report.js'
import { Team } from './team.js'

const DEFAULT_DAYS = 90
/** Long threads are held back until there are this many, and then read further together. */
const LONG_THREADS = 50

export interface Scope {
  /** An item must have all of them. */
  readonly labels: readonly string[]
  /** The start of the trend: midnight in UTC. */
  readonly since: number
  readonly now: number
}

export function scopeOf(now: number, labels: readonly string[] = [], since = now - DEFAULT_DAYS * DAY): Scope {
  return { now, labels, since: Math.floor(since / DAY) * DAY }
}

/** All that is kept of a repository, so that an organisation's items never are in memory together. */
export interface TriageFacts {
  readonly repository: string
  readonly entries: { readonly heading: Heading; readonly entry: Entry }[]
  readonly openedAt: number[]
  readonly closedAt: number[]
  readonly waits: ReplyWait[]
  /** How many were in scope, listed or not. */
  readonly items: number
  readonly isTeamGuessed: boolean
}

const isOpen = (thread: Thread): thread is OpenThread => 'history' in thread

/** Rejects with `RateLimitLow` rather than give part of a repository. */
export async function gatherTriage(
  repository: BulkRepository,
  config: Config,
  scope: Scope,
  onProgress?: (progress: { readonly done: number; readonly total: number }) => void,
): Promise<TriageFacts> {
  const name = fullName(repository.repo)
  const facts: Omit<TriageFacts, 'items' | 'isTeamGuessed'> = {
    repository: name,
    entries: [],
    openedAt: [],
    closedAt: [],
    waits: [],
  }
  function record(thread: Thread, team: Team): void {
    if (thread.createdAt >= scope.since) facts.openedAt.push(thread.createdAt)
    if (thread.closedAt !== undefined) facts.closedAt.push(thread.closedAt)
    const wait = replyWaitOf(thread, team)
    if (wait && (wait.to ?? Infinity) >= scope.since) facts.waits.push(wait)
    if (!isOpen(thread)) return
    const place = placeOf(thread, team, config)
    const typed = { ...thread, labels: labelsWithType(thread, config) }
    if (place) facts.entries.push({ heading: place.heading, entry: entryOf(name, typed, place, scope.now) })
  }
  const isWanted = (thread: Thread): boolean =>
    !thread.isDashboard &&
    (thread.closedAt ?? Infinity) >= scope.since &&
    scope.labels.every((label) => config.labelNames.has(labelsWithType(thread, config), label))

  const seen = new Set<number>()
  const long: Thread[] = []
  let done = 0
  let team: Team | undefined
  async function settleLong(known: Team): Promise<void> {
    const threads = await withFirstReplies(long.splice(0), known, repository)
    for (const thread of await withEnoughHistory(threads, known, config, repository)) record(thread, known)
  }
  for await (const { open, closed, total } of withinRateLimit(repository.triage.threads(scope.since), repository)) {
    for (const thread of [...open, ...closed].filter(isWanted)) {
      if (seen.has(thread.number)) continue
      seen.add(thread.number)
      team ??= await Team.of(repository, config)
      team.observe([thread, ...thread.lists].flatMap(({ associations }) => associations))
      const isLong =
        unfinishedLists(thread, team).length > 0 || (isOpen(thread) && needsEarlierHistory(thread, team, config))
      if (!isLong) record(thread, team)
      else if (long.push(thread) === LONG_THREADS) await settleLong(team)
    }
    done += open.length
    onProgress?.({ done, total })
  }
  if (team) await settleLong(team)
  return { ...facts, items: seen.size, isTeamGuessed: team?.isGuessed ?? false }
}

async function requireRateLimit(repository: BulkRepository): Promise<void> {
  if (!(await repository.hasRateLimitToSpare())) throw new RateLimitLow()
}

async function* withinRateLimit(
  pages: AsyncIterable<ThreadPage>,
  repository: BulkRepository,
): AsyncIterable<ThreadPage> {
  await requireRateLimit(repository)
  for await (const page of pages) {
    yield page
    if (!page.isLast) await requireRateLimit(repository)
  }
}

async function withFirstReplies(threads: Thread[], team: Team, repository: BulkRepository): Promise<Thread[]> {
  const unfinished = threads.flatMap((thread) => unfinishedLists(thread, team).map((list) => ({ thread, list })))
  if (unfinished.length === 0) return threads
  await requireRateLimit(repository)
  const later = await repository.triage.laterPosts(
    unfinished.map(({ thread, list }) => ({ ...list, number: thread.number })),
  )
  team.observe(later.flatMap(({ associations }) => associations))
  // An unfinished list holds no reply, so its next page can take its place.
  const nextOf = new Map(unfinished.map(({ list }, at) => [list, later[at]]))
  const advanced = threads.map((thread) => ({ ...thread, lists: thread.lists.map((list) => nextOf.get(list) ?? list) }))
  return withFirstReplies(advanced, team, repository)
}

async function withEnoughHistory(
  threads: readonly Thread[],
  team: Team,
  config: Config,
  repository: BulkRepository,
): Promise<Thread[]> {
  const { backlog } = repository
  const isShort = (thread: OpenThread): boolean => needsEarlierHistory(thread, team, config)
  const short = threads.filter(isOpen).filter(isShort)
  if (short.length === 0) return [...threads]
  await requireRateLimit(repository)
  const longer = await backlog.reread(short.map(({ number }) => number))
  const settled: Thread[] = threads.filter((thread) => !short.some((each) => each === thread))
  for (const thread of short) {
    const read = { ...thread, ...longer.find(({ number }) => number === thread.number) }
    if (isShort(read)) await requireRateLimit(repository)
    settled.push(isShort(read) ? { ...read, ...(await backlog.withWholeHistory(thread.number)) } : read)
  }
  return settled
}

function entryOf(repository: string, item: OpenThread, place: Place, now: number): Entry {
  const { number, title, url, labels, assignees } = item
  const { since, reviewers, missing } = place
  return {
    repository,
    number,
    type: item.isPull ? 'pull' : 'issue',
    title,
    url,
    author: item.author.login,
    labels,
    assignees,
    waitingSince: new Date(since).toISOString(),
    waitingDays: Math.max(0, Math.floor((now - since) / DAY)),
    ...(reviewers && { reviewers }),
    ...(missing && { missing }),
  }
}
