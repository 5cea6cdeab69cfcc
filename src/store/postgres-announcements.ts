import { randomUUID } from 'node:crypto'
import type pg from 'pg'
import type { Db } from 'pg-boss'
import { z } from 'zod'
import type { Announcement } from '../core/store.js'

const CHANNEL = 'plimsoll_announcements'

const notice = z.object({
  sender: z.string(),
  repo: z.object({ owner: z.string(), name: z.string() }),
  changed: z.enum(['config', 'labels', 'milestones']),
  installation: z.number().optional(),
})

type Listener = (announcement: Announcement | undefined) => void

/** LISTEN and NOTIFY, over a connection that pg-boss watches and reopens. */
export class PostgresAnnouncements {
  readonly #self = randomUUID()
  readonly #listeners: Listener[] = []
  #subscription: ReturnType<NonNullable<Db['listen']>> | undefined

  constructor(
    private readonly pool: pg.Pool,
    private readonly db: Db,
  ) {}

  async announce(announcement: Announcement): Promise<void> {
    this.#tell(announcement)
    await this.pool.query('SELECT pg_notify($1, $2)', [
      CHANNEL,
      JSON.stringify({ sender: this.#self, ...announcement }),
    ])
  }

  async listen(listener: Listener): Promise<void> {
    this.#subscription ??= this.db.listen?.(
      CHANNEL,
      (text) => this.#receive(text),
      () => this.#tell(undefined),
    )
    // Added afterwards, since the first connection is reported like a reconnection.
    await this.#subscription
    this.#listeners.push(listener)
  }

  async close(): Promise<void> {
    await (await this.#subscription)?.close()
  }

  #receive(text: string): void {
    try {
      const { sender, ...announcement } = notice.parse(JSON.parse(text))
      if (sender !== this.#self) this.#tell(announcement)
    } catch {
      // During an upgrade, a newer replica may announce something that this one does not know.
      this.#tell(undefined)
    }
  }

  #tell(announcement: Announcement | undefined): void {
    for (const listener of this.#listeners) listener(announcement)
  }
}
