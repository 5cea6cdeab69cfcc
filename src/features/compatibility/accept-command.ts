import { defineCommand } from '../../framework/commands/command.js'
import { isHeadAsWritten } from '../../framework/commands/head-as-written.js'
import { ACCEPT_COMMAND, MAX_ACCEPTED, tokensToAccept } from './acceptance.js'
import { assessPull } from './assess.js'

export const skewAccept = defineCommand({
  ...ACCEPT_COMMAND,
  usage: ['/skew-accept REASON'],
  summary:
    "Accepts a pull request's breaking findings and skipped files as they are now. A new finding brings the warning back.",
  examples: ['/skew-accept deprecated since 1.2'],
  isForPulls: true,
  async gather({ args }, context) {
    const isOpen = (await context.pull()).state === 'open'
    const assessment = args && isOpen ? await context.once(assessPull) : undefined
    return { isOpen, assessment, isSameCode: assessment !== undefined && (await isHeadAsWritten(context)) }
  },
  decide({ args }, { isOpen, assessment, isSameCode }) {
    if (!args) return { problem: 'It needs a reason, for those who read this later.' }
    if (!isOpen) return { problem: 'This pull request is no longer open.' }
    if (!assessment) return { problem: 'Compatibility checks are off here.' }
    if (!isSameCode) {
      const problem =
        'The code changed, or had not been checked yet, when you wrote this. Read the new findings, then say it again.'
      return { problem, request: { kind: 'recheck' } }
    }
    const { length } = tokensToAccept(assessment.report)
    if (length === 0) return { problem: 'There is nothing to accept: nothing is breaking, and no file was skipped.' }
    if (length > MAX_ACCEPTED) return { problem: `There are ${length} findings, over the limit of ${MAX_ACCEPTED}.` }
    return { request: { kind: 'accept', reason: args } }
  },
})
