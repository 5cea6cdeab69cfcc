import { ifRefused } from '../../../core/errors.js'
import type { Reader } from '../../../core/repository.js'
import { count } from '../../../core/text.js'
import { ownersToResolve, resolveOwners, unresolvedIn } from '../../../features/review/owners/code-owners.js'
import { CODEOWNERS_PATHS, findCodeOwners } from '../../../features/review/owners/codeowners-file.js'
import type { OwnersProblem } from '../../../features/review/owners/fields.js'
import type { RepoConnection } from '../../../github/client/repo-connection.js'
import { GitData } from '../../../github/git-data.js'
import { type Diagnosis, ok, problem, warning } from './diagnosis.js'

const MAX_NAMED = 10

/** What CODEOWNERS on the default branch comes to, as this token sees it. Nothing if there is none. */
export async function diagnoseCodeOwners(
  reader: Reader,
  connection: RepoConnection,
  branch: string,
  isReviewOn: boolean,
): Promise<Diagnosis[]> {
  // An empty repository has no branch.
  const tip = await new GitData(connection).tipOf(branch).catch(ifRefused(undefined))
  const contents = tip === undefined ? [] : await reader.filesAt(tip, CODEOWNERS_PATHS)
  const file = findCodeOwners((path) => contents[CODEOWNERS_PATHS.findIndex((each) => each === path)] ?? null)
  if (!file) return []
  const rules = file.rules.filter(({ isSkipped }) => !isSkipped)
  const found = `${file.path} has ${count(rules.length, 'rule')}`
  if (!isReviewOn) return [ok('owners', `${found}, which Plimsoll would follow with review.enabled.`)]

  const fix = 'Correct it on the default branch.'
  if (file.isBroken) return file.problems.map((each) => problem('owners', `Nobody can approve: ${located(each)}.`, fix))
  const unresolved = unresolvedIn(file.path, rules, await resolveOwners(ownersToResolve(rules), reader))
  const grant = 'Correct the name, or give them write access. Teams need a token that can read the organisation.'
  return [
    ok('owners', `${found}.`),
    ...warnings('This line is skipped', file.problems, fix),
    ...warnings('This owner cannot approve', unresolved, grant),
  ]
}

function warnings(what: string, problems: readonly OwnersProblem[], fix: string): Diagnosis[] {
  const shown = problems.slice(0, MAX_NAMED).map((each) => warning('owners', `${what}: ${located(each)}.`, fix))
  const more = problems.length - shown.length
  return more > 0 ? [...shown, warning('owners', `And ${more} more like it.`, fix)] : shown
}

function located({ path, line, message }: OwnersProblem): string {
  return `${path}:${line}: ${message}`
}
