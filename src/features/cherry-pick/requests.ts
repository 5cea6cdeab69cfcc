import type { Config } from '../../config/schema.js'
import { type Actor, sameLogin } from '../../core/actor.js'
import type { Writing } from '../../core/item.js'
import type { Command } from '../../framework/commands/command.js'
import { isHeard, permissionFor } from '../../framework/commands/permission.js'
import { MOST_COMMANDS, recognize } from '../../framework/commands/recognize.js'
import type { Situation } from '../../framework/feature.js'
import { isAmong } from '../../framework/permissions.js'
import { branchesIn, MOST_BRANCHES } from './branches.js'

export const PICK_COMMAND = { name: 'cherry-pick', audience: ['write'] } as const

export interface Requests {
  readonly standing: readonly string[]
  /** Who last asked for each of those. */
  readonly requesters: ReadonlyMap<string, Actor>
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
  const [requesters, doubtful] = [new Map<string, Actor>(), new Set<string>()]
  for (const post of await reader.cherryPicks.posts(event.item.number)) {
    const { author, lastWriter, writtenAt } = post
    const targets = writtenAt <= writtenBy ? targetsIn(post, commands, config) : []
    if (targets.length === 0) continue
    if (!(await isAmong(author, audience, { config, reader, author: event.item.author }))) continue
    for (const target of targets) {
      if (sameLogin(author.login, lastWriter.login)) requesters.set(target, author)
      else doubtful.add(target)
    }
  }
  return {
    standing: [...requesters.keys()],
    requesters,
    doubtful: [...doubtful].filter((target) => !requesters.has(target)),
  }
}

/** The branches that a post asks for, whether or not its author may. */
export function targetsIn({ body, author }: Writing, commands: readonly Command[], config: Config): string[] {
  const lines = isHeard(author, config) ? recognize({ body }, commands, config) : []
  if (lines.length > MOST_COMMANDS) return []
  return lines
    .flatMap((line) =>
      'command' in line && line.command.name === PICK_COMMAND.name ? [branchesIn(line.call.args)] : [],
    )
    .filter(({ length }) => length <= MOST_BRANCHES)
    .flat()
}
