import { actorOf, isActions } from '../../core/actor.js'
import { systemClock } from '../../core/clock.js'
import { GitHubError } from '../../core/errors.js'
import type { OwnJob } from '../../core/merge.js'
import type { Repository } from '../../core/repository.js'
import { revisit } from '../../engine/dispatch.js'
import type { Host } from '../../framework/host.js'
import type { JobHost } from '../../framework/job.js'
import { Gateway } from '../../github/gateway.js'
import { type Environment, variable, writesPerMinute } from '../shared/environment.js'
import { createClient, parseRepository, userToken } from '../shared/repository.js'
import type { Journal } from './journal.js'
import { runJobsAfter } from './schedule.js'

export interface Hosts {
  /** For what someone waits for, or what must not wait. */
  forEvent(options?: { readonly canPostpone: boolean }): Host
  forJobs(): JobHost
}

/** Connects to the workflow's own repository. What the engine then does goes into the journal. */
export async function connect(fullName: string, env: Environment, journal: Journal): Promise<Hosts> {
  const [repo, client, clock] = [parseRepository(fullName), createClient(userToken(env), env), systemClock]
  const gateway = new Gateway(writesPerMinute(env), clock)
  const self = await gateway.warm(client, repo)
  // A step is not told whose token its input is, but GitHub says whom the token acts as.
  const tokenKind = isActions(self) ? 'workflow' : actorOf(self).isBot ? 'app' : 'user'
  const hostFor = <Opened extends Repository>(opened: Opened): Host & { repository: Opened } => {
    const host: Host & { repository: Opened } = {
      repository: tokenKind === 'workflow' ? withoutOrgAccess(opened) : opened,
      self,
      tokenKind,
      clock,
      postsStatuses: true,
      ownJob: ownJobIn(env),
      log: journal.log,
      onEffect: journal.note,
      revisit: (what) => revisit(what, host),
      restartJobs: (changed) => runJobsAfter(changed, forJobs(), journal),
    }
    return host
  }
  const forJobs = (): JobHost => hostFor(gateway.openInBulk(client, repo))
  return {
    forEvent: (options) => hostFor(gateway.open(client, repo, options)),
    forJobs,
  }
}

function ownJobIn(env: Environment): OwnJob | undefined {
  const name = variable(env, 'GITHUB_JOB')
  return name ? { name, workflow: variable(env, 'GITHUB_WORKFLOW'), runId: Number(env.GITHUB_RUN_ID) } : undefined
}

/** To a workflow's token, a team or an organisation looks empty. That must not be reported as a plain "no". */
function withoutOrgAccess<Opened extends Repository>(repository: Opened): Opened {
  const unseen = (what: string) => (): Promise<boolean> =>
    Promise.reject(
      new GitHubError(`a workflow's token cannot see ${what}: name roles or users instead, or run the App`, 403),
    )
  repository.reader.isInTeam = unseen('teams')
  repository.reader.isMember = unseen("an organisation's members")
  return repository
}
