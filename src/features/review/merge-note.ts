import { sameLogin } from '../../core/actor.js'
import type { Comment } from '../../core/item.js'

// The status comment ends with how its merge stands. The review writes the rest, and keeps this part.

/** Users' text is always on one line, so none can hold this. */
const DIVIDER = '\n\n<!-- merge -->\n\n---\n\n'

/** Empty once someone else has edited the comment. */
export function mergeNoteOf(comment: Comment | undefined): string {
  const isOurs = comment && sameLogin(comment.lastWriter.login, comment.author.login)
  return (isOurs && comment.body.split(DIVIDER)[1]?.trim()) || ''
}

export function withMergeNote(body: string, note: string): string {
  const [review = ''] = body.split(DIVIDER)
  return note ? `${review.trimEnd()}${DIVIDER}${note}` : review
}
