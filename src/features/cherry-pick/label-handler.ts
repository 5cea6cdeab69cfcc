import { isPlimsoll } from '../../core/actor.js'
import { hashOf } from '../../core/check.js'
import { markerOf } from '../../core/marker.js'
import { code } from '../../core/text.js'
import { CommandEvaluator } from '../../framework/commands/evaluator.js'
import { isEnabled, mayCommand } from '../../framework/commands/permission.js'
import { replyBody } from '../../framework/commands/reply.js'
import { type Handler, isOnPull } from '../../framework/feature.js'
import { cherryPick } from './command.js'
import { ourComments, pickAll } from './handler.js'
import { targetOfLabel } from './label.js'

/** Putting the label `cherry-pick/BRANCH` on is judged, and answered, as that command would be. */
export const cherryPickLabel: Handler = {
  name: 'cherry-pick label',
  on: ['labeled'],
  when: isOnPull,
  async handle(context, writes) {
    const { event, config, self } = context
    const { actor, label = '', at } = event
    const target = targetOfLabel(label, config)
    if (!target || !isEnabled(cherryPick, config) || !mayCommand(actor, config) || isPlimsoll(actor, self)) return {}
    if (!config.labelNames.has((await context.pull()).labels, label)) return {}
    const post = { id: `label-${hashOf([label, actor.login, at])}`, body: '', writtenAt: at }
    if ((await ourComments(context)).some((body) => markerOf(body)?.fields.to === post.id)) return {}

    const line = { call: { name: cherryPick.name, args: target }, command: cherryPick }
    const { answer, problem, request } = await new CommandEvaluator(context, [cherryPick]).evaluate(line)
    const lines = [
      ...(answer ? [answer] : []),
      ...(problem ? [`The label ${code(label)} stands for \`/cherry-pick\`. ${problem}`] : []),
      ...(request?.kind === 'cherry-pick' ? await pickAll(request.targets, () => actor, context, writes) : []),
    ]
    return { plan: [{ kind: 'comment', body: replyBody(post, actor, lines) }] }
  },
}
