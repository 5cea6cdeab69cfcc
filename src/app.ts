import type { ApplicationFunction } from 'probot'
import { sameLogin } from './core/actor.js'
import type { Clock } from './core/clock.js'
import { fullName } from './core/item.js'
import { dispatch } from './engine/dispatch.js'
import type { Gateway } from './github/gateway.js'
import { toEvent, WEBHOOK_NAMES } from './github/payloads.js'

export interface AppServices {
  readonly gateway: Gateway
  readonly clock: Clock
  /** The App's own login. */
  readonly self: () => Promise<string>
  /** Counts a reply to someone in an installation, and says whether it is within their allowance. */
  readonly mayReplyTo: (owner: string, login: string) => Promise<boolean>
}

/** Plimsoll as a Probot app. A handler that rejects asks for the delivery to be tried again. */
export function createApp({ gateway, clock, ...services }: AppServices): ApplicationFunction {
  return (app) => {
    app.on([...WEBHOOK_NAMES], async (context) => {
      const event = toEvent(context.name, context.payload)
      if (!event) return
      const self = await services.self()

      if (event.kind === 'repo') {
        // The cache already holds a label that we made ourselves.
        const isEcho = event.changed === 'labels' && sameLogin(event.actor.login, self)
        if (!isEcho) gateway.caches.drop(event.repo, event.changed)
        return
      }
      await dispatch(event, {
        repository: gateway.open(context.octokit, event.repo),
        self,
        clock,
        log: context.log.child({
          repo: fullName(event.repo),
          ...(event.kind === 'item' && { item: event.item.number }),
        }),
        mayReplyTo: (actor) => services.mayReplyTo(event.repo.owner, actor.login),
      })
    })
  }
}
