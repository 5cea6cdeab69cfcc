import { z } from 'zod'
import type { Repo } from '../../core/item.js'
import type { Connection } from '../client/connection.js'

const BRANCH = z.object({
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

const RULES = z.array(
  z.object({
    parameters: z.object({ required_status_checks: z.array(z.object({ context: z.string() })).optional() }).nullish(),
  }),
)

/**
 * The checks that classic branch protection requires, or undefined if GitHub does not show them. The branch's own
 * summary takes contents (read), where the call for its protection takes administration.
 */
export async function fetchProtectedChecks(
  connection: Connection,
  { owner, name: repo }: Repo,
  branch: string,
): Promise<string[] | undefined> {
  const found = await connection.read('GET /repos/{owner}/{repo}/branches/{branch}', { owner, repo, branch }, BRANCH)
  const required = found.protection?.required_status_checks
  if (required) return required.enforcement_level === 'off' ? [] : required.contexts
  // A ruleset sets `protected` too.
  return found.protected && found.protection?.enabled !== false ? undefined : []
}

/** The checks that active rulesets require, the organisation's included. It takes only metadata (read). */
export async function fetchRulesetChecks(
  connection: Connection,
  { owner, name: repo }: Repo,
  branch: string,
): Promise<string[]> {
  const rules = await connection.list(
    'GET /repos/{owner}/{repo}/rules/branches/{branch}',
    { owner, repo, branch },
    RULES,
  )
  return rules.flatMap(({ parameters }) => parameters?.required_status_checks ?? []).map(({ context }) => context)
}
