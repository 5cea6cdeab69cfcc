import { LRUCache } from 'lru-cache'
import type { BulkRepository } from '../core/backlog.js'
import type { Clock } from '../core/clock.js'
import type { Repo } from '../core/item.js'
import type { Repository } from '../core/repository.js'
import { GitHubBacklog } from './backlog.js'
import { Caches } from './caches.js'
import { type Client, Connection, type Params } from './connection.js'
import { BulkPacer, Pacer } from './pacer.js'
import { GitHubReader } from './reader.js'
import { GitHubWriter } from './writer.js'

/** A process's way to GitHub. It holds what outlives an event: the caches, and a pacer for each installation. */
export class Gateway {
  readonly caches: Caches
  readonly #pacers: LRUCache<string, Pacer>

  constructor(
    writesPerMinute: number,
    private readonly clock: Clock,
  ) {
    this.caches = new Caches(clock)
    this.#pacers = new LRUCache({ max: 10_000, memoMethod: () => new Pacer(writesPerMinute, clock) })
  }

  /** For calls that concern no one repository, such as listing installations. */
  connect(client: Client, signal?: AbortSignal): Connection {
    return new Connection(client, this.#pacers.memo(''), this.#clockUntil(signal))
  }

  open(client: Client, repo: Repo): Repository {
    return this.#over(new Connection(client, this.#pacerFor(repo), this.clock, scopeOf(repo)), repo)
  }

  /** Aborting `signal` ends any wait, whether for the pacer or for GitHub's rate limit. */
  openInBulk(client: Client, repo: Repo, signal?: AbortSignal): BulkRepository {
    const clock = this.#clockUntil(signal)
    const pacer = new BulkPacer(this.#pacerFor(repo), clock)
    const connection = new Connection(client, pacer, clock, scopeOf(repo))
    return {
      ...this.#over(connection, repo),
      backlog: new GitHubBacklog(connection, repo),
      reserveWrites: (wanted) => pacer.reserve(wanted),
    }
  }

  #clockUntil(signal: AbortSignal | undefined): Clock {
    return { now: () => this.clock.now(), sleep: (ms) => this.clock.sleep(ms, signal) }
  }

  #pacerFor(repo: Repo): Pacer {
    // An App has one installation for each account.
    return this.#pacers.memo(repo.owner.toLowerCase())
  }

  #over(connection: Connection, repo: Repo): Repository {
    return {
      repo,
      reader: new GitHubReader(connection, repo, this.caches),
      writer: new GitHubWriter(connection, repo, this.caches, this.clock),
    }
  }
}

function scopeOf(repo: Repo): Params {
  return { owner: repo.owner, repo: repo.name }
}
