// Checks and statuses that are not Plimsoll's. As for a fork, no payload names a pull request.
import { type CheckRun, type Login, timestamp, type WorkflowRun } from './model.js'
import type { RepositoryBase } from './repository-base.js'
import { checkRunJson } from './shapes.js'

export const CI: Login = 'ci[bot]'

/** With no conclusion it is still running. Each call makes a new run, as a re-run does. */
export function reportCheck(
  repo: RepositoryBase,
  headSha: string,
  name: string,
  conclusion?: string,
  workflowRun?: WorkflowRun,
): void {
  const [id, at] = [repo.world.nextId(), timestamp(repo.world.now())]
  const details = { externalId: '', startedAt: at, completedAt: at, annotations: [] }
  const run: CheckRun = { id, name, headSha, by: CI, conclusion, workflowRun, ...details }
  repo.checkRuns.push(run)
  repo.announce('check_run', CI, () => ({ action: conclusion ? 'completed' : 'created', check_run: checkRunJson(run) }))
}

export function reportStatus(repo: RepositoryBase, sha: string, context: string, state: string): void {
  repo.statuses.push({ sha, context, state })
  repo.announce('status', CI, () => ({ sha, context, state }))
}
