import { createHmac, randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { type IncomingMessage, request } from 'node:http'
import { text } from 'node:stream/consumers'
import { type Json, timestamp } from '../../sandbox/model.js'
import { userJson } from '../../sandbox/shapes.js'
import { timed } from '../figure.js'
import type { Variables } from '../server-process.js'

export const INSTALLATIONS = 20
export const COMMAND_EVERY = 10
const NEW_REPOSITORY_EVERY = 20

/** What the sandbox's process tells the sender. */
export interface Stage {
  readonly env: Variables
  readonly issue: Json
  readonly repository: Json
}

/** Sends comments to one server: each by a new person on a new item, and ever more repositories. */
export class Sender {
  sent = 0

  constructor(
    private readonly stage: Stage,
    private readonly url: string,
    /** The answer that shows a delivery was taken, and not ignored. */
    private readonly expected: string,
    /** GitHub's payloads are mostly fields that Plimsoll does not read. */
    private readonly paddingBytes = 0,
  ) {}

  /** Resolves with the time until the acknowledgement. */
  async send(): Promise<number> {
    const body = JSON.stringify(this.#payload(this.sent++))
    const signature = createHmac('sha256', this.stage.env.WEBHOOK_SECRET ?? '')
      .update(body)
      .digest('hex')
    const headers = {
      'content-type': 'application/json',
      'x-github-event': 'issue_comment',
      'x-github-delivery': randomUUID(),
      'x-hub-signature-256': `sha256=${signature}`,
    }
    return timed(async () => {
      const options = { method: 'POST', headers, signal: AbortSignal.timeout(10_000) }
      const posted = request(`${this.url}/api/github/webhooks`, options).end(body)
      const [response] = (await once(posted, 'response')) as [IncomingMessage]
      const answer = (await text(response)).trim()
      if (answer !== this.expected) throw new Error(`A delivery was answered with ${response.statusCode} ${answer}`)
    })
  }

  #payload(index: number): Json {
    const id = Math.floor(index / NEW_REPOSITORY_EVERY) + 1
    const installation = (id % INSTALLATIONS) + 1
    const [owner, name] = [`owner-${installation}`, `ship-${id}`]
    const [user, now] = [userJson(`person-${index}`), timestamp(Date.now())]
    const body = index % COMMAND_EVERY === 0 ? '/priority backlog' : 'I see this too.'
    return {
      action: 'created',
      comment: { id: index + 1, user, body, created_at: now, updated_at: now },
      issue: { ...this.stage.issue, id: index + 1, number: index + 1, updated_at: now },
      repository: {
        ...this.stage.repository,
        id,
        name,
        full_name: `${owner}/${name}`,
        owner: { login: owner, type: 'Organization' },
      },
      sender: user,
      installation: { id: installation },
      padding: 'x'.repeat(this.paddingBytes),
    }
  }
}
