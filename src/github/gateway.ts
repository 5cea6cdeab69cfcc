import { LRUCache } from 'lru-cache'
import type { BulkRepository } from '../core/backlog.js'
import type { Clock } from '../core/clock.js'
import type { Repo } from '../core/item.js'
import type { Repository } from '../core/repository.js'
import { GitHubBacklog } from './backlog.js'
import { Caches } from './caches.js'
import { type Client, Connection } from './connection.js'
import { BulkPacer, Pacer } from './pacer.js'
import { RateLimit } from './rate-limit.js'
import { GitHubReader } from './reader.js'
import { GitHubWriter } from './writer.js'

interface Installation {
  readonly pacer: Pacer
  readonly rateLimit: RateLimit
}

/** A process's way to GitHub. It holds what outlives an event: the caches, and each installation's budgets. */
export class Gateway {
  readonly caches: Caches
  /** By account, since an App has one installation for each. */
  readonly #installations: LRUCache<string, Installation>

  constructor(
    writesPerMinute: number,
    private readonly clock: Clock,
  ) {
    this.caches = new Caches(clock)
    this.#installations = new LRUCache({
      max: 10_000,
      memoMethod: () => ({ pacer: new Pacer(writesPerMinute, clock), rateLimit: new RateLimit() }),
    })
  }

  /** For calls that concern no one repository, such as listing installations. */
  connect(client: Client, signal?: AbortSignal): Connection {
    return this.#connection(client, this.#installations.memo(''), this.#clockUntil(signal))
  }

  open(client: Client, repo: Repo): Repository {
    return this.#over(this.#connection(client, this.#installationOf(repo), this.clock, repo), repo)
  }

  /** Aborting `signal` ends any wait, whether for the pacer or for GitHub's rate limit. */
  openInBulk(client: Client, repo: Repo, signal?: AbortSignal): BulkRepository {
    const clock = this.#clockUntil(signal)
    const { rateLimit, pacer: shared } = this.#installationOf(repo)
    const pacer = new BulkPacer(shared, clock)
    const connection = this.#connection(client, { pacer, rateLimit }, clock, repo)
    return {
      ...this.#over(connection, repo),
      backlog: new GitHubBacklog(connection, repo),
      reserveWrites: (wanted) => pacer.reserve(wanted),
      hasRateLimitToSpare: () => rateLimit.hasSpare(clock),
    }
  }

  #connection(
    client: Client,
    { pacer, rateLimit }: { pacer: Pacer | BulkPacer; rateLimit: RateLimit },
    clock: Clock,
    repo?: Repo,
  ): Connection {
    const scope = repo && { owner: repo.owner, repo: repo.name }
    return new Connection(client, { pacer, clock, scope, observe: ({ headers }) => rateLimit.observe(headers) })
  }

  #clockUntil(signal: AbortSignal | undefined): Clock {
    return { now: () => this.clock.now(), sleep: (ms) => this.clock.sleep(ms, signal) }
  }

  #installationOf(repo: Repo): Installation {
    return this.#installations.memo(repo.owner.toLowerCase())
  }

  #over(connection: Connection, repo: Repo): Repository {
    return {
      repo,
      reader: new GitHubReader(connection, repo, this.caches),
      writer: new GitHubWriter(connection, repo, this.caches, this.clock),
    }
  }
}
