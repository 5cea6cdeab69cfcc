import { join } from 'node:path'
import { Credentials } from './credentials.js'
import { type Json, type Login, type Owner, sameName, type World } from './model.js'
import { Repository, type RepositorySeed } from './repository.js'
import type { Webhooks } from './webhooks.js'

const DAY = 86_400_000

/** Everything that this GitHub holds. */
export class Hub implements World {
  /** What the App says that it was granted. Nothing here enforces it. */
  grants: { permissions: Record<string, string>; events: string[] } = { permissions: {}, events: [] }
  /** The GraphQL fields that it does not know, as an older Enterprise Server would not. */
  unknownFields: string[] = []
  readonly credentials = new Credentials()
  readonly owners: Owner[] = []
  readonly repositories: Repository[] = []
  #lastId = 1000
  #seedingAt: number | undefined
  #ahead = 0

  constructor(
    readonly directory: string,
    readonly webhooks: Webhooks,
  ) {}

  createRepository(fullName: string, seed: RepositorySeed = {}): Repository {
    const [login = '', name = ''] = fullName.split('/')
    const directory = join(this.directory, `${this.repositories.length}.git`)
    const repo = this.daysAgo(0, () => new Repository(this, this.#install(login), name, directory, seed))
    this.repositories.push(repo)
    return repo
  }

  repository(owner: string, name: string): Repository | undefined {
    return this.repositories.find((repo) => sameName(repo.fullName, `${owner}/${name}`))
  }

  owner(login: Login): Owner | undefined {
    return this.owners.find((owner) => sameName(owner.login, login))
  }

  /** Seeds history: whatever `actions` does is back-dated and raises no webhook. */
  daysAgo<T>(days: number, actions: () => T): T {
    const outer = this.#seedingAt
    this.#seedingAt = Date.now() + this.#ahead - days * DAY
    try {
      return actions()
    } finally {
      this.#seedingAt = outer
    }
  }

  /** Lets days pass, by moving all history back: Plimsoll keeps its real clock. */
  age(days: number): void {
    for (const item of this.repositories.flatMap((repo) => repo.items)) item.age(days * DAY)
    for (const milestone of this.repositories.flatMap((repo) => repo.milestones)) milestone.createdAt -= days * DAY
  }

  now(): number {
    return this.#seedingAt ?? Date.now() + this.#ahead
  }

  nextSecond(): void {
    if (this.#seedingAt === undefined) this.#ahead += 1000 - (this.now() % 1000)
  }

  nextId(): number {
    return ++this.#lastId
  }

  announce(name: string, orderingKey: string, payload: () => Json): void {
    if (this.#seedingAt === undefined) this.webhooks.raise(name, orderingKey, payload)
  }

  #install(login: Login): Owner {
    const owner = this.owner(login) ?? { login, installation: this.owners.length + 1, members: [], teams: {} }
    if (!this.owners.includes(owner)) this.owners.push(owner)
    return owner
  }
}
