import type { Config } from '../../config/schema.js'
import type { Writing } from '../../core/item.js'
import type { LabelsEffect } from '../../core/label-names.js'
import type { Command, RunContext } from '../context.js'
import { mayCommand, mayRun } from './permission.js'
import { type Invocation, MAX_COMMANDS, recognize } from './recognize.js'

// Most commands leave no record but their post: a comment, a review or a description. It is read as it stands today.

/** The commands that would run if this text were posted now. */
export function commandsIn(body: string, commands: readonly Command[], config: Config): Invocation[] {
  const lines = recognize({ body }, commands, config)
  return lines.length > MAX_COMMANDS ? [] : lines.filter((line) => 'command' in line)
}

/** The commands in these posts, in order. Whether their authors may run them costs a request, so the caller asks. */
export function pastCommands<Post extends Writing>(
  posts: readonly Post[],
  { commands, config }: Pick<RunContext, 'commands' | 'config'>,
): (Invocation & { readonly post: Post })[] {
  return posts
    .filter(({ author }) => mayCommand(author, config))
    .flatMap((post) => commandsIn(post.body, commands, config).map((invocation) => ({ ...invocation, post })))
}

/** What the label commands in these posts did to `labels`, going by who may run them today. */
export async function commandedLabels(
  labels: readonly string[],
  posts: readonly Writing[],
  context: RunContext,
): Promise<LabelsEffect[]> {
  const { event, config, commands } = context
  const { item } = event
  const concerns = (effect: LabelsEffect): boolean =>
    labels.some((label) => config.labelNames.has(effect.add, label) || config.labelNames.isRemovedBy(effect, label))

  const found: LabelsEffect[] = []
  for (const { call, command, post } of pastCommands(posts, context)) {
    if (command.aspect !== 'labels') continue
    const input = { args: call.args, isUndo: call.name === command.undo, item, config, commands, isException: false }
    const { effects = [] } = await command.judge(input, { ...context, event: { ...event, actor: post.author } })
    const relevant = effects.filter((effect) => effect.kind === 'labels').filter(concerns)
    if (relevant.length > 0 && (await mayRun(post.author, command, item, context))) found.push(...relevant)
  }
  return found
}
