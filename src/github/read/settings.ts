// How a repository is set up, for `plimsoll doctor`.

import { z } from 'zod'
import { ifNotFound } from '../../core/errors.js'
import { noSuchRepository } from '../client/failures.js'
import { inRepository, type RepoConnection } from '../client/repo-connection.js'
import { BLOB_FIELDS, blob } from '../client/shapes.js'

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

export async function fetchAccess(connection: RepoConnection): Promise<RepositoryAccess> {
  const found = await connection.read('GET /repos/{owner}/{repo}', {}, access).catch(ifNotFound(undefined))
  if (!found) throw noSuchRepository(connection.repo)
  return found
}

const branchSummary = z.object({
  protected: z.boolean(),
  protection: z
    .object({
      enabled: z.boolean().optional(),
      required_status_checks: z
        .object({ enforcement_level: z.string().optional(), contexts: z.array(z.string()) })
        .optional(),
    })
    .optional(),
})

const branchRules = z.array(
  z.object({
    parameters: z.object({ required_status_checks: z.array(z.object({ context: z.string() })).optional() }).nullish(),
  }),
)

/**
 * The checks that classic branch protection requires, or undefined if GitHub does not show them. The branch's own
 * summary takes contents (read), where the call for its protection takes administration.
 */
export async function fetchProtectedChecks(connection: RepoConnection, branch: string): Promise<string[] | undefined> {
  const found = await connection.read('GET /repos/{owner}/{repo}/branches/{branch}', { branch }, branchSummary)
  const required = found.protection?.required_status_checks
  if (required) return required.enforcement_level === 'off' ? [] : required.contexts
  // A ruleset sets `protected` too.
  return found.protected && found.protection?.enabled !== false ? undefined : []
}

/** The checks that active rulesets require, the organisation's included. It takes only metadata (read). */
export async function fetchRulesetChecks(connection: RepoConnection, branch: string): Promise<string[]> {
  const rules = await connection.list('GET /repos/{owner}/{repo}/rules/branches/{branch}', { branch }, branchRules)
  return rules.flatMap(({ parameters }) => parameters?.required_status_checks ?? []).map(({ context }) => context)
}

const POLICIES = '/repos/{owner}/{repo}/actions/policies'

const summaries = z
  .object({ policies: z.array(z.object({ id: z.number(), enforcement: z.string() })) })
  .transform(({ policies }) => policies)

const paths = z.array(z.string()).default([])
const policy = z.object({
  conditions: z.object({ workflow_path: z.object({ include: paths, exclude: paths }).optional() }).nullish(),
  rules: z
    .array(z.object({ parameters: z.object({ allowed_events: z.array(z.string()).optional() }).nullish() }))
    .default([]),
})

export interface EventPolicy {
  /** Workflows' paths or globs, or `~ALL`. None is all. */
  readonly include: readonly string[]
  readonly exclude: readonly string[]
  readonly allowedEvents: readonly string[]
}

/** The active Actions policies that restrict events. Only an administrator may read them. */
export async function fetchEventPolicies(connection: RepoConnection): Promise<EventPolicy[]> {
  const found: EventPolicy[] = []
  for (const { id, enforcement } of await connection.list(`GET ${POLICIES}`, {}, summaries)) {
    if (enforcement !== 'active') continue
    const { conditions, rules } = await connection.read(`GET ${POLICIES}/{id}`, { id }, policy)
    const allowedEvents = rules.find(({ parameters }) => parameters?.allowed_events)?.parameters?.allowed_events
    if (allowedEvents) found.push({ include: [], exclude: [], ...conditions?.workflow_path, allowedEvents })
  }
  return found
}

/** A small text file, or undefined if there is none. */
export async function fetchDefaultBranchFile(connection: RepoConnection, path: string): Promise<string | undefined> {
  const query = inRepository(
    'DefaultBranchFile',
    '$expression: String!',
    `object(expression: $expression) { ${BLOB_FIELDS} }`,
  )
  const answer = z.object({ object: blob.nullable() })
  return (await connection.queryRepository(query, { expression: `HEAD:${path}` }, answer)).object?.text ?? undefined
}

const MERGE_SETTINGS = inRepository(
  'MergeSettings',
  '',
  'merge: mergeCommitAllowed squash: squashMergeAllowed rebase: rebaseMergeAllowed mergeQueue { id }',
)
const mergeSettings = z
  .object({ merge: z.boolean(), squash: z.boolean(), rebase: z.boolean(), mergeQueue: z.object({}).nullable() })
  .transform(({ mergeQueue, ...methods }) => ({ methods, hasQueue: mergeQueue !== null }))

/** The methods that the repository allows, and whether its default branch has a merge queue. */
export function fetchMergeSettings(connection: RepoConnection): Promise<z.output<typeof mergeSettings>> {
  return connection.queryRepository(MERGE_SETTINGS, {}, mergeSettings)
}
