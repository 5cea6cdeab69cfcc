import { createHash } from 'node:crypto'
import { z } from 'zod'
import { ROLES, type Role, sameLogin } from '../../core/actor.js'
import type { OpenItem } from '../../core/backlog.js'
import type { PastCheck } from '../../core/check.js'
import { ifNotFound, ifRefused } from '../../core/errors.js'
import {
  type Comment,
  fullName,
  type Item,
  type LabelEvent,
  type Milestone,
  type MilestoneDetails,
  type Pull,
  type Repo,
  type TimelineEvent,
  type Writing,
} from '../../core/item.js'
import { followingLinks } from '../../core/links.js'
import type { RosterEvent } from '../../core/people.js'
import type { Contributors, PullState } from '../../core/pull-state.js'
import type { ConfigFile, FileAt, PullChanges, Reader, Suffices, TreeEntry } from '../../core/repository.js'
import type { FileContent } from '../../core/source.js'
import { fetchPastChecks } from '../check-runs.js'
import type { Cache, Caches } from '../client/caches.js'
import { type RepoConnection } from '../client/repo-connection.js'
import * as shapes from '../client/shapes.js'
import { GitHubBacklog } from './backlog.js'
import { COMPARE_CAP, fetchListing, withFiles } from './changes.js'
import { GitHubCherryPickReader } from './cherry-picks.js'
import { fetchComments, fetchDismissedComments } from './comments.js'
import { fetchConfigFile } from './config-file.js'
import { fetchContributors } from './contributors.js'
import { FileFetcher } from './files.js'
import { GitHubMilestoneItems } from './milestone-items/reader.js'
import { fetchMilestones } from './milestones.js'
import { fetchOpenWithHead, fetchPullState, fetchQueuedRange } from './pull-state.js'
import { GitHubRanges } from './range/reader.js'
import { fetchRosterEvents } from './roster-events.js'
import { fetchTimelineSince } from './timeline.js'
import { fetchTreeEntries } from './tree-entries.js'

/** Most of those asked for do not exist. */
const SMALL_FILES_PER_QUERY = 200
const MAX_CACHED_CHARACTERS = 100_000

const role = z
  .object({
    permission: z.enum(ROLES),
    role_name: z.string().optional(),
    user: z.object({ permissions: z.record(z.string(), z.boolean()).optional() }).nullish(),
  })
  // `permission` shows maintain as write and triage as read, and a custom role has a name of its own.
  .transform(
    (raw): Role =>
      ROLES.find((name) => name === raw.role_name) ??
      (['admin', 'maintain'] as const).find((name) => raw.user?.permissions?.[name]) ??
      (raw.permission === 'read' && raw.user?.permissions?.triage ? 'triage' : raw.permission),
  )

const found = z.unknown().transform(() => true)

const usableLabels = shapes.labelList.transform((labels) =>
  labels.filter((label) => !label.archived_at).map((label) => label.name),
)

const labelEvents = z
  .array(
    z.object({
      event: z.string(),
      actor: shapes.actor,
      created_at: z.string(),
      label: z.object({ name: z.string() }).nullish(),
    }),
  )
  .transform((events) =>
    events.flatMap(({ event, actor, created_at, label }): LabelEvent[] =>
      label ? [{ label: label.name, added: event === 'labeled', actor, at: new Date(created_at) }] : [],
    ),
  )

export class GitHubReader implements Reader {
  readonly #fetched = new Set<string>()
  private readonly repo: Repo

  constructor(
    private readonly connection: RepoConnection,
    private readonly caches: Caches,
  ) {
    this.repo = connection.repo
  }

  get cherryPicks(): GitHubCherryPickReader {
    return new GitHubCherryPickReader(this.connection)
  }

  get ranges(): GitHubRanges {
    return new GitHubRanges(this.connection)
  }

  get milestoneItems(): GitHubMilestoneItems {
    return new GitHubMilestoneItems(this.connection)
  }

  configFile(): Promise<ConfigFile | undefined> {
    return this.caches.config.get(fullName(this.repo), () => fetchConfigFile(this.connection))
  }

  roleOf(login: string): Promise<Role> {
    return this.caches.roles.get(`${fullName(this.repo)} ${login}`, () =>
      this.connection
        .read('GET /repos/{owner}/{repo}/collaborators/{login}/permission', { login }, role)
        .catch(ifNotFound<Role>('none')),
    )
  }

  isCollaborator(login: string): Promise<boolean> {
    return this.caches.memberships.get(`${fullName(this.repo)} collaborator ${login}`, () =>
      this.connection
        .read('GET /repos/{owner}/{repo}/collaborators/{login}', { login }, found)
        .catch(ifNotFound(false)),
    )
  }

  async isMember(login: string): Promise<boolean> {
    if (sameLogin(login, this.repo.owner)) return true
    return this.caches.memberships.get(`${this.repo.owner} ${login}`, () =>
      this.connection.read('GET /orgs/{owner}/members/{login}', { login }, found).catch(ifNotFound(false)),
    )
  }

  isInTeam(slug: string, login: string): Promise<boolean> {
    // Someone who was only invited is `pending`.
    const isActive = z.object({ state: z.string() }).transform(({ state }) => state === 'active')
    return this.caches.memberships.get(`${this.repo.owner}/${slug} ${login}`, () =>
      this.connection
        .read('GET /orgs/{owner}/teams/{slug}/memberships/{login}', { slug, login }, isActive)
        .catch(ifNotFound(false)),
    )
  }

