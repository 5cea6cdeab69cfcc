import { z } from 'zod'
import { GitHubError } from '../../core/errors.js'
import { fullName, type Repo } from '../../core/item.js'
import type { Connection } from '../client/connection.js'
import { ifNotFound } from '../client/failures.js'

export interface RepositoryAccess {
  readonly isArchived: boolean
  readonly isPublic: boolean
  readonly isAdmin: boolean
  readonly defaultBranch: string
  /** Undefined for a token that is no person's, such as a workflow's. */
  readonly canPush: boolean | undefined
}

const access = z
  .object({
    archived: z.boolean(),
    private: z.boolean(),
    default_branch: z.string(),
    permissions: z.object({ pull: z.boolean(), push: z.boolean(), admin: z.boolean().optional() }).optional(),
  })
  .transform(
    ({ archived, private: isPrivate, default_branch, permissions }): RepositoryAccess => ({
      isArchived: archived,
      isPublic: !isPrivate,
      isAdmin: permissions?.admin ?? false,
      defaultBranch: default_branch,
      canPush: permissions?.pull ? permissions.push : undefined,
    }),
  )

export async function fetchAccess(connection: Connection, repo: Repo): Promise<RepositoryAccess> {
  const found = await connection
    .read('GET /repos/{owner}/{repo}', { owner: repo.owner, repo: repo.name }, access)
    .catch(ifNotFound(undefined))
  if (!found) throw new GitHubError(`there is no repository ${fullName(repo)}, or this token cannot see it`, 404)
  return found
}
