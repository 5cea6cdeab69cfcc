import { posix } from 'node:path'
import type { Repo } from '../core/item.js'
import type { FileContent } from '../policy/source.js'
import type { Connection } from './connection.js'
import { FileFetcher } from './files.js'

/** Most of those asked for do not exist. */
const FILES_PER_QUERY = 200

/** A symbolic link to another file of the repository is followed once, since projects share OWNERS files that way. */
export async function fetchSmallFiles(
  connection: Connection,
  repo: Repo,
  commit: string,
  paths: readonly string[],
): Promise<FileContent[]> {
  const fetcher = new FileFetcher(connection, repo, FILES_PER_QUERY)
  const read = (wanted: readonly string[]): ReturnType<FileFetcher['read']> =>
    fetcher.read(wanted.map((path) => ({ commit, path })))
  const contents: FileContent[] = []
  const links = new Map<number, string>()
  for (const [index, content] of (await read(paths)).entries()) {
    contents.push(content)
    const link = typeof content === 'object' ? content?.target : undefined
    if (link === undefined || posix.isAbsolute(link)) continue
    const target = posix.join(posix.dirname(paths[index] ?? ''), link)
    if (!target.startsWith('../')) links.set(index, target)
  }
  const targets = await read([...links.values()])
  for (const [at, index] of [...links.keys()].entries()) {
    contents[index] = targets[at] ?? { unreadable: 'it is a symbolic link to no file' }
  }
  return contents
}
