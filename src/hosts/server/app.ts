import type { ApplicationFunction } from 'probot'
import { sameLogin } from '../../core/actor.js'
import type { Clock } from '../../core/clock.js'
import { messageOf, Postponed } from '../../core/errors.js'
import { fullName, type Repo } from '../../core/item.js'
import type { Revisit } from '../../core/plan.js'
import type { Announcement } from '../../core/store.js'
import { dispatch } from '../../engine/dispatch.js'
import { tellOfFailure } from '../../engine/give-up.js'
import type { Host } from '../../engine/host.js'
import type { Gateway } from '../../github/gateway.js'
import { toEvent, WEBHOOK_NAMES } from '../../github/webhooks/payloads.js'
import type { Inspector } from '../../policy/check.js'

export interface Try {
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

/** Queues a run behind the pull request's other events, so that two never write to it at once. */
export type QueueRevisit = (revisit: Revisit, repo: Repo, installation: number) => Promise<unknown>

export interface AppServices {
  readonly gateway: Gateway
  readonly clock: Clock
  /** The App's own login. */
  readonly self: () => Promise<string>
  /** Counts a reply to someone in an installation, and says whether it is within their allowance. */
  readonly mayReplyTo: (owner: string, login: string) => Promise<boolean>
  /** Tells every replica that something which it caches has changed. */
  readonly announce: (announcement: Announcement) => Promise<void>
  readonly revisit: QueueRevisit
  /** Without it, the rules run on the calling thread. */
  readonly inspectorFor?: (owner: string) => Inspector
  readonly tryOf: (deliveryId: string) => Try
}

/** Plimsoll as a Probot app. A handler that rejects, other than with `GaveUp`, asks to be tried again. */
export function createApp({ gateway, clock, ...services }: AppServices): ApplicationFunction {
  return (app) => {
    app.on([...WEBHOOK_NAMES], async (context) => {
      const event = toEvent(context.name, context.payload)
      if (!event) return
      const self = await services.self()
      const installation = context.payload.installation?.id ?? 0
      const { isLate, isLast, givenUpFor } = services.tryOf(context.id)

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
        clock,
        inspect: services.inspectorFor?.(event.repo.owner),
        isLate,
        log: context.log.child({
          repo: fullName(event.repo),
          ...(event.kind === 'item' && { item: event.item.number }),
        }),
        mayReplyTo: (actor) => services.mayReplyTo(event.repo.owner, actor.login),
        onConfigChange: () => services.announce({ repo: event.repo, changed: 'config', installation }),
        revisit: (revisit) => services.revisit(revisit, event.repo, installation),
      }
      try {
        if (givenUpFor) throw givenUpFor
        await dispatch(event, host)
      } catch (error) {
        const isRateLimited = error instanceof Postponed && error.reason.retryAfterMs !== undefined
        if (!isLast || isRateLimited) throw error
        await tellOfFailure(event, error, host)
        throw new GaveUp(messageOf(error))
      }
    })
  }
}
