import { type Actor, sameLogin } from '../../core/actor.js'
import type { Writing } from '../../core/item.js'
import { pastCommands } from '../../framework/commands/past.js'
import { mayRun } from '../../framework/commands/permission.js'
import type { RunContext } from '../../framework/context.js'
import { branchesIn, MAX_BRANCHES } from './branches.js'

export const PICK_COMMAND = { name: 'cherry-pick', audience: ['write'] } as const

interface Requests {
  /** Each branch that is asked for, and who last asked. */
  readonly requesters: ReadonlyMap<string, Actor>
  /** Asked for only in posts that someone other than their author has edited. */
  readonly edited: readonly string[]
}

/** The branches that the pull request's posts now ask for. Nothing else records a request. */
export async function gatherRequests(context: RunContext, writtenBy = Number.POSITIVE_INFINITY): Promise<Requests> {
  const { item } = context.event
  const [requesters, edited] = [new Map<string, Actor>(), new Set<string>()]
  for (const post of await context.reader.cherryPicks.posts(item.number)) {
    const { author, lastWriter, writtenAt } = post
    const targets = writtenAt <= writtenBy ? targetsIn(post, context) : []
    if (targets.length === 0 || !(await mayRun(author, PICK_COMMAND, item, context))) continue
    for (const target of targets) {
      if (sameLogin(author.login, lastWriter.login)) requesters.set(target, author)
      else edited.add(target)
    }
  }
  return { requesters, edited: [...edited].filter((target) => !requesters.has(target)) }
}

/** The branches that a post asks for, whether or not its author may. */
export function targetsIn(post: Writing, context: Pick<RunContext, 'commands' | 'config'>): string[] {
  return pastCommands([post], context)
    .filter(({ command }) => command.name === PICK_COMMAND.name)
    .map(({ call }) => branchesIn(call.args))
    .flatMap((targets) => (targets.length > MAX_BRANCHES ? [] : targets))
}
