/** How far one component's minor version may be from another's. */
export interface SkewWindow {
  readonly name: string
  /** The component that it is measured against. Its own name bounds the gap between its instances. */
  readonly against: string
  /** How many minors older it may be: 0 unless given. */
  readonly older?: number
  /** How many minors newer it may be: 0 unless given. */
  readonly newer?: number
}

/** A window with the conditions that Kubernetes' history needs. */
export interface Window extends SkewWindow {
  /** It applies from this minor of the newest API server, and to a mix that names none. */
  readonly sinceCluster?: number
  /** It applies from this minor of the component itself. */
  readonly sinceOwn?: number
  /** The two only meet on a node, so each needs one partner that fits, not all. */
  readonly isPerNode?: boolean
}
