import { isPlimsoll } from '../../core/actor.js'
import { marked, markerOf } from '../../core/marker.js'
import type { PublishedRelease, ReleasedItem } from '../../core/published.js'
import { code } from '../../core/text.js'

const KIND = 'released'

export function releasedComment({ tag, url }: PublishedRelease, { isPull }: Pick<ReleasedItem, 'isPull'>): string {
  const link = `[${code(tag)}](${url.replace(/[()<>\\\s]/g, (each) => `%${each.charCodeAt(0).toString(16).padStart(2, '0')}`)})`
  return marked(KIND, { tag }, isPull ? `Released in ${link}.` : `The change that closed this was released in ${link}.`)
}

/** The comment is the only record that it was made. */
export function isDue(item: ReleasedItem, { tag }: PublishedRelease, self: string): boolean {
  const isTold = item.comments.some(({ author, body }) => {
    const marker = markerOf(body)
    return isPlimsoll(author, self) && marker?.kind === KIND && marker.fields.tag === tag
  })
  return item.isDone && !item.isLocked && !isTold
}
