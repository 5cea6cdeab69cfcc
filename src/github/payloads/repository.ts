import { z } from 'zod'
import { isConfigPath } from '../../config/paths.js'
import type { RepoEvent } from '../../core/event.js'
import { originOf, type Payload } from './envelope.js'

const push = z.object({
  ref: z.string(),
  forced: z.boolean().optional(),
  repository: z.object({ default_branch: z.string() }),
  commits: z.array(
    z.object({
      added: z.array(z.string()).default([]),
      modified: z.array(z.string()).default([]),
      removed: z.array(z.string()).default([]),
    }),
  ),
})

export function repoEvent(payload: Payload, changed: RepoEvent['changed']): RepoEvent {
  return { kind: 'repo', ...originOf(payload), changed }
}

export function fromPush(payload: Payload): RepoEvent | undefined {
  return mayChangeConfig(push.parse(payload)) ? repoEvent(payload, 'config') : undefined
}

/** GitHub lists no more commits than this in a push. */
const LISTED_COMMITS = 2048

function mayChangeConfig({ ref, forced, repository, commits }: z.output<typeof push>): boolean {
  if (ref !== `refs/heads/${repository.default_branch}`) return false
  if (forced || commits.length >= LISTED_COMMITS) return true
  return commits.some(({ added, modified, removed }) =>
    [added, modified, removed].some((paths) => paths.some(isConfigPath)),
  )
}
