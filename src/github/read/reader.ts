import { createHash } from 'node:crypto'
import { z } from 'zod'
import { configText } from '../../config/parse.js'
import { ifRefused, ifStatus } from '../../core/errors.js'
import { fullName, type LabelEvent } from '../../core/item.js'
import { followingLinks } from '../../core/links.js'
import type { Reader, Suffices } from '../../core/repository.js'
import { fetchPastChecks } from '../check-runs.js'
import type { Cache, Caches } from '../client/caches.js'
import type { RepoConnection } from '../client/repo-connection.js'
import * as shapes from '../client/shapes.js'
import { githubBacklog } from './backlog.js'
import { COMPARE_CAP, fetchListing, withFiles } from './changes.js'
import { cherryPickReader } from './cherry-picks.js'
import { fetchComments, fetchDismissedComments } from './comments.js'
import { fetchConfigFile } from './config-file.js'
import { fetchProposedChain } from './config-parents.js'
import { fetchContributors } from './contributors.js'
import { FileFetcher } from './files.js'
import { mergeReader } from './merge-state.js'
import { milestoneItems } from './milestone-items/reader.js'
import { fetchMilestones } from './milestones.js'
import { permissionsReader } from './permissions.js'
import { publishedReader } from './published.js'
import { fetchOpenWithHead, fetchPullState, fetchQueuedRange } from './pull-state.js'
import { githubRanges } from './range/reader.js'
import { fetchOpenReviewRequests } from './review-requests.js'
import { fetchRosterEvents } from './roster-events.js'
import { fetchTimelineSince } from './timeline.js'
import { fetchTreeEntries } from './tree-entries.js'

/** Most of those asked for do not exist. It is 200 OWNERS files, and the three places of CODEOWNERS. */
const SMALL_FILES_PER_QUERY = 203
const MAX_CACHED_CHARACTERS = 100_000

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

const MOVED_OR_GONE = [301, 404, 410]
const original = z
  .object({ id: z.number(), pull_request: z.unknown().optional() })
  .transform(({ id, pull_request: pull }) => ({ issueId: pull ? undefined : id }))

export function githubReader(connection: RepoConnection, caches: Caches): Reader {
  const { repo } = connection
  const fetched = new Set<string>()
  const configFile: Reader['configFile'] = () =>
    caches.config.get(fullName(repo), async () => {
      const file = await fetchConfigFile(connection, caches)
      caches.onConfigRead?.(repo, file)
      return file
    })

  /** One reader fetches a list afresh only once, or fifty mistyped values would cost fifty requests. */
  function cachedList<Entry>(
    cache: Cache<readonly Entry[]>,
    route: string,
    schema: z.ZodType<Entry[]>,
    suffices: Suffices<Entry>,
  ): Promise<readonly Entry[]> {
    const fetch = (): Promise<Entry[]> => {
      fetched.add(route)
      return connection.list(route, {}, schema)
    }
    return cache.get(fullName(repo), fetch, (cached) => fetched.has(route) || suffices(cached))
  }

  return {
    ...permissionsReader(connection, caches),
    configFile,
    configChain: (path, text, others) => fetchProposedChain(connection, { ...configText(path, text), path }, others),
    cherryPicks: cherryPickReader(connection),
    merges: mergeReader(connection, caches.schema),
    ranges: githubRanges(connection),
    published: publishedReader(connection),
    milestoneItems: milestoneItems(connection),
    labels: (suffices) => cachedList(caches.labels, 'GET /repos/{owner}/{repo}/labels', usableLabels, suffices),

    openMilestones(suffices) {
      const milestones = z.array(z.object({ number: z.number(), title: z.string() }))
      // GitHub lists only the open ones unless asked otherwise.
      return cachedList(caches.milestones, 'GET /repos/{owner}/{repo}/milestones', milestones, suffices)
    },

    milestones: () => fetchMilestones(connection),
    item: (number) => connection.read('GET /repos/{owner}/{repo}/issues/{number}', { number }, shapes.item),
    originalOf: (number) =>
      connection
        .read('GET /repos/{owner}/{repo}/issues/{number}', { number }, original)
        .catch(ifStatus(MOVED_OR_GONE, undefined)),
    openItem: (number) => githubBacklog(connection).withWholeHistory(number),
    pull: (number) => connection.read('GET /repos/{owner}/{repo}/pulls/{number}', { number }, shapes.pull),

    async changes(range, pull) {
      const listing = await caches.listings.getIfSmall(
        `${fullName(repo)} ${range.baseSha} ${range.headSha}`,
        () => fetchListing(connection, range, pull),
        ({ files }) => files.length < COMPARE_CAP,
      )
      return withFiles(listing, range.headSha, connection, repo)
    },

    filesAt(commit, paths) {
      const fetcher = new FileFetcher(connection, repo, SMALL_FILES_PER_QUERY)
      // A cache's names ignore case, and paths do not.
      const digest = createHash('sha256').update(JSON.stringify(paths)).digest('hex')
      return caches.files.getIfSmall(
        `${fullName(repo)} ${commit} ${digest}`,
        () => followingLinks(paths, (wanted) => fetcher.read(wanted.map((path) => ({ commit, path })))),
        (contents) => JSON.stringify(contents).length < MAX_CACHED_CHARACTERS,
      )
    },

    files: (files) => new FileFetcher(connection, repo).read(files),
    treeEntries: (files) => fetchTreeEntries(connection, repo, files),
    pastChecks: (sha, name) => fetchPastChecks(connection, sha, name),

    async pullState(number) {
      const cached = await configFile().catch(ifRefused(undefined))
      const { parents = [] } = cached ?? {}
      const read = (asked: typeof parents): ReturnType<typeof fetchPullState> =>
        fetchPullState(connection, number, caches.schema, asked)
      // A parent that GitHub has begun to refuse fails the whole query. Without it, the version differs, as it should.
      const found = await read(parents).catch(parents.length > 0 ? ifStatus([403], undefined) : undefined)
      const { configVersion, ...state } = found ?? (await read([]))
      if (cached?.version !== configVersion) caches.drop(repo, 'config')
      return state
    },

    openWithHead: (numbers, headSha) => fetchOpenWithHead(connection, numbers, headSha),
    contributors: (number) => fetchContributors(connection, number),
    queuedRange: (number) => fetchQueuedRange(connection, number),
    dismissedReviewComments: (number) => fetchDismissedComments(connection, number),
    comments: (number) => fetchComments(connection, number),

    async reviewPosts(number) {
      const lists = ['reviews', 'comments'].map((kind) =>
        connection.list(`GET /repos/{owner}/{repo}/pulls/{number}/${kind}`, { number }, z.array(shapes.writing)),
      )
      return (await Promise.all(lists)).flat()
    },

    timelineSince: (number, since) => fetchTimelineSince(connection, number, since),
    openReviewRequests: () => fetchOpenReviewRequests(connection),
    rosterEvents: (number) => fetchRosterEvents(connection, number),
    labelEvents: (number) =>
      connection.list('GET /repos/{owner}/{repo}/issues/{number}/events', { number }, labelEvents),
  }
}
