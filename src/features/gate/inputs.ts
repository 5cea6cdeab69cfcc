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

/** What may stand before a title's first word: tags such as `[release-1.2]` or `(api)`, emoji and punctuation. */
const TAGS = /^(?:\[[^[\]]*\]|\([^()]*\)|:\w+:|[^\p{L}\p{N}])*/u
/** `WIP-123` is a ticket. */
const WIP = /^[^\p{L}\p{N}]*wip(?![\p{L}\p{N}_]|-\d)/iu

/** At the title's start, after any tags, or as one of them. */
export function isWorkInProgress(title: string): boolean {
  const [tags = ''] = TAGS.exec(title) ?? []
  return [title.slice(tags.length), ...tags.split(/[[(,|:]/)].some((part) => WIP.test(part))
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
