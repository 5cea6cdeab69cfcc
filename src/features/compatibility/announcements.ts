import type { ItemEvent } from '../../core/event.js'
import type { Pull } from '../../core/item.js'
import type { PullChanges } from '../../core/repository.js'
import type { ChangeMessage } from '../../core/source.js'
import { bodyEditOf } from '../../framework/gate-events.js'
import { announcementsIn } from '../../policy/announcements.js'
import { standingMessages } from '../release-notes/changelog/standing-messages.js'

type Description = Pick<Pull, 'title' | 'body'>

export function messagesOf({ title, body, headSha }: Pull, commits: PullChanges['commits']): ChangeMessage[] {
  return [{ title, body }, ...standingMessages(commits, headSha)]
}

/** What the title and the description announce. */
export function announcedBy({ title, body }: Description): string[] {
  return announcementsIn([{ title, body }]).map(({ text }) => text)
}

/** Whether what is announced `now` differs from what was before the event. */
export function altersAnnouncement(event: ItemEvent, now: Description = event.item): boolean {
  const { item, previousTitle = item.title } = event
  const before = { title: previousTitle, body: bodyEditOf(event)?.previousBody ?? item.body }
  return announcedBy(before).join('\n') !== announcedBy(now).join('\n')
}
