import { hasGate } from '../../config/schema.js'
import { sameLogin } from '../../core/actor.js'
import { HOLD } from '../../core/labels.js'
import { allOf, code } from '../../core/text.js'
import { type Decision, defineCommand, type Request } from '../../framework/commands/command.js'
import { describeAudience, hasAllowList } from '../../framework/commands/permission.js'
import { isAmong } from '../../framework/permissions.js'
import { isOwner } from '../review/command-checks.js'
import { gatherHolders, holdFields, isCancel } from './hold-owners.js'

const isLift = ({ isUndo, args }: Request): boolean => isUndo || isCancel(args)

export const hold = defineCommand({
  name: 'hold',
  undo: 'unhold',
  usage: ['/hold [REASON]', '/unhold', '/hold cancel'],
  summary: 'Adds or removes `do-not-merge/hold`. By default, lifting a hold that is not yours alone takes triage.',
  examples: ['/hold until the schema lands', '/unhold', '/hold cancel'],
  audience: ['author', 'triage'],
  exception: { who: 'with review on, owners of a changed file', applies: (_, situation) => isOwner(situation) },
  owns: [HOLD],
  isForPulls: true,
  aspect: 'labels',
  async gather(request, situation) {
    const { config, commands, item } = request
    const { actor, post } = situation.event
    if (hasAllowList({ name: 'hold' }, config)) return {}
    if (!isLift(request)) {
      // The gate reads the pull request anyway.
      const { labels } = hasGate(config) ? await situation.pull() : item
      const isSecond = config.labelNames.has(labels, HOLD) && !sameLogin(actor.login, item.author.login)
      return { record: isSecond && post ? holdFields(actor, post) : undefined }
    }
    if (await isAmong(actor, ['triage'], situation)) return {}
    const isOn = config.labelNames.has(await situation.labels(), HOLD)
    return { holders: { isOn, ...(await gatherHolders(commands, situation, (who) => isOwner(situation, who))) } }
  },
  decide(request, { record, holders }): Decision {
    if (!isLift(request)) {
      const answer = 'This was on hold already. The hold is now yours too, so its author cannot lift it.'
      return { effects: [{ kind: 'labels', add: [HOLD], remove: [] }], ...(record && { answer, record }) }
    }
    if (!holders || (holders.others.length === 0 && (holders.isOwn || !holders.isOn))) {
      return { effects: [{ kind: 'labels', add: [], remove: [HOLD] }] }
    }
    const others = [...new Set(holders.others.map(({ login }) => code(login)))]
    const why = others.length > 0 ? `${allOf(others)} asked for this one` : 'nothing shows that you set this one'
    const who = describeAudience(['triage'], request.config)
    const lifter = request.isException ? 'An owner' : 'An author'
    return { problem: `${lifter} lifts only a hold that is theirs alone, and ${why}. Ask ${who}.` }
  },
})
