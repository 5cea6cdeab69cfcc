import type { Writing } from '../../core/item.js'
import type { LabelsEffect } from '../../core/plan.js'
import { commandsFor } from '../../features/registry.js'
import type { Situation } from '../feature.js'
import { isAmong } from '../permissions.js'
import { isHeard, permissionFor } from './permission.js'
import { MOST_COMMANDS, recognize } from './recognize.js'

/** What the label commands in these posts did to `labels`, going by who may run them today. */
export async function commandedLabels(
  labels: readonly string[],
  posts: readonly Writing[],
  situation: Situation,
): Promise<LabelsEffect[]> {
  const { config, reader } = situation
  const { item } = situation.event
  const { labelNames } = config
  const commands = commandsFor(config)
  const concerns = (effect: LabelsEffect): boolean =>
    labels.some((label) => labelNames.has(effect.add, label) || labelNames.isRemovedBy(effect, label))

  const found: LabelsEffect[] = []
  for (const { author, body } of posts) {
    const lines = isHeard(author, config) ? recognize({ body }, commands, config) : []
    for (const line of lines.length > MOST_COMMANDS ? [] : lines) {
      if (!('command' in line && line.command.aspect === 'labels')) continue
      const { call, command } = line
      const request = {
        args: call.args,
        isUndo: call.name === command.undo,
        item,
        config,
        commands,
        isException: false,
      }
      const { effects = [] } = await command.judge(request, {
        ...situation,
        event: { ...situation.event, actor: author },
      })
      const relevant = effects.filter((effect) => effect.kind === 'labels').filter(concerns)
      const { audience } = permissionFor(command, config)
      if (relevant.length > 0 && (await isAmong(author, audience, { config, reader, author: item.author }))) {
        found.push(...relevant)
      }
    }
  }
  return found
}
