import { isPlimsoll } from '../../core/actor.js'
import { GitHubError } from '../../core/errors.js'
import { type Comment, fullName, nounFor } from '../../core/item.js'
import { markerOf } from '../../core/marker.js'
import { defineCommand, noFacts } from '../../framework/commands/command.js'
import type { RunContext } from '../../framework/context.js'
import { defineHandler } from '../../framework/feature.js'
import { burndownComment, COMMENT_KIND } from './comment.js'
import { compileBurndown } from './compile.js'
import { type BurndownFacts, gatherBurndown } from './gather.js'

interface CommentFacts extends BurndownFacts {
  /** Our report from an earlier command. */
  readonly comment: Comment | undefined
}

async function gather(context: RunContext): Promise<CommentFacts | undefined> {
  const { event, config, reader, self, requests, now } = context
  const request = requests.findLast((given) => given.kind === 'burndown')
  if (!request) return undefined
  const milestones = await reader.milestones()
  const milestone = milestones.find(({ title }) => title === request.milestone)
  if (!milestone) throw new GitHubError('the milestone has just been renamed or deleted', 404)
  const facts = await gatherBurndown({ repository: fullName(event.repo), milestone, milestones }, config, reader, now)
  const comment = (await context.comments()).findLast(
    ({ author, body }) => isPlimsoll(author, self) && markerOf(body)?.kind === COMMENT_KIND,
  )
  return { ...facts, comment }
}

export const burndown = defineCommand({
  name: 'burndown',
  usage: ['/burndown'],
  summary: "Reports what is in the way of this item's milestone, in one comment. Run it again to update the comment.",
  examples: ['/burndown'],
  audience: ['triage'],
  needsFreshItem: true,
  gather: noFacts,
  decide({ args, item }) {
    if (args) return { problem: `It takes nothing after it, and reports on this ${nounFor(item)}'s own milestone.` }
    if (item.milestone !== undefined) return { request: { kind: 'burndown', milestone: item.milestone } }
    return { problem: `This ${nounFor(item)} is in no milestone. Put it in one first, with \`/milestone TITLE\`.` }
  },
})

/** Keeps one report on the item that `/burndown` was said on. */
export const burndownReport = defineHandler({
  name: 'burndown',
  on: [],
  serves: ['burndown'],
  gather,
  decide(facts, config, now) {
    const body = burndownComment(compileBurndown(facts, config, now))
    return [facts.comment ? { kind: 'edit-comment', id: facts.comment.id, body } : { kind: 'comment', body }]
  },
})
