import type { LabelsEffect } from '../../core/plan.js'
import type { Situation } from '../feature.js'
import { recognize } from './recognize.js'
import { commandsFor } from './registry.js'

/** What the label commands in these texts ask for, whoever wrote them. */
export async function commandedLabels(
  texts: readonly string[],
  { event, config, reader }: Situation,
): Promise<LabelsEffect[]> {
  const commands = commandsFor(config)
  const effects: LabelsEffect[] = []
  for (const line of texts.flatMap((body) => recognize({ body }, commands, config))) {
    if (!('command' in line && line.command.isLabelCommand)) continue
    const { call, command } = line
    const request = { args: call.args, isUndo: call.name === command.undo, item: event.item, config, commands }
    const decision = await command.judge({ ...request, isException: false }, reader)
    effects.push(...(decision.effects ?? []).filter((effect) => effect.kind === 'labels'))
  }
  return effects
}
