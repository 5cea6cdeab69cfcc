import { fullName, type Repo } from '../../core/item.js'
import type { ConfigFile } from '../../core/repository.js'
import { configIn } from '../../engine/config.js'

/**
 * The repositories where merging was on when this process last read their config. Intake asks it, so that other
 * checks' webhooks cost nothing elsewhere. Every replica reads every config at start-up, and whenever one changes.
 */
export class MergingRepositories {
  readonly #names = new Set<string>()

  readonly onConfigRead = (repo: Repo, file: ConfigFile | undefined): void => {
    const [name, loaded] = [fullName(repo).toLowerCase(), configIn(file)]
    if (loaded.isValid && loaded.config.merge.enabled) this.#names.add(name)
    else this.#names.delete(name)
  }

  has(repo: Repo): boolean {
    return this.#names.has(fullName(repo).toLowerCase())
  }
}
