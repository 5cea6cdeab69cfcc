import { type Group, groupBy } from '../../../core/grouping.js'
import type { FlagUse } from '../../formats/go/flags.js'
import type { Piece } from '../../formats/go/strings.js'
import { type GoVersions, importedDirectories } from './sources.js'
import { type Home, homesOf } from './value-pool.js'

export interface Flag extends Pick<FlagUse, 'line' | 'traits' | 'isWrapped'> {
  /** With `*` for each part that cannot be worked out. A name that is all one unseen constant is that constant's. */
  readonly name: string
  readonly kind: 'literal' | 'constant' | 'computed'
  readonly file: GoVersions
}

const MAX_HOPS = 3

/** The flags of one side of a change, whichever file each is in. */
export class FlagPool {
  readonly defined: ReadonlyMap<string, Group<Flag>>
  readonly deprecated: ReadonlyMap<string, Group<Flag>>
  readonly #mentions: ReadonlyMap<string, Group<string>>
  /** By directory and name. */
  readonly #constants = new Map<string, { pieces: readonly Piece[]; home: Home }>()

  constructor(files: readonly GoVersions[], side: 'base' | 'head') {
    const homes = homesOf(files, side)
    for (const home of homes) {
      for (const [name, pieces] of home.parsed.flags.constants)
        this.#constants.set(`${home.directory} ${name}`, { pieces, home })
    }
    const pool = (list: 'defined' | 'deprecated'): Map<string, Group<Flag>> =>
      groupBy(
        homes.flatMap((home) => home.parsed.flags[list].map((use) => this.#flag(use, home))),
        ({ name }) => name,
      )
    this.defined = pool('defined')
    this.deprecated = pool('deprecated')
    const mentions = homes.flatMap(({ parsed: { flags } }) =>
      // Away from flags, only a constant is likely to be a flag's name.
      flags.isAboutFlags
        ? flags.mentions
        : [...flags.constants.values()].flat().filter((piece) => typeof piece === 'string'),
    )
    this.#mentions = groupBy(mentions, (text) => text)
  }

  mentionsOf(name: string): number {
    return this.#mentions.get(name)?.length ?? 0
  }

  #flag({ name, line, traits, isWrapped }: FlagUse, home: Home): Flag {
    const pieces = this.#resolve(name, home, MAX_HOPS)
    const [first] = pieces
    const rest = { line, traits, isWrapped, file: home.file }
    if (pieces.length === 1 && first && typeof first !== 'string')
      return { name: first.constant, kind: 'constant', ...rest }
    const kind = pieces.every((piece) => typeof piece === 'string') ? 'literal' : 'computed'
    return { name: pieces.map((piece) => (typeof piece === 'string' ? piece : '*')).join(''), kind, ...rest }
  }

  #resolve(pieces: readonly Piece[], home: Home, hops: number): Piece[] {
    if (pieces.length > 8) return [null]
    return pieces.flatMap((piece) => {
      if (piece === null || typeof piece === 'string' || hops === 0) return [piece]
      const [first = '', second] = piece.constant.split('.')
      const places = second ? importedDirectories(home.parsed.imports.get(first) ?? '') : [home.directory]
      const [found] = places.flatMap((place) => this.#constants.get(`${place} ${second ?? first}`) ?? [])
      return found ? this.#resolve(found.pieces, found.home, hops - 1) : [piece]
    })
  }
}
