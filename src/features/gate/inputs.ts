import { freezesOn } from '../../config/release.js'
import type { Config } from '../../config/schema.js'
import { hashOf } from '../../core/check.js'
import { involves } from '../../core/event.js'
import type { Pull } from '../../core/item.js'
import { APPROVED, LGTM, NOTE } from '../../core/labels.js'
import { callsIn } from '../../framework/commands/parse.js'
import type { RunContext } from '../../framework/feature.js'
import { noteIn } from '../release-notes/note.js'

export type GateInputs = Pick<
  Pull,
  'baseRef' | 'trunk' | 'changedFiles' | 'title' | 'body' | 'isDraft' | 'labels' | 'milestone'
>

/** Prow's bare `do-not-merge` too, and whatever the repository calls one of these, or has given such a name. */
export function isBlocking(label: string, { labelNames }: Config): boolean {
  return [label, labelNames.key(label)].some((name) => /^do-not-merge(\/|$)/i.test(name))
}

/** At the title's start, after any tags such as `[release-1.2]`, or as one of them. */
export function isWorkInProgress(title: string): boolean {
  return /^(?:[^\p{L}\p{N}[]*\[[^[\]]*\])*[^\p{L}\p{N}]*wip(?![\p{L}\p{N}_])/iu.test(title)
}

function matters(label: string, config: Config): boolean {
  const { labelNames, review, releaseNotes } = config
  if (review.enabled && labelNames.has([label], LGTM, APPROVED, ...review.requireLabels)) return true
  return isBlocking(label, config) || (releaseNotes.required && labelNames.isUnder(label, NOTE))
}

/** Whether the gate must be published whatever it said before: its runs are also the record of when a head was seen. */
export function isGateRenewed({ event, requests }: RunContext): boolean {
  return (
    involves(event, 'opened', 'reopened', 'pushed', 'retargeted') ||
    (involves(event, 'rerun') && event.check === undefined) ||
    requests.some(({ kind }) => kind === 'recheck')
  )
}

/** Whether anything that the gate rests on may have changed. It asks GitHub nothing. */
export function isGateDue(context: RunContext): boolean {
  const { event, config, requests, touchedLabels, isLate } = context
  if (!event.item.isPull) return false
  if (isGateRenewed(context) || involves(event, 'retitled', 'drafted', 'rerun') || requests.length > 0) return true
  if (involves(event, 'reviewed') && config.review.enabled) return true
  if (involves(event, 'milestoned') && config.release?.freeze.length) return true
  // An attempt that was cut off may have written a label and not the gate.
  if (isLate && !(event.post && involves(event, 'commented') && callsIn(event.post).length === 0)) return true
  return [...touchedLabels, ...(event.label === undefined ? [] : [event.label])].some((label) => matters(label, config))
}

/** A digest of the gate's inputs, all of which a listing of pull requests can show. When it changes, the gate is out of date. */
export function gateInputsHash(pull: GateInputs, config: Config, more: unknown): string {
  const { baseRef, trunk, changedFiles, title, body, isDraft, labels } = pull
  const { review, releaseNotes } = config
  const relevant = labels.filter((label) => matters(label, config)).sort()
  const note = releaseNotes.required && { ...noteIn(body), text: undefined }
  const reviewed = review.enabled && [review, baseRef, trunk, changedFiles, config.labels.names]
  const meanings = relevant.map((label) => config.labelNames.key(label))
  return hashOf([reviewed, note, isWorkInProgress(title), isDraft, meanings, freezesOn(pull, config), more])
}
