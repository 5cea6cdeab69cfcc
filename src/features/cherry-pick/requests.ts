import type { Config } from '../../config/schema.js'
import { type Actor, sameLogin } from '../../core/actor.js'
import type { Writing } from '../../core/item.js'
import { mayCommand, permissionFor } from '../../framework/commands/permission.js'
import { MAX_COMMANDS, recognize } from '../../framework/commands/recognize.js'
import type { Command, RunContext } from '../../framework/context.js'
import { isAllowed } from '../../framework/permissions.js'
import { branchesIn, MAX_BRANCHES } from './branches.js'

export const PICK_COMMAND = { name: 'cherry-pick', audience: ['write'] } as const

export interface Requests {
  readonly branches: readonly string[]
  /** Who last asked for each of those. */
  readonly requesters: ReadonlyMap<string, Actor>
  /** Asked for only in posts that someone other than their author has edited. */
  readonly edited: readonly string[]
}

/** The branches that the pull request's posts now ask for. Nothing else records a request. */
export async function gatherRequests(
  { event, config, reader }: RunContext,
  commands: readonly Command[],
  writtenBy = Number.POSITIVE_INFINITY,
): Promise<Requests> {
  const { audience } = permissionFor(PICK_COMMAND, config)
  const [requesters, edited] = [new Map<string, Actor>(), new Set<string>()]
  for (const post of await reader.cherryPicks.posts(event.item.number)) {
    const { author, lastWriter, writtenAt } = post
    const targets = writtenAt <= writtenBy ? targetsIn(post, commands, config) : []
    if (targets.length === 0) continue
    if (!(await isAllowed(author, audience, { config, reader, author: event.item.author }))) continue
    for (const target of targets) {
      if (sameLogin(author.login, lastWriter.login)) requesters.set(target, author)
      else edited.add(target)
    }
  }
  return {
    branches: [...requesters.keys()],
    requesters,
    edited: [...edited].filter((target) => !requesters.has(target)),
  }
}

/** The branches that a post asks for, whether or not its author may. */
export function targetsIn({ body, author }: Writing, commands: readonly Command[], config: Config): string[] {
  const lines = mayCommand(author, config) ? recognize({ body }, commands, config) : []
  if (lines.length > MAX_COMMANDS) return []
  return lines
    .flatMap((line) =>
      'command' in line && line.command.name === PICK_COMMAND.name ? [branchesIn(line.call.args)] : [],
    )
    .filter(({ length }) => length <= MAX_BRANCHES)
    .flat()
}
