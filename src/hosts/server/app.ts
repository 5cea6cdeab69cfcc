import { LRUCache } from 'lru-cache'
import type { ApplicationFunction } from 'probot'
import { sameLogin } from '../../core/actor.js'
import { type Clock, HOUR } from '../../core/clock.js'
import { messageOf, Postponed } from '../../core/errors.js'
import { fullName, type Repo } from '../../core/item.js'
import type { Revisit } from '../../core/plan.js'
import type { Announcement } from '../../core/store.js'
import { dispatch } from '../../engine/dispatch.js'
import { reportFailure } from '../../engine/give-up.js'
import type { Host } from '../../framework/host.js'
import type { Gateway } from '../../github/gateway.js'
import { toEvent, WEBHOOK_NAMES } from '../../github/webhooks/payloads.js'
import type { Inspector } from '../../policy/report.js'

const REPLIES_PER_HOUR = 20

export interface AttemptState {
  readonly isLate: boolean
  /** Whether to give up if this one fails too. */
  readonly isLast: boolean
  /** Set for an event that must not run again: its author is only told of this. */
  readonly givenUpFor?: Error
}

/** The event keeps failing although GitHub is up, and its author has been told. */
export class GaveUp extends Error {
  override readonly name = 'GaveUp'
}

export function isRateLimit(error: unknown): boolean {
  return error instanceof Postponed && error.reason.retryAfterMs !== undefined
}

/** Queues a run behind the pull request's other events, so that two never write to it at once. */
export type QueueRevisit = (revisit: Revisit, repo: Repo, installation: number) => Promise<unknown>

export interface AppServices {
  readonly gateway: Gateway
  readonly clock: Clock
  /** The App's own login. */
  readonly self: () => Promise<string>
  /** Tells every replica that something which it caches has changed. */
  readonly announce: (announcement: Announcement) => Promise<void>
  readonly revisit: QueueRevisit
  /** Without it, the rules run on the calling thread. */
  readonly inspectorFor?: (owner: string) => Inspector
  readonly attemptOf: (deliveryId: string) => AttemptState
}

/** Plimsoll as a Probot app. A handler that rejects, other than with `GaveUp`, asks to be tried again. */
export function createApp({ gateway, clock, ...services }: AppServices): ApplicationFunction {
  const mayReplyTo = replyAllowance(clock)
  return (app) => {
    app.on([...WEBHOOK_NAMES], async (context) => {
      const event = toEvent(context.name, context.payload)
      if (!event) return
      const self = await services.self()
      const installation = context.payload.installation?.id ?? 0
      const { isLate, isLast, givenUpFor } = services.attemptOf(context.id)

      if (event.kind === 'repo') {
        if (givenUpFor) throw new GaveUp(givenUpFor.message)
        // The cache already holds a label that we made ourselves.
        const isEcho = event.changed === 'labels' && sameLogin(event.actor.login, self)
        if (!isEcho) await services.announce({ repo: event.repo, changed: event.changed, installation })
        return
      }

      const host: Host = {
        repository: gateway.open(context.octokit, event.repo, { canPostpone: true }),
        self,
        tokenKind: 'app',
        clock,
        inspect: services.inspectorFor?.(event.repo.owner),
        isLate,
        log: context.log.child({
          repo: fullName(event.repo),
          ...(event.kind === 'item' && { item: event.item.number }),
        }),
        mayReplyTo: (actor) => mayReplyTo(event.repo.owner, actor.login),
        onConfigChange: () => services.announce({ repo: event.repo, changed: 'config', installation }),
        restartJobs: (changed) => services.announce({ repo: event.repo, changed, installation }),
        revisit: (revisit) => services.revisit(revisit, event.repo, installation),
      }
      try {
        if (givenUpFor) throw givenUpFor
        await dispatch(event, host)
      } catch (error) {
        if (!isLast || isRateLimit(error)) throw error
        await reportFailure(event, error, host)
        throw new GaveUp(messageOf(error))
      }
    })
  }
}

/** Keeps one stranger from spending an installation's writes on refusals. */
function replyAllowance(clock: Clock): (owner: string, login: string) => boolean {
  const replies = new LRUCache<string, number[]>({ max: 10_000 })
  return (owner, login) => {
    const [key, now] = [`${owner} ${login}`.toLowerCase(), clock.now()]
    const recent = (replies.get(key) ?? []).filter((at) => now - at < HOUR)
    if (recent.length >= REPLIES_PER_HOUR) return false
    replies.set(key, [...recent, now])
    return true
  }
}
