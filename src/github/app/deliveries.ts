import { z } from 'zod'
import type { Clock } from '../../core/clock.js'
import type { Connection } from '../client/connection.js'
import { Pacer } from '../client/pacer.js'

/** GitHub allows 180 writes a minute to one endpoint, and the pacer's first minute holds a burst too. */
const ASKS_PER_MINUTE = 90

/** One try by GitHub at sending a webhook. A redelivery is a new row with the same GUID. */
export interface DeliveryRow {
  /** In decimal, since it does not fit a number. */
  readonly id: string
  readonly guid: string
  readonly event: string
  readonly action?: string
  readonly at: number
  readonly isRedelivery: boolean
  readonly succeeded: boolean
  /** The server's answer, or 0 for none. */
  readonly status: number
}

const rows = z.array(
  z
    .object({
      // Octokit reads a large integer as a bigint. One that was rounded instead would name another delivery.
      id: z.union([z.bigint(), z.int()]),
      guid: z.string(),
      event: z.string(),
      action: z.string().nullish(),
      delivered_at: z.iso.datetime({ offset: true }),
      redelivery: z.boolean(),
      status_code: z.number().nullable(),
    })
    .transform(
      ({ id, guid, event, action, delivered_at, redelivery, status_code }): DeliveryRow => ({
        id: String(id),
        guid,
        event,
        action: action ?? undefined,
        at: Date.parse(delivered_at),
        isRedelivery: redelivery,
        status: status_code ?? 0,
        succeeded: status_code !== null && status_code >= 200 && status_code < 300,
      }),
    ),
)

const sent = z.object({ request: z.object({ payload: z.unknown() }) })

/** GitHub's record of the webhooks that it sent. */
export class DeliveryLog {
  readonly #pacer: Pacer

  /** The connection must be authenticated as the App itself. */
  constructor(
    private readonly connection: Connection,
    clock: Clock,
    isPaced = true,
  ) {
    this.#pacer = new Pacer(isPaced ? ASKS_PER_MINUTE : 0, clock)
  }

  /** Newest first. GitHub's `status=failure` means 400 to 599, which leaves out a server that never answered. */
  async *since(time: number): AsyncGenerator<DeliveryRow> {
    for await (const page of this.connection.pages('GET /app/hook/deliveries', {}, rows)) {
      yield* page.filter(({ at }) => at >= time)
      if ((page.at(-1)?.at ?? time) < time) return
    }
  }

  /** The JSON that was sent, if GitHub still has it. */
  async payloadOf(id: string): Promise<string | undefined> {
    const { request } = await this.connection.readLarge(
      'GET /app/hook/deliveries/{delivery_id}',
      { delivery_id: id },
      sent,
    )
    return request.payload ? JSON.stringify(request.payload) : undefined
  }

  async redeliver(id: string): Promise<void> {
    await this.#pacer.take()
    await this.connection.write('POST /app/hook/deliveries/{delivery_id}/attempts', { delivery_id: id }, z.unknown())
  }
}
