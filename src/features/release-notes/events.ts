import type { ItemEvent, Post } from '../../core/event.js'
import { NOTE_LABELS } from '../../core/labels.js'
import type { RunContext } from '../../framework/context.js'

export function bodyEditOf({ post }: ItemEvent): Post | undefined {
  return post?.id.startsWith('body-') && post.previousBody !== undefined ? post : undefined
}

/** Whether the event, or the run so far, may have changed how the release note stands. It costs no request. */
export function isNoteTouched({ event, config, touchedLabels, requests }: RunContext): boolean {
  if (!config.releaseNotes.required || !event.item.isPull) return false
  return (
    bodyEditOf(event) !== undefined ||
    requests.some(({ kind }) => kind === 'waive-note') ||
    config.labelNames.has([...touchedLabels, event.label ?? ''], ...NOTE_LABELS)
  )
}