  labels(suffices: Suffices<string>): Promise<readonly string[]> {
    return this.#catalogue(this.caches.labels, 'GET /repos/{owner}/{repo}/labels', usableLabels, suffices)
  }

  openMilestones(suffices: Suffices<Milestone>): Promise<readonly Milestone[]> {
    const milestones = z.array(z.object({ number: z.number(), title: z.string() }))
    // GitHub lists only the open ones unless asked otherwise.
    return this.#catalogue(this.caches.milestones, 'GET /repos/{owner}/{repo}/milestones', milestones, suffices)
  }

  milestones(): Promise<MilestoneDetails[]> {
    return fetchMilestones(this.connection)
  }

  /** One reader fetches a list afresh only once, or fifty mistyped values would cost fifty requests. */
  #catalogue<Entry>(
    cache: Cache<readonly Entry[]>,
    route: string,
    schema: z.ZodType<Entry[]>,
    suffices: Suffices<Entry>,
  ): Promise<readonly Entry[]> {
    const fetch = (): Promise<Entry[]> => {
      this.#fetched.add(route)
      return this.connection.list(route, {}, schema)
    }
    return cache.get(fullName(this.repo), fetch, (cached) => this.#fetched.has(route) || suffices(cached))
  }

  item(number: number): Promise<Item> {
    return this.connection.read('GET /repos/{owner}/{repo}/issues/{number}', { number }, shapes.item)
  }

  openItem(number: number): Promise<OpenItem | undefined> {
    return new GitHubBacklog(this.connection).withWholeHistory(number)
  }

  pull(number: number): Promise<Pull> {
    return this.connection.read('GET /repos/{owner}/{repo}/pulls/{number}', { number }, shapes.pull)
  }

  async changes(range: Pick<Pull, 'baseSha' | 'headSha'>, pull: Pull | undefined): Promise<PullChanges> {
    const listing = await this.caches.listings.getIfSmall(
      `${fullName(this.repo)} ${range.baseSha} ${range.headSha}`,
      () => fetchListing(this.connection, range, pull),
      ({ files }) => files.length < COMPARE_CAP,
    )
    return withFiles(listing, range.headSha, this.connection, this.repo)
  }

  filesAt(commit: string, paths: readonly string[]): Promise<FileContent[]> {
    const fetcher = new FileFetcher(this.connection, this.repo, SMALL_FILES_PER_QUERY)
    // A cache's names ignore case, and paths do not.
    const digest = createHash('sha256').update(JSON.stringify(paths)).digest('hex')
    return this.caches.files.getIfSmall(
      `${fullName(this.repo)} ${commit} ${digest}`,
      () => followingLinks(paths, (wanted) => fetcher.read(wanted.map((path) => ({ commit, path })))),
      (contents) => JSON.stringify(contents).length < MAX_CACHED_CHARACTERS,
    )
  }

  files(files: readonly FileAt[]): Promise<FileContent[]> {
    return new FileFetcher(this.connection, this.repo).read(files)
  }

  treeEntries(files: readonly FileAt[]): Promise<(TreeEntry | undefined)[]> {
    return fetchTreeEntries(this.connection, this.repo, files)
  }

  pastChecks(sha: string, name?: string): Promise<PastCheck[]> {
    return fetchPastChecks(this.connection, sha, name)
  }

  async pullState(number: number): Promise<PullState> {
    const { configOid, ...state } = await fetchPullState(this.connection, number, this.caches.schema)
    const cached = await this.configFile().catch(ifRefused(undefined))
    if (cached?.oid !== configOid) this.caches.drop(this.repo, 'config')
    return state
  }

  openWithHead(numbers: readonly number[], headSha: string): Promise<number[]> {
    return fetchOpenWithHead(this.connection, numbers, headSha)
  }

  contributors(number: number): Promise<Contributors> {
    return fetchContributors(this.connection, number)
  }

  queuedRange(number: number): Promise<Pick<Pull, 'baseSha' | 'headSha'> | undefined> {
    return fetchQueuedRange(this.connection, number)
  }

  dismissedReviewComments(number: number): Promise<number[]> {
    return fetchDismissedComments(this.connection, number)
  }

  comments(number: number): Promise<Comment[]> {
    return fetchComments(this.connection, number)
  }

  async reviewPosts(number: number): Promise<Writing[]> {
    const lists = ['reviews', 'comments'].map((kind) =>
      this.connection.list(`GET /repos/{owner}/{repo}/pulls/{number}/${kind}`, { number }, z.array(shapes.writing)),
    )
    return (await Promise.all(lists)).flat()
  }

  timelineSince(number: number, since: number): Promise<TimelineEvent[]> {
    return fetchTimelineSince(this.connection, number, since)
  }

  rosterEvents(number: number): Promise<RosterEvent[]> {
    return fetchRosterEvents(this.connection, number)
  }

  labelEvents(number: number): Promise<LabelEvent[]> {
    return this.connection.list('GET /repos/{owner}/{repo}/issues/{number}/events', { number }, labelEvents)
  }
}
