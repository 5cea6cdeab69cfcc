import type { JobTrigger, RepoEvent } from './event.js'

/** A verified webhook, as GitHub sent it. */
export interface Delivery {
  /** The `X-GitHub-Delivery` GUID, which a redelivery keeps. */
  readonly id: string
  /** The `X-GitHub-Event` name. */
  readonly name: string
  /** The JSON body. */
  readonly payload: string
  /** `owner/repo#1`, `owner/repo@sha` or `owner/repo`. Deliveries with the same key run one at a time, in order of arrival. */
  readonly orderingKey: string
  /** By GitHub's clock, in microseconds; 0 where the payload does not say. */
  readonly happenedAt: number
}

export interface Attempt {
  readonly receivedAt: number
  /** How many earlier attempts rejected or were cut off. An operator's retry starts it again from 0. */
  readonly failures: number
  /** How many of those were cut off by the death of their process. */
  readonly crashes: number
  /** Whether some of the work may be done already: after a failure, a crash, or an operator's retry. */
  readonly isRepeat: boolean
  /** Whether catch-up asked for it, or a later event with its ordering key has been handled. */
  readonly isOutOfOrder: boolean
}

/** A rejection means "try again later", for as long as it keeps rejecting: only the handler gives up. */
export type DeliveryHandler = (
  delivery: Delivery,
  attempt: Attempt,
) => Promise<undefined | { readonly setAside: string }>

export interface SetAside extends Pick<Delivery, 'id' | 'name' | 'orderingKey'> {
  readonly receivedAt: number
  readonly reason: string
}

export interface QueueStatus {
  /** Those that are running included. */
  readonly waiting: number
  readonly oldestReceivedAt: number | undefined
  readonly setAside: number
}

export type Announcement = Pick<RepoEvent, 'repo'> & { readonly changed: JobTrigger; readonly installation?: number }

/** All that a server keeps, and all that replicas share. What Plimsoll knows about an item lives on GitHub. */
export interface Store {
  /** Resolves once the delivery is durable; with false if its id was seen in the last seven days. */
  enqueue(delivery: Delivery): Promise<boolean>
  /** Starts handing deliveries to `handler`, those left from an earlier run first. */
  work(handler: DeliveryHandler): Promise<void>
  /** Oldest first. */
  listSetAside(): Promise<SetAside[]>
  /** Puts a delivery that was set aside back in the queue, last for its key. False if there is none of that id. */
  retry(id: string): Promise<boolean>
  /** Rejects while the store cannot be read, or cannot take a write. */
  status(): Promise<QueueStatus>

  /** Whether a delivery of that id has been stored. */
  has(id: string): Promise<boolean>
  /** Notes that catch-up is about to ask for that GUID, and resolves with how often it now has. */
  countRedelivery(id: string): Promise<number>
  /** Small named values that outlive a restart, such as when a repository was last swept. Names ignore case. */
  recall(name: string): Promise<string | undefined>
  remember(name: string, value: string): Promise<void>
  /** Runs `work` unless that name is held, here or on another replica. A replica that dies lets go. */
  exclusively(name: string, work: () => Promise<void>): Promise<void>
  /** Reaches the listeners of every replica, this one's before it resolves. */
  announce(announcement: Announcement): Promise<void>
  /** `undefined` means that some announcements may have been missed. */
  listen(listener: (announcement: Announcement | undefined) => void): Promise<void>

  /** Stops taking work, waits for the attempts in flight (not for a back-off), and lets go of the database. */
  close(): Promise<void>
}
