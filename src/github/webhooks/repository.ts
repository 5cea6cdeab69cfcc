import { z } from 'zod'
import { isExtendablePath } from '../../config/paths.js'
import type { RepoEvent } from '../../core/event.js'
import { isReleaseTag } from '../../core/tags.js'
import { SHARED_REPO } from '../client/caches.js'
import * as shapes from '../client/shapes.js'
import { originOf, type Translator, type WebhookPayload } from './envelope.js'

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

export function repoEvent(payload: WebhookPayload, changed: RepoEvent['changed']): RepoEvent {
  return { kind: 'repo', ...originOf(payload), changed }
}

/** GitHub lists no more commits than this in a push. */
const LISTED_COMMITS = 2048
const OWNERS_FILE = /(^|\/)OWNERS(_ALIASES)?$|^(\.github\/|docs\/)?CODEOWNERS$/

export function fromPush(payload: WebhookPayload): RepoEvent | undefined {
  const { ref, forced, repository, commits } = push.parse(payload)
  if (ref.startsWith('refs/tags/') && isReleaseTag(ref.slice('refs/tags/'.length))) return repoEvent(payload, 'tags')
  const paths = commits.flatMap(({ added, modified, removed }) => [...added, ...modified, ...removed])
  const mayChangeConfig = forced || commits.length >= LISTED_COMMITS || paths.some(isExtendablePath)
  if (ref === `refs/heads/${repository.default_branch}` && mayChangeConfig) return repoEvent(payload, 'config')
  // A base that is rewound changes its pull requests' diffs, and they get no event of their own.
  const mayChangeVerdicts = forced || paths.some((path) => OWNERS_FILE.test(path))
  return ref.startsWith('refs/heads/') && mayChangeVerdicts ? repoEvent(payload, 'branch') : undefined
}

const organization = z.object({ organization: z.object({ login: z.string() }), sender: shapes.actor })

/** These actions take access away in an organisation. Like its shared config, that concerns all of its repositories. */
export function fromOrganization(...actions: string[]): Translator {
  return (payload, action) => {
    if (!actions.includes(action)) return undefined
    const { organization: owner, sender } = organization.parse(payload)
    return { kind: 'repo', repo: { owner: owner.login, name: SHARED_REPO }, actor: sender, changed: 'access' }
  }
}
