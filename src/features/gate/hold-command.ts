import { hasGate } from '../../config/schema.js'
import { sameLogin } from '../../core/actor.js'
import { HOLD } from '../../core/labels.js'
import { allOf, code } from '../../core/text.js'
import { defineCommand } from '../../framework/commands/command.js'
import { isCancel } from '../../framework/commands/parse.js'
import { pastCommands } from '../../framework/commands/past.js'
import { describeAudience, hasAllowList } from '../../framework/commands/permission.js'
import type { CommandInput, Decision, RunContext } from '../../framework/context.js'
import { isAllowed } from '../../framework/permissions.js'
import { isOwner } from '../review/gather.js'
import { gatherHoldOwners } from './hold-owners.js'

const isLift = ({ isUndo, args }: CommandInput): boolean => isUndo || isCancel(args)

export const hold = defineCommand({
  name: 'hold',
  undo: 'unhold',
  usage: ['/hold [REASON]', '/unhold', '/hold cancel'],
  summary:
    'Adds or removes `do-not-merge/hold`. By default, you need triage access to lift a hold that someone else asked for.',
  examples: ['/hold until the schema lands', '/unhold', '/hold cancel'],
  audience: ['author', 'triage'],
  exception: { who: 'with review on, owners of a changed file', applies: (_, context) => isOwner(context) },
  owns: [HOLD],
  isForPulls: true,
  aspect: 'labels',
  async gather(input, context) {
    const { config, item } = input
    const { actor, post } = context.event
    if (hasAllowList({ name: 'hold' }, config)) return {}
    if (!isLift(input)) {
      const isSecond = !sameLogin(actor.login, item.author.login) && (await hasOtherHold(input, context))
      // A hold on top of another changes no label, and its comment can be edited or deleted, so our reply records it.
      return { record: isSecond && post ? { hold: actor.login, at: String(post.writtenAt) } : undefined }
    }
    if (await isAllowed(actor, ['triage'], context)) return {}
    const isOn = config.labelNames.has(await context.labels(), HOLD)
    return { holdOwners: { isOn, ...(await gatherHoldOwners(context)) } }
  },
  decide(input, { record, holdOwners }): Decision {
    if (!isLift(input)) {
      const answer = 'This was on hold already. The hold is now yours too, so its author cannot lift it.'
      return { effects: [{ kind: 'labels', add: [HOLD], remove: [] }], ...(record && { answer, record }) }
    }
    if (!holdOwners || (holdOwners.others.length === 0 && (holdOwners.isOwn || !holdOwners.isOn))) {
      return { effects: [{ kind: 'labels', add: [], remove: [HOLD] }] }
    }
    const others = [...new Set(holdOwners.others.map(({ login }) => code(login)))]
    const why = others.length > 0 ? `${allOf(others)} asked for this one` : 'nothing shows that you set this one'
    const who = describeAudience(['triage'], input.config)
    const lifter = input.isException ? 'An owner' : 'An author'
    return { problem: `${lifter} lifts only a hold that is theirs alone, and ${why}. Ask ${who}.` }
  },
})

/** Whether the label is on, or the author's own `/hold` has crossed with this one. The gate reads all that anyway. */
async function hasOtherHold({ item, config }: CommandInput, context: RunContext): Promise<boolean> {
  if (!hasGate(config)) return config.labelNames.has(item.labels, HOLD)
  if (config.labelNames.has((await context.pull()).labels, HOLD)) return true
  const last = pastCommands(await context.comments(), context).findLast(({ command }) => command.name === 'hold')
  return last?.call.name === 'hold' && !isCancel(last.call.args) && sameLogin(last.post.author.login, item.author.login)
}
