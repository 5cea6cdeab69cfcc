import { Item, type NewItem } from './item.js'
import type { Login } from './model.js'
import { type NewPull, Pull } from './pull.js'
import { RepositoryBase } from './repository-base.js'

export type { RepositorySeed } from './repository-base.js'

/** A repository with its issues and pull requests. */
export class Repository extends RepositoryBase {
  readonly items: Item[] = []

  item(number: number): Item | undefined {
    return this.items[number - 1]
  }

  openIssue(by: Login, details: NewItem): Item {
    return this.#open(new Item(this, this.items.length + 1, by, details), details)
  }

  openPull(by: Login, details: NewPull): Pull {
    const base = details.base ?? this.defaultBranch
    return this.#open(new Pull(this, this.items.length + 1, by, { ...details, base }), details)
  }

  #open<T extends Item>(item: T, { labels = [], milestone }: NewItem): T {
    this.items.push(item)
    item.open(labels)
    if (milestone) item.setMilestone(item.author, milestone)
    return item
  }
}
