import { isTeam } from '../core/people.js'
import type { FileContent } from '../core/source.js'
import { allOf, count } from '../core/text.js'
import { CODEOWNERS_PATHS, findCodeOwners } from '../features/review/owners/codeowners-file.js'
import { FormatError } from '../policy/formats/format-error.js'
import type { Checkout } from './checkout.js'

const MAX_NAMED = 10

/** What there is to say of the repository's CODEOWNERS. Nothing if it has none. */
export function codeOwnersReport(checkout: Checkout): string[] {
  const file = findCodeOwners((path) => contentOf(checkout, path))
  if (!file) return []
  const rules = file.rules.filter(({ isSkipped }) => !isSkipped)
  const owners = [...new Set(rules.flatMap((rule) => rule.owners))]
  const teams = owners.filter((owner) => owner.startsWith('@') && isTeam(owner))
  const unused = CODEOWNERS_PATHS.filter((path) => path !== file.path && checkout.paths.includes(path))
  const problems = file.problems.map(
    ({ path, line, message }) => `${path}:${line}: ${file.isBroken ? 'not read' : 'skipped'}: ${message}`,
  )
  return [
    `${file.path} has ${count(rules.length, 'rule')} and ${count(owners.length, 'owner')}`,
    ...(unused.length > 0 ? [`it comes before ${allOf(unused)}, which GitHub and Plimsoll ignore`] : []),
    ...(teams.length > 0
      ? [
          `it names ${count(teams.length, 'team')}: the Action needs a token input that can read the organisation's members`,
        ]
      : []),
    ...problems.slice(0, MAX_NAMED),
    ...(problems.length > MAX_NAMED ? [`and ${count(problems.length - MAX_NAMED, 'more skipped line')}`] : []),
  ]
}

function contentOf(checkout: Checkout, path: string): FileContent {
  try {
    return checkout.paths.includes(path) ? checkout.read(path) : null
  } catch (error) {
    if (!(error instanceof FormatError)) throw error
    return { unreadable: error.message }
  }
}
