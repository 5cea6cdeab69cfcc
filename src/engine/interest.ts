import { type Event, involves } from '../core/event.js'

/** Cheaper than reading the post, and true of every post that holds a command or `kubectl version` output. */
const MAY_MATTER = /^[^\S\n\r]*\/[a-z]|version/im

/** False only for an event that no feature wants under any config. A lifecycle label can have any name. */
export function mayBeWanted(event: Event): boolean {
  if (event.kind !== 'item') return true
  if (involves(event, 'opened', 'reopened', 'pushed', 'retitled', 'retargeted', 'labeled', 'unlabeled')) return true
  if (event.item.isPull && involves(event, 'closed', 'reviewed', 'drafted', 'rerun', 'milestoned')) return true
  // A pull request's body holds its release note.
  if (event.item.isPull && event.post?.id.startsWith('body-')) return true
  if (event.post && MAY_MATTER.test(event.post.body)) return true
  return event.item.labels.length > 0 && involves(event, 'commented', 'assigned', 'milestoned', 'review-requested')
}
