import { LRUCache } from 'lru-cache'
import type { Role } from '../../core/actor.js'
import { type Clock, MINUTE, SECOND } from '../../core/clock.js'
import type { JobTrigger } from '../../core/event.js'
import { fullName, type Milestone, type Repo } from '../../core/item.js'
import type { ConfigFile, PullChanges } from '../../core/repository.js'
import type { FileContent } from '../../core/source.js'

export type Listing = Omit<PullChanges, 'read'>

const PURGE_EVERY = 5 * SECOND

/** Holds promises, so that concurrent askers share one request and a drop also discards one in flight. */
export class Cache<Value> {
  readonly #entries: LRUCache<string, Promise<Value>>
  #purgedAt = 0

  constructor(
    max: number,
    ttl: number,
    private readonly clock: Clock,
  ) {
    this.#entries = new LRUCache({ max, ttl, ttlResolution: 0, perf: clock })
  }

  async get(
    name: string,
    fetch: () => Promise<Value>,
    suffices: (cached: Value) => boolean = () => true,
  ): Promise<Value> {
    const key = name.toLowerCase()
    const cached = this.#entries.get(key)
    return cached && suffices(await cached) ? cached : this.#hold(key, fetch())
  }

  /** For values whose size is up to whoever opens a pull request. */
  async getIfSmall(name: string, fetch: () => Promise<Value>, isSmall: (value: Value) => boolean): Promise<Value> {
    const value = await this.get(name, fetch)
    if (!isSmall(value)) this.drop(name)
    return value
  }

  /** Changes a cached value without making it last any longer. */
  amend(name: string, change: (cached: Value) => Value): void {
    const key = name.toLowerCase()
    const cached = this.#entries.get(key)
    if (cached) void this.#hold(key, cached.then(change), true)
  }

  #hold(key: string, value: Promise<Value>, noUpdateTTL = false): Promise<Value> {
    this.#entries.set(key, value, { noUpdateTTL })
    value.catch(() => this.#entries.peek(key) === value && this.#entries.delete(key))
    this.#purgeExpired()
    return value
  }

  /** An expired entry would otherwise keep its memory until the cache is full. */
  #purgeExpired(): void {
    const now = this.clock.now()
    if (now - this.#purgedAt < PURGE_EVERY) return
    this.#purgedAt = now
    this.#entries.purgeStale()
  }

  drop(name: string): void {
    this.#entries.delete(name.toLowerCase())
  }

  dropUnder(prefix: string): void {
    const keys = Array.from(this.#entries.keys()).filter((key) => key.startsWith(prefix.toLowerCase()))
    for (const key of keys) this.#entries.delete(key)
  }
}

/** The owner's repository whose config the others inherit. */
export const SHARED_REPO = '.github'

export class Caches {
  readonly schema = { hasStacks: true }
  /** The optional GraphQL fields that this GitHub has turned out to lack. */
  readonly missingFields = new Set<string>()
  /** For whoever must know of a config for longer than it is cached. */
  onConfigRead: ((repo: Repo, file: ConfigFile | undefined) => void) | undefined
  readonly config: Cache<ConfigFile | undefined>
  readonly labels: Cache<readonly string[]>
  readonly milestones: Cache<readonly Milestone[]>
  readonly roles: Cache<Role>
  readonly memberships: Cache<boolean>
  /** The logins that a team or an address stands for. */
  readonly people: Cache<readonly string[] | undefined>
  /** These two go by commit, so they are never out of date. */
  readonly listings: Cache<Listing>
  readonly files: Cache<FileContent[]>
  /** By repository, those whose config has extended one of its files. Unlike a config, this does not expire. */
  readonly #children = new LRUCache<string, Set<string>>({ max: 10_000, memoMethod: () => new Set() })

  constructor(clock: Clock) {
    this.config = new Cache(2000, 5 * MINUTE, clock)
    this.labels = new Cache(2000, 5 * MINUTE, clock)
    this.milestones = new Cache(2000, 5 * MINUTE, clock)
    this.listings = new Cache(200, 5 * MINUTE, clock)
    this.files = new Cache(200, 5 * MINUTE, clock)
    // A right that was taken away must stop working soon.
    this.roles = new Cache(10_000, MINUTE, clock)
    this.memberships = new Cache(10_000, MINUTE, clock)
    this.people = new Cache(2000, MINUTE, clock)
  }

  /** For when word of a change may have been missed. */
  clear(): void {
    for (const cache of [this.config, this.labels, this.milestones, this.roles, this.memberships, this.people])
      cache.dropUnder('')
  }

  noteChild(parent: Repo, child: Repo): void {
    this.#children.memo(fullName(parent).toLowerCase()).add(fullName(child).toLowerCase())
  }

  /** Their full names, in lower case. A parent's parent has them too. */
  childrenOf(parent: Repo): ReadonlySet<string> {
    return this.#children.get(fullName(parent).toLowerCase()) ?? new Set()
  }

  drop(repo: Repo, changed: JobTrigger): void {
    if (changed === 'config') for (const child of this.childrenOf(repo)) this.config.drop(child)
    if (changed === 'config' && repo.name === SHARED_REPO) this.config.dropUnder(`${repo.owner}/`)
    else if (changed === 'access') this.#dropAccess(repo.owner)
    else if (changed === 'config' || changed === 'labels' || changed === 'milestones')
      this[changed].drop(fullName(repo))
  }

  #dropAccess(owner: string): void {
    for (const prefix of [`${owner}/`, `${owner} `])
      for (const cache of [this.roles, this.memberships, this.people]) cache.dropUnder(prefix)
  }
}
