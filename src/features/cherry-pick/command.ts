import { defineCommand } from '../../framework/commands/command.js'
import { isCancel } from '../../framework/commands/parse.js'
import { LABEL_PREFIX } from './label.js'
import { editedRequestMessage, promised, TOO_MANY } from './messages.js'
import { branchesIn, gatherRequests, MAX_BRANCHES, PICK_COMMAND, refusalFor } from './requests.js'

export const cherryPick = defineCommand({
  ...PICK_COMMAND,
  usage: ['/cherry-pick BRANCH…'],
  summary: 'Opens a pull request with the same change on each branch, once this one has merged.',
  examples: ['/cherry-pick release-1.13'],
  isForPulls: true,
  owns: [LABEL_PREFIX],
  async gather({ args }, context) {
    if (isCancel(args)) return { refusal: 'To withdraw a request, delete it or edit it out.' }
    const asked = branchesIn(args)
    if (asked.length === 0) return { refusal: 'It needs a branch, such as `/cherry-pick release-1.13`.' }
    if (asked.length > MAX_BRANCHES) return { refusal: TOO_MANY }
    const pull = await context.pull()
    if (pull.state === 'closed') return { refusal: 'This pull request was closed without being merged.' }

    const refusals = await Promise.all(asked.map((target) => refusalFor(target, context)))
    const valid = asked.filter((_, index) => refusals[index] === undefined)
    // The merge will go by the posts as they then stand, so an edit is promised only if it will count.
    const isEdit = pull.state === 'open' && context.event.post?.previousBody !== undefined
    const counted = isEdit ? (await gatherRequests(context)).requesters : new Set(valid)
    return { isMerged: pull.state === 'merged', refusals, valid, counted }
  },
  decide(_input, facts) {
    if (facts.refusal !== undefined) return { problem: facts.refusal }
    const targets = facts.valid.filter((target) => facts.counted.has(target))
    const edited = facts.valid.filter((target) => !targets.includes(target))
    const problem =
      [...facts.refusals, edited.length > 0 && editedRequestMessage(edited)].filter(Boolean).join(' ') || undefined
    if (targets.length === 0) return { problem }
    return facts.isMerged
      ? { problem, request: { kind: 'cherry-pick', targets } }
      : { problem, answer: promised(targets) }
  },
})
