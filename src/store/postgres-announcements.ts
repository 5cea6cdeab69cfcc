import { randomUUID } from 'node:crypto'
import pg from 'pg'
import { z } from 'zod'
import { SECOND } from '../core/clock.js'
import { JOB_TRIGGERS } from '../core/event.js'
import type { Announcement } from '../core/store.js'

const CHANNEL = 'plimsoll_announcements'
/** How often the connection is tried, since one that only listens can die without a word. */
const CHECK_MS = SECOND

const notice = z.object({
  sender: z.string(),
  repo: z.object({ owner: z.string(), name: z.string() }),
  changed: z.enum(JOB_TRIGGERS),
  installation: z.number().optional(),
})

type AnnouncementListener = (announcement: Announcement | undefined) => void

/** LISTEN and NOTIFY, over a connection of its own that is watched and reopened. */
export class PostgresAnnouncements {
  readonly #self = randomUUID()
  readonly #listeners: AnnouncementListener[] = []
  #client: pg.Client | undefined
  #checking: Promise<void> | undefined
  #timer: NodeJS.Timeout | undefined

  constructor(
    private readonly pool: pg.Pool,
    private readonly connection: pg.ClientConfig,
  ) {}

  async announce(announcement: Announcement): Promise<void> {
    this.#tell(announcement)
    await this.pool.query('SELECT pg_notify($1, $2)', [
      CHANNEL,
      JSON.stringify({ sender: this.#self, ...announcement }),
    ])
  }

  async listen(listener: AnnouncementListener): Promise<void> {
    this.#timer ??= setInterval(() => void this.#check().catch(() => {}), CHECK_MS).unref()
    await this.#check()
    // Added afterwards, since the first connection is reported like a reconnection.
    this.#listeners.push(listener)
  }

  async close(): Promise<void> {
    clearInterval(this.#timer)
    await this.#checking?.catch(() => {})
    await this.#client?.end()
  }

  #check(): Promise<void> {
    this.#checking ??= (this.#client?.query('SELECT').then(() => {}) ?? this.#connect())
      .catch((error: unknown) => {
        void this.#client?.end()
        this.#client = undefined
        throw error
      })
      .finally(() => (this.#checking = undefined))
    return this.#checking
  }

  async #connect(): Promise<void> {
    this.#client = new pg.Client(this.connection)
      // The next check finds it broken.
      .on('error', () => {})
      .on('notification', ({ payload = '' }) => this.#receive(payload))
    await this.#client.connect()
    await this.#client.query(`LISTEN ${CHANNEL}`)
    this.#tell(undefined)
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
