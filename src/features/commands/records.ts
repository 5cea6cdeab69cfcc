import { type Actor, isActions, sameLogin } from '../../core/actor.js'
import type { Comment, Item, Writing } from '../../core/item.js'
import type { Situation } from '../feature.js'
import { isAmong } from '../standing.js'
import { type Call, callsIn } from './parse.js'
import { type Named, type Permission, permissionFor } from './permission.js'

export interface Setting extends Pick<Situation, 'config' | 'reader' | 'self'> {
  readonly item: Item
  readonly comments: readonly Comment[]
}

/** Whether to believe a comment's record that `login` ran `command`. A marker grants nothing by itself. */
export async function isBelievable(
  record: Comment,
  login: string,
  command: Permission & Named,
  setting: Setting,
): Promise<boolean> {
  const { config, reader, self, item } = setting
  if (!sameLogin(record.lastWriter.login, self)) return false
  if (!isActions(self)) return true

  // Any writer's workflow can post under this login, so the command itself must still be there.
  const actor = await writerOf(login, ({ name }) => name === command.name, setting)
  const { audience } = permissionFor(command, config)
  return actor !== undefined && isAmong(actor, audience, { config, reader, author: item.author })
}

/** The person with that login, if a post of theirs on the item holds such a call. */
export async function writerOf(
  login: string,
  isWanted: (call: Call) => boolean,
  { reader, item, comments }: Setting,
): Promise<Actor | undefined> {
  const among = (posts: readonly Writing[]): Actor | undefined =>
    posts.find(({ author, body }) => sameLogin(author.login, login) && callsIn({ body }).some(isWanted))?.author
  return (
    among([item, ...comments.map(({ lastWriter, body }) => ({ author: lastWriter, body }))]) ??
    among(await reader.reviewPosts(item.number))
  )
}
