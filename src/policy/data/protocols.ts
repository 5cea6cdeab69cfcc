// Sources: the releases of container-storage-interface/spec, and the table of versions at kubernetes-csi.github.io/docs.

/** A Go module that defines a wire protocol. */
export interface Protocol {
  readonly name: string
  /** The module's path. Its major versions, such as `/v2`, are the same protocol. */
  readonly module: string
  /** Groups of versions, each written like `"1"` or `"0.3"`, that one peer can speak together. */
  readonly overlaps?: readonly (readonly string[])[]
}

export const KNOWN_PROTOCOLS: readonly Protocol[] = [
  // Kubernetes 1.11 and 1.12 spoke both 0.2 and 0.3. Version 1.0 renamed the package, and so every method's path.
  { name: 'CSI', module: 'github.com/container-storage-interface/spec', overlaps: [['0.2', '0.3']] },
]
