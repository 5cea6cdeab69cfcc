import { freezesOn } from '../../config/release.js'
import type { Config } from '../../config/schema.js'
import { hashOf } from '../../core/check.js'
import type { Pull } from '../../core/item.js'
import { affectsGate } from '../../framework/gate-events.js'
import { noteIn } from '../release-notes/note.js'

export type GateInputs = Pick<
  Pull,
  'baseRef' | 'trunk' | 'changedFiles' | 'title' | 'body' | 'isDraft' | 'labels' | 'milestone'
>

/** At the title's start, after any tags such as `[release-1.2]`, or as one of them. */
export function isWorkInProgress(title: string): boolean {
  return /^(?:[^\p{L}\p{N}[]*\[[^[\]]*\])*[^\p{L}\p{N}]*wip(?![\p{L}\p{N}_])/iu.test(title)
}

/** A digest of the gate's inputs, all of which a listing of pull requests can show. When it changes, the gate is out of date. */
export function gateInputsHash(pull: GateInputs, config: Config, more: unknown): string {
  const { baseRef, trunk, changedFiles, title, body, isDraft, labels } = pull
  const { review, releaseNotes } = config
  const relevant = labels.filter((label) => affectsGate(label, config)).sort()
  const note = releaseNotes.required && { ...noteIn(body), text: undefined }
  const reviewed = review.enabled && [review, baseRef, trunk, changedFiles, config.labels.names]
  const meanings = relevant.map((label) => config.labelNames.key(label))
  return hashOf([reviewed, note, isWorkInProgress(title), isDraft, meanings, freezesOn(pull, config), more])
}
