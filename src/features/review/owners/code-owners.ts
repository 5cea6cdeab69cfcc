import { atLeast } from '../../../core/actor.js'
import { ifDenied } from '../../../core/errors.js'
import { isTeam } from '../../../core/people.js'
import type { Reader } from '../../../core/repository.js'
import type { CodeOwnersFile, CodeOwnersRule } from './codeowners-file.js'
import type { OwnersProblem } from './fields.js'
import type { Owners, Ownership } from './ownership.js'

/** Each costs a request. The rest are taken on trust until they approve, when anyone's access is looked up. */
const MAX_LOGINS = 30

type People = Pick<Reader, 'roleOf' | 'teamMembers' | 'loginOf'>

/** The logins that an owner in CODEOWNERS stands for, or why there are none. */
export type Resolved = { readonly owner: string } & ({ readonly logins: readonly string[] } | { readonly why: string })

/** What CODEOWNERS came to for one pull request. */
export interface CodeOwners {
  readonly resolved: readonly Resolved[]
  /** The owners of changed files who can approve nothing. */
  readonly unresolved: readonly OwnersProblem[]
  readonly skipped: readonly OwnersProblem[]
}

const isLogin = (owner: string): boolean => owner.startsWith('@') && !isTeam(owner)

export async function resolveOwners(owners: readonly string[], people: People): Promise<Resolved[]> {
  const resolved: Resolved[] = []
  for (const owner of owners) resolved.push(await resolve(owner, people))
  return resolved
}

async function resolve(owner: string, people: People): Promise<Resolved> {
  if (owner.startsWith('@') && isTeam(owner)) {
    const members = await people.teamMembers(owner.slice(1)).catch(ifDenied(undefined))
    if (members?.length) return { owner, logins: members.map((login) => login.toLowerCase()).sort() }
    const unseen = "is not a team of this organisation, or is hidden from this token, as all are from a workflow's"
    return { owner, why: members ? 'has no members' : unseen }
  }
  const login = isLogin(owner) ? owner.slice(1) : await people.loginOf(owner).catch(ifDenied(undefined))
  if (login === undefined) return { owner, why: 'is on no commit here that GitHub links to an account: write @login' }
  const role = await people.roleOf(login).catch(ifDenied(undefined))
  if (role && atLeast(role, 'write')) return { owner, logins: [login.toLowerCase()] }
  return { owner, why: role ? 'has no write access' : 'could not be looked up' }
}

/** Of these owners, those that are worth their requests. */
export function ownersToResolve(rules: readonly CodeOwnersRule[]): string[] {
  const named = [...new Set(rules.flatMap(({ owners }) => owners))]
  return [...named.filter(isLogin).slice(0, MAX_LOGINS), ...named.filter((owner) => !isLogin(owner))]
}

/** Each owner that stands for nobody, at the first line that names it. */
export function unresolvedIn(
  path: string,
  rules: readonly CodeOwnersRule[],
  resolved: readonly Resolved[],
): OwnersProblem[] {
  return resolved.flatMap((found) => {
    if (!('why' in found)) return []
    const line = rules.find(({ owners }) => owners.includes(found.owner))?.line ?? 1
    return [{ path, line, message: `${found.owner} ${found.why}` }]
  })
}

/** The ownership, with CODEOWNERS deciding those of the paths that the OWNERS files leave to anyone with write access. */
export async function withCodeOwners(
  ownership: Ownership,
  paths: readonly string[],
  people: People,
): Promise<{ ownership: Ownership; codeOwners?: CodeOwners }> {
  const open = paths.filter((path) => ownership.of(path).isWritersToApprove)
  const file = open.length > 0 ? ownership.codeOwnersFile() : undefined
  if (!file) return { ownership }

  const ruleOf = new Map(open.map((path) => [path, file.ruleFor(path)]))
  const rules = [...new Set(ruleOf.values())].filter((rule) => rule !== undefined).sort((a, b) => a.line - b.line)
  const resolved = await resolveOwners(ownersToResolve(rules), people)
  const logins = new Map(resolved.map((found) => [found.owner, 'logins' in found ? found.logins : []]))

  // Thousands of paths share a few answers.
  const shared = new Map<Owners, Map<CodeOwnersRule | undefined, Owners>>()
  const answers = new Map<string, Owners>()
  for (const [path, rule] of ruleOf) {
    const isOwned = file.isBroken ? path !== file.path : rule && (rule.isSkipped || rule.owners.length > 0)
    if (!isOwned) continue
    const inherited = ownership.of(path)
    const byRule = shared.get(inherited) ?? new Map<CodeOwnersRule | undefined, Owners>()
    const owners = byRule.get(rule) ?? ownersBy(rule, file, inherited, logins)
    shared.set(inherited, byRule.set(rule, owners))
    answers.set(path, owners)
  }
  return {
    ownership: {
      ...ownership,
      of: (path) => answers.get(path) ?? ownership.of(path),
      problems: [...ownership.problems, ...(file.isBroken ? file.problems : [])],
    },
    codeOwners: {
      resolved,
      unresolved: unresolvedIn(file.path, rules, resolved),
      skipped: file.isBroken ? [] : file.problems,
    },
  }
}

function ownersBy(
  rule: CodeOwnersRule | undefined,
  { path }: CodeOwnersFile,
  inherited: Owners,
  logins: ReadonlyMap<string, readonly string[]>,
): Owners {
  const loginsOf = (owner: string): readonly string[] => logins.get(owner) ?? [owner.slice(1)]
  const named = (rule?.owners ?? []).filter((owner) => loginsOf(owner).length > 0)
  const approvers = [...new Set(named.flatMap(loginsOf))]
  return {
    ...inherited,
    approvers,
    nearest: approvers,
    byNearness: [...inherited.byNearness, approvers],
    file: rule ? `${path}:${rule.line}` : path,
    isWritersToApprove: false,
    codeOwners: [...new Set(named.flatMap((owner) => (isTeam(owner) ? owner.slice(1) : loginsOf(owner))))],
  }
}
