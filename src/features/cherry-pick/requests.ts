import { type Actor, sameLogin } from '../../core/actor.js'
import { type Writing } from '../../core/item.js'
import { byNearness, nearest } from '../../core/nearest.js'
import { anyOf, code, oneLine } from '../../core/text.js'
import { unquoted } from '../../framework/commands/choices.js'
import { isCancel } from '../../framework/commands/parse.js'
import { pastCommands } from '../../framework/commands/past.js'
import { mayRun } from '../../framework/commands/permission.js'
import { type RunContext } from '../../framework/context.js'
import { labelledRequests } from './label.js'

export const MAX_BRANCHES = 10
/** Leaves room for our prefixes within GitHub's 255 bytes. */
const MAX_NAME_BYTES = 200
/** The rules of `git check-ref-format --branch`. */
const NOT_A_BRANCH = /[\s~^:?*[\\]|\.\.|@\{|\/\/|^[-./]|\/\.|\.lock(\/|$)|[./]$|^(@|HEAD)?$/

export function isBranchName(name: string): boolean {
  return !NOT_A_BRANCH.test(name) && oneLine(name) === name && Buffer.byteLength(name) <= MAX_NAME_BYTES
}

export function branchesIn(args: string): string[] {
  if (isCancel(args)) return []
  const names = args.split(' ').map((word) => unquoted(word.replace(/,$/, '')))
  return [...new Set(names.filter(Boolean))]
}

function readBranchNames({ reader }: RunContext): Promise<string[]> {
  return reader.cherryPicks.branchNames()
}

/** Markdown: why the pull request cannot be picked to that branch, if it cannot. */
export async function refusalFor(target: string, context: RunContext): Promise<string | undefined> {
  if (!isBranchName(target)) return `${code(target, 80)} is not a valid branch name.`
  const pull = await context.pull()
  if (target === pull.baseRef) return `${code(target)} is this pull request's own base.`
  if (await context.reader.cherryPicks.hasBranch(target)) return undefined

  const others = (await context.once(readBranchNames)).filter((name) => name !== pull.baseRef)
  const near = byNearness(target, others)
    .slice(0, 3)
    .filter((name) => nearest(target, [name]) !== undefined || name.includes(target) || target.endsWith(`/${name}`))
  const hint = near.length > 0 ? ` Did you mean ${anyOf(near.map((name) => code(name)))}?` : ''
  return `There is no branch ${code(target)}.${hint}`
}

export const PICK_COMMAND = { name: 'cherry-pick', audience: ['write'] } as const

interface Requests {
  /** Each branch that is asked for, and who last asked. */
  readonly requesters: ReadonlyMap<string, Actor>
  /** Asked for only in posts that someone other than their author has edited. */
  readonly edited: readonly string[]
}

/** The branches that the pull request's posts and labels now ask for. Nothing else records a request. */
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
  for (const { target, actor, at } of await labelledRequests(item, context)) {
    if (at <= writtenBy && (await mayRun(actor, PICK_COMMAND, item, context))) requesters.set(target, actor)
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
