/** A verified webhook, as GitHub sent it. */
export interface Delivery {
  /** The `X-GitHub-Delivery` GUID, which a redelivery keeps. */
  readonly id: string
  /** The `X-GitHub-Event` name. */
  readonly name: string
  /** The JSON body. */
  readonly payload: string
  /** Deliveries of one lane (an item, or a repository's caches) run one at a time, in order. */
  readonly lane: string
}

/** All that a server keeps. What Plimsoll knows about an item lives on GitHub, not here. */
export interface Store {
  /** Resolves once the delivery is durable; with false if its id was seen before. */
  enqueue(delivery: Delivery): Promise<boolean>
  /** Starts handing deliveries to `handler`, those left from an earlier run first. A rejection means "retry". */
  work(handler: (delivery: Delivery) => Promise<void>): Promise<void>
  /** When the repository (`owner/name`) was last swept, in milliseconds since the epoch. */
  lastSweep(repo: string): Promise<number | undefined>
  recordSweep(repo: string, at: number): Promise<void>
  /** Stops taking work, waits for what is in flight, and lets go of the database. */
  close(): Promise<void>
}
