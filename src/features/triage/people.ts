import { sameLogin } from '../../core/actor.js'
import { explainRefusals, isTeam, type Roster } from '../../core/people.js'
import { code } from '../../core/text.js'
import { defineCommand } from '../../framework/commands/command.js'
import { describeAudience, hasAllowList } from '../../framework/commands/permission.js'
import type { Command, CommandInfo, CommandInput, Decision, RunContext } from '../../framework/context.js'
import { isAllowed } from '../../framework/permissions.js'

const NAME = /^[a-z\d][\w-]{0,38}(?:\[bot\]|\/[\w.-]{1,100})?$/i
const JOINER = /^(?:and|or|also|plus|\/?cc|[&+/])$/i
const ASIDE = /\([^()@]*\)/g
/** As on GitHub, a mention ends at a dash, an emoji or an apostrophe. */
const MENTION_END = /(@[\w./-]*\w)(?='|[^\p{L}\p{N}\p{ASCII}])/gu
const FILLER = /^(?:to|please)$/i

interface PeopleFacts extends Pick<RunContext['event'], 'actor' | 'repo'> {
  readonly names: readonly string[]
  readonly mayRemoveOthers: boolean
}

export const assign = peopleCommand('assignees', {
  name: 'assign',
  usage: ['/assign [@USER…]', '/unassign [@USER…]'],
  summary:
    'Assigns or unassigns those people, or you if you name nobody. By default, unassigning someone else needs triage access.',
  examples: ['/assign', '/unassign @octocat'],
})

export const cc = peopleCommand('reviewers', {
  name: 'cc',
  usage: ['/cc [@USER|@ORG/TEAM…]', '/uncc [@USER|@ORG/TEAM…]'],
  summary:
    "Requests or withdraws a review by those people, or by you if you name nobody. By default, withdrawing someone else's needs triage access.",
  examples: ['/cc @octocat', '/uncc'],
  isForPulls: true,
})

/** A command, with its `/un` form, that changes the assignees or the requested reviewers. */
function peopleCommand(
  roster: Roster,
  info: Pick<CommandInfo, 'name' | 'usage' | 'summary' | 'examples' | 'isForPulls'>,
): Command {
  async function gather({ args, isUndo, config }: CommandInput, context: RunContext): Promise<PeopleFacts> {
    const { actor, repo } = context.event
    const names = namesIn(args, actor.login)
    const needsTriage = isUndo && !hasAllowList(info, config) && names.some((name) => !sameLogin(name, actor.login))
    return { actor, repo, names, mayRemoveOthers: !needsTriage || (await isAllowed(actor, ['triage'], context)) }
  }

  function refusalFor(name: string, { isUndo, item, config }: CommandInput, facts: PeopleFacts): string | undefined {
    if (!NAME.test(name)) return 'That is not a GitHub login.'
    if (isTeam(name) && roster === 'assignees') return 'A team cannot be assigned.'
    if (isTeam(name) && !sameLogin(name.slice(0, name.indexOf('/')), facts.repo.owner)) {
      return `Only a team of ${code(facts.repo.owner)} can review here.`
    }
    if (!isUndo && roster === 'reviewers' && sameLogin(name, item.author.login)) {
      return 'An author cannot review their own pull request.'
    }
    if (facts.mayRemoveOthers || sameLogin(name, facts.actor.login)) return undefined
    return `Only ${describeAudience(['triage'], config)} may remove someone else.`
  }

  function decide(input: CommandInput, facts: PeopleFacts): Decision {
    if (facts.names.length === 0) return { problem: 'It takes logins, or nothing for yourself.' }
    const judged = facts.names.map((name) => ({ name, why: refusalFor(name, input, facts) }))
    const names = judged.flatMap(({ name, why }) => (why ? [] : [name]))
    const [add, remove] = input.isUndo ? [[], names] : [names, []]
    const refusals = judged.flatMap(({ name, why }) => (why ? [{ name, why }] : []))
    return {
      effects: names.length > 0 ? [{ kind: 'people', roster, add, remove }] : [],
      problem: explainRefusals(refusals, input.isUndo),
    }
  }

  return defineCommand({ ...info, undo: `un${info.name}`, audience: ['anyone'], aspect: 'people', gather, decide })
}

/**
 * With no name, or `me`, it is the writer. Plain words after an `@name` are a remark, and so is a mention among them,
 * as in "@maya since @tom is away", unless it carries on the list, as in "@maya for the API and @tom for the docs".
 */
export function namesIn(args: string, writer: string): string[] {
  const spaced = (args || 'me').replace(ASIDE, ' ').replace(MENTION_END, '$1 ')
  const words = spaced.split(/[ ,;]+/).map((word) => word.replace(/[.!?:]{1,3}$/, ''))
  const names = new Map<string, string>()
  let hasMention = false
  let isRemark = false
  for (const [at, word] of words.entries()) {
    const isMention = word.startsWith('@')
    if (isMention && isRemark && !JOINER.test(words[at - 1] ?? '')) break
    if (word === '' || JOINER.test(word) || (!hasMention && FILLER.test(word))) continue
    const isLastOfList: boolean = !isRemark && words.slice(at + 1, at + 2).every((next) => /^(?:@|$)/.test(next))
    isRemark = hasMention && !isMention && !(sameLogin(word, 'me') && isLastOfList)
    hasMention ||= isMention
    const name = /^@?me$/i.test(word) ? writer : word.replace(/^@/, '')
    if (name && !isRemark) names.set(name.toLowerCase(), name)
  }
  return [...names.values()]
}
