import type { Config } from '../../config/schema.js'
import { MERGE_GATE } from '../../core/check.js'
import { involves, type Post } from '../../core/event.js'
import type { Item } from '../../core/item.js'
import { NOTE, NOTE_ACTION_REQUIRED, NOTE_LABELS, NOTE_NEEDED, NOTE_NONE } from '../../core/labels.js'
import type { Plan } from '../../core/plan.js'
import { isRobot } from '../../framework/authors.js'
import { eventsAfter } from '../../framework/commands/late.js'
import { commandedLabels } from '../../framework/commands/past.js'
import type { RunContext } from '../../framework/context.js'
import { defineHandler } from '../../framework/feature.js'
import { bodyEditOf, CODE_EVENTS, isNoteTouched } from '../../framework/gate-events.js'
import { isContested, type LabelHistory } from '../../framework/label-history.js'
import { type Note, noteIn } from './note.js'

interface NoteFacts {
  readonly note: Note
  readonly state: Item['state']
  readonly labels: readonly string[]
  /** Whether `release-note-none` is on by a choice that still stands. */
  readonly isWaived: boolean
  /** Read only when another bot set off the run. */
  readonly history: LabelHistory
}

async function gather(context: RunContext): Promise<NoteFacts | undefined> {
  const { event, config, reader, self } = context
  const { labelNames } = config
  if (!config.releaseNotes.required || !event.item.isPull) return undefined
  const isDue = isNoteTouched(context) || involves(event, 'opened', 'reopened', 'rerun')
  if (!isDue && !involves(event, 'pushed')) return undefined

  const { body, state, number } = await context.pull()
  const labels = await context.labels()
  if (!isDue && NOTE_LABELS.filter((label) => labelNames.has(labels, label)).length === 1) return undefined

  const note = noteIn(body)
  const isWaived = note.kind === 'missing' && labelNames.has(labels, NOTE_NONE) && !(await isWithdrawn(context, labels))
  const events = event.label !== undefined && isRobot(event.actor, config) ? await reader.labelEvents(number) : []
  return { note, state, labels, isWaived, history: { self, events, commanded: [] } }
}

/** The label is the only record of `/release-note-none`, so it stands until an event speaks against it. */
async function isWithdrawn(context: RunContext, labels: readonly string[]): Promise<boolean> {
  const { event, config, requests } = context
  const { labelNames } = config
  if (requests.some(({ kind }) => kind === 'waive-note')) return false
  if (involves(event, 'labeled') && labelNames.has([event.label ?? ''], NOTE_NEEDED))
    return labelNames.has(labels, NOTE_NEEDED)

  const edit = bodyEditOf(event)
  const deletesNone = edit && noteIn(edit.previousBody ?? '').kind === 'none' && noteIn(edit.body).kind !== 'none'
  return deletesNone === true && !(await isWaivedSince(edit, context))
}

/** An edit may arrive after a command that was written later. */
async function isWaivedSince(edit: Post, context: RunContext): Promise<boolean> {
  const timeline = await context.reader.timelineSince(context.event.item.number, edit.writtenAt)
  const posts = eventsAfter(edit, timeline).flatMap((entry) =>
    entry.kind === 'post' ? [{ author: entry.actor, body: entry.body }] : [],
  )
  return (await commandedLabels([NOTE_NONE], posts, context)).length > 0
}

function labelFor({ note, isWaived }: NoteFacts): string {
  if (note.kind === 'note') return note.actionRequired ? NOTE_ACTION_REQUIRED : NOTE
  return note.kind === 'none' || isWaived ? NOTE_NONE : NOTE_NEEDED
}

function decide(facts: NoteFacts, config: Config, now: Date): Plan {
  const wanted = labelFor(facts)
  const isOn = (label: string): boolean => config.labelNames.has(facts.labels, label)
  const add = isOn(wanted) || (wanted === NOTE_NEEDED && facts.state === 'merged') ? [] : [wanted]
  const remove = NOTE_LABELS.filter((label) => label !== wanted && isOn(label))

  const label =
    add.find((each) => isContested(each, facts.history, config, now)) ??
    remove.find((each) => isContested(each, facts.history, config, now, 'added'))
  if (label)
    return [{ kind: 'log', message: 'another bot keeps changing this label, so it is left', fields: { label } }]
  return add.length + remove.length > 0 ? [{ kind: 'labels', add, remove }] : []
}

/** Keeps the one label on a pull request that says how its release note stands. */
export const noteLabels = defineHandler({
  name: 'release note',
  on: [...CODE_EVENTS, 'edited', 'labeled', 'unlabeled'],
  when: (event) => event.item.isPull && (!involves(event, 'edited') || bodyEditOf(event) !== undefined),
  followsWrites: true,
  stage: 'labels',
  feeds: MERGE_GATE,
  gather,
  decide,
})
