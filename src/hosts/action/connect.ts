import { systemClock } from '../../core/clock.js'
import type { Revisit } from '../../core/plan.js'
import type { Repository } from '../../core/repository.js'
import { revisit } from '../../engine/dispatch.js'
import type { Host } from '../../engine/host.js'
import type { JobHost } from '../../engine/jobs.js'
import { Gateway } from '../../github/gateway.js'
import { type Environment, writesPerMinute } from '../shared/environment.js'
import { createClient, parseRepository, userToken } from '../shared/repository.js'
import type { Journal } from './journal.js'
import { withoutOrgAccess } from './workflow-token.js'

export interface Hosts {
  /** For what someone waits for, or what must not wait. */
  prompt(options?: { readonly canPostpone: boolean }): Host
  inBulk(): JobHost
}

/** Connects to the workflow's own repository. What the engine then does goes into the journal. */
export async function connect(fullName: string, env: Environment, journal: Journal): Promise<Hosts> {
  const [repo, client, clock] = [parseRepository(fullName), createClient(userToken(env), env), systemClock]
  const gateway = new Gateway(writesPerMinute(env), clock)
  const self = await gateway.warm(client, repo)
  const hostFor = <Opened extends Repository>(opened: Opened): Host & Pick<JobHost, 'revisit'> & { repository: Opened } => {
    const host = {
      repository: withoutOrgAccess(opened, self),
      self,
      clock,
      postsStatuses: true,
      log: journal.log,
      onEffect: journal.note,
      revisit: (what: Revisit): Promise<void> => revisit(what, host),
    }
    return host
  }
  return {
    prompt: (options) => hostFor(gateway.open(client, repo, options)),
    inBulk: () => hostFor(gateway.openInBulk(client, repo)),
  }
}
