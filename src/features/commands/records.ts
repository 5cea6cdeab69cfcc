import { isActions, sameLogin } from '../../core/actor.js'
import type { Comment, Item } from '../../core/item.js'
import type { Situation } from '../feature.js'
import { isAmong } from '../standing.js'
import { callsIn } from './parse.js'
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
  { config, reader, self, item, comments }: Setting,
): Promise<boolean> {
  if (!sameLogin(record.lastWriter.login, self)) return false
  if (!isActions(self)) return true

  // Any writer's workflow can post under this login, so the command itself must still be there.
  const posts = [item, ...comments.map(({ lastWriter, body }) => ({ author: lastWriter, body }))]
  const post = [...posts, ...(await reader.reviewPosts(item.number))].find(
    ({ author, body }) => sameLogin(author.login, login) && callsIn({ body }).some(({ name }) => name === command.name),
  )
  const { audience } = permissionFor(command, config)
  return post !== undefined && isAmong(post.author, audience, { config, reader, author: item.author })
}
