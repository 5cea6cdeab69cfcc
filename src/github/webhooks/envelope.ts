import { z } from 'zod'
import type { Actor } from '../../core/actor.js'
import type { Event } from '../../core/event.js'
import type { Repo } from '../../core/item.js'
import * as shapes from '../client/shapes.js'

export type WebhookPayload = Readonly<Record<string, unknown>>
export type Translator = (payload: WebhookPayload, action: string) => Event | undefined

const envelope = z.object({
  repository: z.object({ name: z.string(), owner: z.object({ login: z.string() }) }),
  sender: shapes.actor,
})

/** Where an event happened, and who caused it. */
export function originOf(payload: WebhookPayload): { repo: Repo; actor: Actor } {
  const { repository, sender } = envelope.parse(payload)
  return { repo: { owner: repository.owner.login, name: repository.name }, actor: sender }
}
