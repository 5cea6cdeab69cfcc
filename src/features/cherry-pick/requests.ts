import { sameLogin } from '../../core/actor.js'
import type { Command } from '../commands/command.js'
import { isHeard, permissionFor } from '../commands/permission.js'
import { MOST_COMMANDS, recognize } from '../commands/recognize.js'
import type { Situation } from '../feature.js'
import { isAmong } from '../standing.js'
import { branchesIn, MOST_BRANCHES } from './branches.js'

export const PICK_COMMAND = { name: 'cherry-pick', audience: ['write'] } as const

export interface Requests {
  readonly standing: readonly string[]
  /** Asked for only in posts that someone other than their author has edited. */
  readonly doubtful: readonly string[]
}

/** The branches that the pull request's posts now ask for. Nothing else records a request. */
export async function gatherRequests(
  { event, config, reader }: Situation,
  commands: readonly Command[],
  writtenBy = Number.POSITIVE_INFINITY,
): Promise<Requests> {
  const { audience } = permissionFor(PICK_COMMAND, config)
  const [standing, doubtful] = [new Set<string>(), new Set<string>()]
  for (const { body, author, lastWriter, writtenAt } of await reader.cherryPicks.posts(event.item.number)) {
    const lines = writtenAt <= writtenBy && isHeard(author, config) ? recognize({ body }, commands, config) : []
    const targets = lines
      .flatMap((line) =>
        'command' in line && line.command.name === PICK_COMMAND.name ? [branchesIn(line.call.args)] : [],
      )
      .filter(({ length }) => length <= MOST_BRANCHES)
      .flat()
    if (targets.length === 0 || lines.length > MOST_COMMANDS) continue
    if (!(await isAmong(author, audience, { config, reader, author: event.item.author }))) continue
    for (const target of targets) (sameLogin(author.login, lastWriter.login) ? standing : doubtful).add(target)
  }
  return { standing: [...standing], doubtful: [...doubtful].filter((target) => !standing.has(target)) }
}
