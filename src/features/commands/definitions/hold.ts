import { HOLD } from '../../../core/labels.js'
import { allOf, code } from '../../../core/text.js'
import { isAmong } from '../../standing.js'
import { defineCommand, type Request } from '../command.js'
import { gatherHolders, isCancel } from '../holders.js'
import { describeAudience, hasAllowList } from '../permission.js'

const isLift = ({ isUndo, args }: Request): boolean => isUndo || isCancel(args)

export const hold = defineCommand({
  name: 'hold',
  undo: 'unhold',
  usage: ['/hold [REASON]', '/unhold', '/hold cancel'],
  summary: 'Adds or removes `do-not-merge/hold`. By default an author lifts only a hold that is theirs alone.',
  examples: ['/hold until the schema lands', '/unhold', '/hold cancel'],
  audience: ['author', 'triage'],
  owns: [HOLD],
  isForPulls: true,
  aspect: 'labels',
  async gather(request, situation) {
    const { config, commands } = request
    if (!isLift(request) || hasAllowList({ name: 'hold' }, config)) return undefined
    if (await isAmong(situation.event.actor, ['triage'], situation)) return undefined
    const isOn = config.labelNames.has(await situation.labels(), HOLD)
    return { isOn, ...(await gatherHolders(commands, situation)) }
  },
  decide(request, holders) {
    if (!isLift(request)) return { effects: [{ kind: 'labels', add: [HOLD], remove: [] }] }
    if (!holders || (holders.others.length === 0 && (holders.isAuthors || !holders.isOn))) {
      return { effects: [{ kind: 'labels', add: [], remove: [HOLD] }] }
    }
    const others = [...new Set(holders.others.map(({ login }) => code(login)))]
    const why = others.length > 0 ? `${allOf(others)} asked for this one` : 'nothing shows that you set this one'
    const who = describeAudience(['triage'], request.config)
    return { problem: `An author lifts only a hold that is theirs alone, and ${why}. Ask ${who}.` }
  },
})
