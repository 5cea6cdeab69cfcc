import { LRUCache } from 'lru-cache'
import type { BulkRepository } from '../core/backlog.js'
import type { Clock } from '../core/clock.js'
import { fullName, type Repo } from '../core/item.js'
import type { Repository } from '../core/repository.js'
import { Caches } from './client/caches.js'
import { type Client, Connection, type ConnectionOptions } from './client/connection.js'
import { BulkPacer, Pacer } from './client/pacer.js'
import { RateLimit } from './client/rate-limit.js'
import { RepoConnection } from './client/repo-connection.js'
import { githubBacklog } from './read/backlog.js'
import { fetchColdStart } from './read/config-file.js'
import { githubReader } from './read/reader.js'
import { triageReader } from './read/triage/reader.js'
import { draftReleases } from './write/drafts.js'
import { githubWriter } from './write/writer.js'

interface Limits {
  readonly pacer: Pacer
  readonly rateLimit: RateLimit
}

/** A process's way to GitHub. It holds what outlives an event: the caches, and each installation's budgets. */
export class Gateway {
  readonly caches: Caches
  /** By account, since an App has one installation for each. */
  readonly #installations: LRUCache<string, Limits>

  constructor(
    writesPerMinute: number,
    private readonly clock: Clock,
    private readonly onResponse?: ConnectionOptions['onResponse'],
    private readonly policy: Pick<ConnectionOptions, 'stopsAtLimit'> = {},
  ) {
    this.caches = new Caches(clock)
    this.#installations = new LRUCache({
      max: 10_000,
      memoMethod: () => ({ pacer: new Pacer(writesPerMinute, clock), rateLimit: new RateLimit() }),
    })
  }

  /** For calls that concern no one repository, such as listing installations. */
  connect(client: Client, signal?: AbortSignal): Connection {
    const clock = this.#clockUntil(signal)
    // Its own budgets, since the client may be the App's or any installation's.
    return new Connection(client, {
      pacer: new Pacer(0, clock),
      rateLimit: new RateLimit(),
      clock,
      onResponse: this.onResponse,
      ...this.policy,
    })
  }

  /** For calls on one repository that no feature makes. */
  connectTo(client: Client, repo: Repo, overrides?: Partial<ConnectionOptions>): RepoConnection {
    const { clock, onResponse, caches } = this
    const options = { ...this.#limitsOf(repo), clock, onResponse, missingFields: caches.missingFields }
    return new RepoConnection(client, { ...options, ...this.policy, ...overrides }, repo)
  }

  /** Fills the caches that a command needs, and resolves with the client's own login. */
  async warm(client: Client, repo: Repo): Promise<string> {
    const { config, labels, login } = await fetchColdStart(this.connectTo(client, repo), this.caches)
    await this.caches.config.get(fullName(repo), async () => config)
    await this.caches.labels.get(fullName(repo), async () => labels)
    return login
  }

  open(client: Client, repo: Repo, { canPostpone = false } = {}): Repository {
    return this.#over(this.connectTo(client, repo, { canPostpone }))
  }

  /** Aborting `signal` ends any wait, whether for the pacer or for GitHub's rate limit. */
  openInBulk(client: Client, repo: Repo, signal?: AbortSignal): BulkRepository {
    const clock = this.#clockUntil(signal)
    const limits = this.#limitsOf(repo)
    const pacer = new BulkPacer(limits.pacer, clock)
    const connection = this.connectTo(client, repo, { pacer, clock })
    return {
      ...this.#over(connection),
      backlog: githubBacklog(connection),
      triage: triageReader(connection, this.caches),
      drafts: draftReleases(connection),
      reserveWrites: (wanted) => pacer.reserve(wanted),
      hasRateLimitToSpare: () => limits.rateLimit.hasSpare(clock),
    }
  }

  hasRateLimitToSpare(repo: Repo): Promise<boolean> {
    return this.#limitsOf(repo).rateLimit.hasSpare(this.clock)
  }

  /** By resource, for the installation that has least. */
  leastRateLimitLeft(): Map<string, number> {
    const least = new Map<string, number>()
    for (const { rateLimit } of this.#installations.values()) {
      for (const [resource, { remaining }] of rateLimit.current(this.clock.now())) {
        least.set(resource, Math.min(remaining, least.get(resource) ?? remaining))
      }
    }
    return least
  }

  #limitsOf({ owner }: Repo): Limits {
    return this.#installations.memo(owner.toLowerCase())
  }

  #clockUntil(signal: AbortSignal | undefined): Clock {
    return { now: () => this.clock.now(), sleep: (ms) => this.clock.sleep(ms, signal) }
  }

  #over(connection: RepoConnection): Repository {
    return {
      repo: connection.repo,
      reader: githubReader(connection, this.caches),
      writer: githubWriter(connection, this.caches, this.clock),
    }
  }
}
