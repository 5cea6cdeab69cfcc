import { LRUCache } from 'lru-cache'
import type { ChangedFile } from '../../../core/source.js'
import { LineMap } from '../../line-map.js'
import type { Change } from '../../rule.js'
import { bothTexts } from '../base-lines.js'
import type { Place } from './model.js'

/** Puts findings on lines of the files that the change touches, since GitHub annotates no others. */
export class Places {
  readonly #byBasePath: ReadonlyMap<string, ChangedFile>
  readonly #atHead: ReadonlySet<string>
  /** Each takes several times its file's size, and findings come mostly file by file. */
  readonly #lineMaps = new LRUCache<string, Promise<LineMap>>({ max: 20 })

  constructor(private readonly change: Change) {
    const before = change.files.filter(({ status }) => status !== 'added')
    this.#byBasePath = new Map(before.map((file) => [file.previousPath ?? file.path, file]))
    this.#atHead = new Set(change.files.filter(({ status }) => status !== 'removed').map(({ path }) => path))
  }

  /** The first of the head's places that is in a changed file. */
  atHead(places: readonly (Place | undefined)[]): Place | undefined {
    return places.find((place) => place && this.#atHead.has(place.path))
  }

  /** Where one of the base's places is now: for choice, one whose line the change deletes. */
  async fromBase(places: readonly Place[]): Promise<Place | undefined> {
    let kept: Place | undefined
    for (const { path, line } of places) {
      const file = this.#byBasePath.get(path)
      if (!file) continue
      if (file.status === 'removed') return { path, line: 1 }
      const lines = await this.#lineMap(file)
      const place = { path: file.path, line: lines.atHead(line) }
      if (lines.isDeleted(line)) return place
      kept ??= place
    }
    return kept
  }

  #lineMap(file: ChangedFile): Promise<LineMap> {
    const lineMap = this.#lineMaps.get(file.path) ?? bothTexts(this.change, file).then((texts) => new LineMap(...texts))
    this.#lineMaps.set(file.path, lineMap)
    return lineMap
  }
}
