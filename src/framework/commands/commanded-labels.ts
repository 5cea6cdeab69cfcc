import type { Writing } from '../../core/item.js'
import type { LabelsEffect } from '../../core/label-names.js'
import type { RunContext } from '../context.js'
import { isAllowed } from '../permissions.js'
import { mayCommand, permissionFor } from './permission.js'
import { MAX_COMMANDS, recognize } from './recognize.js'

/** What the label commands in these posts did to `labels`, going by who may run them today. */
export async function commandedLabels(
  labels: readonly string[],
  posts: readonly Writing[],
  context: RunContext,
): Promise<LabelsEffect[]> {
  const { config, commands, reader } = context
  const { item } = context.event
  const { labelNames } = config
  const concerns = (effect: LabelsEffect): boolean =>
    labels.some((label) => labelNames.has(effect.add, label) || labelNames.isRemovedBy(effect, label))

  const found: LabelsEffect[] = []
  for (const { author, body } of posts) {
    const lines = mayCommand(author, config) ? recognize({ body }, commands, config) : []
    for (const line of lines.length > MAX_COMMANDS ? [] : lines) {
      if (!('command' in line && line.command.aspect === 'labels')) continue
      const { call, command } = line
      const input = {
        args: call.args,
        isUndo: call.name === command.undo,
        item,
        config,
        commands,
        isException: false,
      }
      const { effects = [] } = await command.judge(input, {
        ...context,
        event: { ...context.event, actor: author },
      })
      const relevant = effects.filter((effect) => effect.kind === 'labels').filter(concerns)
      const { audience } = permissionFor(command, config)
      if (relevant.length > 0 && (await isAllowed(author, audience, { config, reader, author: item.author }))) {
        found.push(...relevant)
      }
    }
  }
  return found
}
