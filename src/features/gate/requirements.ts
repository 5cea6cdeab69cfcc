import { freezesOn } from '../../config/release.js'
import type { Config } from '../../config/schema.js'
import { APPROVED, HOLD, LGTM, NOTE, NOTE_ACTION_REQUIRED, NOTE_NEEDED, NOTE_NONE } from '../../core/labels.js'
import { code } from '../../core/text.js'
import { isEnabled, whoMay } from '../../framework/commands/permission.js'
import { isBlocking } from '../../framework/gate-events.js'
import { problemText, suggestion, tooLarge } from '../review/comment.js'
import { changesRequestedBy, isApproved, lgtmBy, type Review } from '../review/review.js'
import { milestone } from '../triage/milestone.js'
import { type GateInputs, isWorkInProgress } from './inputs.js'

/** One reason why a pull request may not merge. */
export interface UnmetRequirement {
  /** Plain text, for the check's title. */
  readonly brief: string
  /** Markdown: what is missing, and what to do. */
  readonly detail: string
}

const NEEDS_NOTE: UnmetRequirement = {
  brief: 'needs a release note',
  detail:
    'It needs a release note. Put one in the description, in a code block tagged `release-note`. If users will notice no change, write `NONE` there or say `/release-note-none`.',
}

const NOT_GIVEN = 'The label is on, but nobody who may give it did so for this code.'

/** `review` is set where review is enabled. */
export function unmetRequirements(pull: GateInputs, review: Review | undefined, config: Config): UnmetRequirement[] {
  const found = [
    ...freezesOn(pull, config).map((title) => frozen(pull, title, config)),
    ...notReady(pull),
    ...blockingLabels(pull, config),
    ...(review ? unmetByReview(pull, review, config) : []),
  ]
  const isNoted = config.labelNames.has(pull.labels, NOTE, NOTE_NONE, NOTE_ACTION_REQUIRED)
  if (config.releaseNotes.required && !isNoted) found.push(NEEDS_NOTE)
  return [...new Set(found)]
}

/** Whether the gate could pass, going by what a listing shows. */
export function mayPass(pull: GateInputs, config: Config): boolean {
  const required = config.review.enabled ? config.review.requireLabels : []
  return (
    unmetRequirements(pull, undefined, config).length === 0 &&
    required.every((label) => config.labelNames.has(pull.labels, label))
  )
}

function frozen({ trunk }: GateInputs, title: string, config: Config): UnmetRequirement {
  const grant = isEnabled(milestone, config)
    ? `It is granted with ${code(`/milestone ${title}`)}, which is for ${whoMay(milestone, config)}.`
    : 'It is granted by setting that milestone.'
  return {
    brief: `is outside the code freeze for ${title}`,
    detail: `${code(trunk)} is in code freeze: only pull requests in the milestone ${code(title)} may merge. Wait for the thaw, or ask for an exception in a comment, saying why this cannot wait and what the risk is. ${grant}`,
  }
}

function notReady({ isDraft, title }: GateInputs): UnmetRequirement[] {
  return [
    ...(isDraft ? [{ brief: 'is a draft', detail: 'It is a draft. Mark it as ready for review.' }] : []),
    ...(isWorkInProgress(title)
      ? [{ brief: 'is work in progress', detail: 'Its title starts with `WIP`. Take that out when it is ready.' }]
      : []),
  ]
}

function blockingLabels({ labels }: GateInputs, config: Config): UnmetRequirement[] {
  return labels
    .filter((label) => isBlocking(label, config))
    .map((label) => {
      const key = config.labelNames.key(label)
      if (key === HOLD)
        return { brief: 'is on hold', detail: `It is on hold (${code(label)}). \`/unhold\` lifts that.` }
      if (key === NOTE_NEEDED && config.releaseNotes.required) return NEEDS_NOTE
      return { brief: `has the label ${label}`, detail: `It has the label ${code(label)}, which must come off.` }
    })
}

function unmetByReview({ labels }: GateInputs, review: Review, config: Config): UnmetRequirement[] {
  const { labelNames } = config
  const either = (command: string): string => `${review.hasButton ? 'the Approve button or ' : ''}${code(command)}`
  const missing = config.review.requireLabels.flatMap((label): UnmetRequirement[] => {
    const [key, name, isOn] = [labelNames.key(label), labelNames.spelling(label), labelNames.has(labels, label)]
    const isGiven = key === LGTM ? lgtmBy(review) !== undefined : key !== APPROVED || isApproved(review)
    if (isOn && isGiven) return []
    const needs = (brief: string, ...sentences: string[]): UnmetRequirement[] => [
      { brief: `needs ${brief}`, detail: [...sentences, isOn ? NOT_GIVEN : ''].filter(Boolean).join(' ') },
    ]
    if (key === LGTM) return needs('lgtm', `It needs ${either('/lgtm')} from a reviewer other than its author.`)
    if (key !== APPROVED) return needs(`the label ${name}`, `It needs the label ${code(name)}.`)
    if (review.unlisted > 0) return needs('splitting', tooLarge(review))
    return needs('approval', `It needs ${either('/approve')} from an owner of each changed file.`, suggestion(review))
  })
  const broken = review.ownersProblems.map((problem) => ({
    brief: 'breaks an OWNERS file',
    detail: `It leaves an OWNERS file broken: ${problemText(problem)}`,
  }))
  const requested = changesRequestedBy(review).map((login) => ({
    brief: 'has changes requested',
    detail: `${code(login)} has requested changes. They can withdraw that by approving, or with \`/lgtm\` or \`/approve\`. Anyone with write access can dismiss the review.`,
  }))
  return [...requested, ...missing, ...broken]
}
