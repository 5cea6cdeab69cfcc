import type { FileContent } from '../../../core/source.js'
import { FormatError } from '../../../policy/formats/format-error.js'
import { parseGroups } from './aliases.js'
import type { Owners, Ownership } from './ownership.js'
import { OWNERS_ALIASES } from './read.js'

/**
 * The ownership, with nobody able to approve an OWNERS_ALIASES that adds them to an alias. An alias has a say in
 * directories where the root's approvers, who approve that file, have none.
 */
export function withoutNewMembers(ownership: Ownership, proposed: FileContent): Ownership {
  const barred = [...groupsIn(proposed)].flatMap(([name, members]) => {
    // While the base's file is broken, its aliases are unknown, and its repair must still be possible.
    const before = ownership.aliases(name) ?? members
    return members.filter((login) => !before.includes(login))
  })
  if (barred.length === 0) return ownership
  const owners = ownership.of(OWNERS_ALIASES)
  const others = (logins: readonly string[]): string[] => logins.filter((login) => !barred.includes(login))
  const narrowed: Owners = { ...owners, approvers: others(owners.approvers), nearest: others(owners.nearest), barred }
  return { ...ownership, of: (path) => (path === OWNERS_ALIASES ? narrowed : ownership.of(path)) }
}

/** A file that does not parse fails the gate by itself. */
function groupsIn(content: FileContent): Iterable<[string, string[]]> {
  try {
    return typeof content === 'string' ? parseGroups(content) : []
  } catch (error) {
    if (error instanceof FormatError) return []
    throw error
  }
}
