export type OfferKind = 'entry point' | 'binary' | 'extra' | 'script' | 'feature' | 'default feature' | 'library'

/** Something of a package that users ask for by name. */
export interface Offer {
  readonly kind: OfferKind
  readonly name: string
  /** Why losing it may hurt nobody, if so. */
  readonly doubt?: string
  /** For an extra, the projects that it installs. */
  readonly requires?: readonly string[]
  /** For an entry point, whether `require` loads it. Undefined if that cannot be told. */
  readonly isRequirable?: boolean
}

export interface Manifest {
  readonly registry: 'npm' | 'Python' | 'Cargo'
  readonly name: string
  /** The name as its registry compares it. */
  readonly id: string
  readonly isPrivate: boolean
  readonly offers: readonly Offer[]
  /** Whether it still has what an earlier version offered. A reason, if it has in part. */
  keeps(offer: Offer): boolean | string
  /** For a crate: its library and binaries, given the files of its directory. */
  targets?(files: readonly string[]): Offer[]
  /** For a crate: the file that makes it a library, if it is there. */
  readonly libraryRoot?: string
  /** For npm: whether `exports` keeps users from the files that it does not list. */
  readonly isClosed?: boolean
  /** For a crate: its workspace says whether it is published. */
  readonly inheritsPublish?: boolean
  /** The script that writes the published `package.json`, if this one names no entry point. */
  readonly buildScript?: string
}

export type Table = Readonly<Record<string, unknown>>

export function isTable(value: unknown): value is Table {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

/** The table under a chain of keys, or an empty one. */
export function tableAt(root: unknown, ...keys: readonly string[]): Table {
  const found = keys.reduce((parent, key) => (isTable(parent) ? parent[key] : undefined), root)
  return isTable(found) ? found : {}
}

export function stringsIn(value: unknown): string[] {
  return Array.isArray(value) ? value.filter((item) => typeof item === 'string') : []
}

export function keeperOf(offers: readonly Offer[]): (offer: Offer) => boolean {
  const names = new Set(offers.map(({ kind, name }) => `${kind} ${name}`))
  return ({ kind, name }) => names.has(`${kind} ${name}`)
}
