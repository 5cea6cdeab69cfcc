import { LRUCache } from 'lru-cache'
import type { Clock } from '../core/clock.js'
import type { Repo } from '../core/item.js'
import type { Repository } from '../core/repository.js'
import { Caches } from './caches.js'
import { type Client, Connection } from './connection.js'
import { Pacer } from './pacer.js'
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
  connect(client: Client): Connection {
    return new Connection(client, this.#pacers.memo(''), this.clock)
  }

  open(client: Client, repo: Repo): Repository {
    // An App has one installation for each account.
    const pacer = this.#pacers.memo(repo.owner.toLowerCase())
    const connection = new Connection(client, pacer, this.clock, { owner: repo.owner, repo: repo.name })
    return {
      repo,
      reader: new GitHubReader(connection, repo, this.caches),
      writer: new GitHubWriter(connection, repo, this.caches, this.clock),
    }
  }
}
