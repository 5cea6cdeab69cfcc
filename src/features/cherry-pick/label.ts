import type { Config } from '../../config/schema.js'
import { type Actor, isPlimsoll } from '../../core/actor.js'
import type { Item } from '../../core/item.js'
import { mayCommand } from '../../framework/commands/permission.js'
import type { RunContext } from '../../framework/context.js'

export const LABEL_PREFIX = 'cherry-pick/'

/** The branch that a label asks for. Unlike a label, a branch's name keeps its case. */
export function targetOfLabel(label: string, { labelNames }: Config): string | undefined {
  const name = label.toLowerCase().startsWith(LABEL_PREFIX) ? label : labelNames.key(label)
  return (labelNames.isUnder(label, LABEL_PREFIX) && name.slice(LABEL_PREFIX.length).trim()) || undefined
}

/** Each branch that a label asks for, and who last put it on. Whether they may ask is for the caller to look up. */
export async function labelledRequests(
  { number, labels }: Item,
  { config, reader, self }: RunContext,
): Promise<{ target: string; actor: Actor; at: number }[]> {
  const asking = labels.filter((label) => targetOfLabel(label, config) !== undefined)
  const events = asking.length > 0 ? await reader.labelEvents(number) : []
  return asking.flatMap((label) => {
    const last = events.findLast((event) => config.labelNames.has([event.label], label))
    const target = targetOfLabel(label, config)
    // A path label of ours speaks for nobody.
    if (!target || !last?.added || !mayCommand(last.actor, config) || isPlimsoll(last.actor, self)) return []
    return [{ target, actor: last.actor, at: last.at.getTime() }]
  })
}
