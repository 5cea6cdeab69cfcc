import { hasGate } from '../../config/schema.js'
import { sameLogin } from '../../core/actor.js'
import { HOLD } from '../../core/labels.js'
import { allOf, code } from '../../core/text.js'
import { defineCommand } from '../../framework/commands/command.js'
import { isCancel } from '../../framework/commands/parse.js'
import { describeAudience, hasAllowList } from '../../framework/commands/permission.js'
import type { CommandInput, Decision } from '../../framework/context.js'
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
      // The gate reads the pull request anyway.
      const { labels } = hasGate(config) ? await context.pull() : item
      const isSecond = config.labelNames.has(labels, HOLD) && !sameLogin(actor.login, item.author.login)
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
