import type { Protocol } from './data/protocols.js'

/** The Kubernetes minors that a project supports, both ends included, each written like `"1.30"`. */
export interface ClusterRange {
  readonly oldest?: string
  readonly newest?: string
}

/** Paths where any change can upset mixed versions. */
export interface Area {
  readonly name: string
  /** Globs. */
  readonly paths: readonly string[]
  readonly advice?: string
  readonly jobs?: readonly string[]
}

/** Globs of an API, and of the docs that should change with it. */
export interface ApiDocs {
  readonly api: readonly string[]
  readonly docs: readonly string[]
}

/** Values that must agree across files. */
export interface Pair {
  readonly name: string
  readonly values: readonly PairValue[]
  readonly advice?: string
}

/** Where a value is. With neither `key` nor `after`, it is the whole file. */
export interface PairValue {
  readonly file: string
  /** A path in YAML, JSON or TOML: keys joined by dots, or a list of them. */
  readonly key?: string | readonly string[]
  /** The literal text that comes before it. */
  readonly after?: string
}

export interface Settings {
  readonly kubernetes?: ClusterRange
  /** False: the project runs no aggregated API server, so `k8s.io/apiserver` binds no cluster. */
  readonly servesApi?: boolean
  /** Named on every breaking finding. */
  readonly jobs?: readonly string[]
  /** Globs of paths that no rule sees. */
  readonly ignore?: readonly string[]
  /** Globs of source that is promised to users, beyond what its language and its manifest say. */
  readonly public?: readonly string[]
  /** By family: turns it off, or keeps its findings to notices. */
  readonly rules?: Readonly<Record<string, 'off' | 'notice' | undefined>>
  readonly protocols?: readonly Protocol[]
  readonly areas?: readonly Area[]
  readonly apiDocs?: ApiDocs
  readonly pairs?: readonly Pair[]
}

/** Settings, with what only Plimsoll itself sets. */
export interface InspectionSettings extends Settings {
  /** By family, the only paths that its `files` may have. */
  readonly onlyPaths?: Readonly<Record<string, readonly string[]>>
  /** By family, the names in question. It may then pass over files that cannot bear on them, and its other findings mean nothing. */
  readonly onlyNames?: Readonly<Record<string, readonly string[]>>
  /** For a release: also lists the names that users gain, which reads more files. */
  readonly findsAdditions?: boolean
}

/** The minor of a Kubernetes version such as `1.30` or `v1.30.2`. */
export function kubernetesMinor(version: string): number | undefined {
  const minor = /^v?1\.(\d{1,3})(\.\d+)?$/i.exec(version)?.[1]
  return minor === undefined ? undefined : Number(minor)
}

/** A `ClusterRange` as numbers: 30 for 1.30. */
export interface ClusterMinors {
  readonly oldest?: number
  readonly newest?: number
}

export function clusterMinors(range: ClusterRange = {}): ClusterMinors {
  const [oldest, newest] = (['oldest', 'newest'] as const).map((end) => {
    const version = range[end]
    if (version === undefined) return undefined
    // A number is refused, since 1.30 has become 1.3 by the time that it gets here.
    const minor = typeof version === 'string' ? kubernetesMinor(version) : undefined
    if (minor === undefined) throw new TypeError(`kubernetes.${end} must be a string such as "1.30", not ${version}`)
    return minor
  })
  return { oldest, newest }
}
