import { posix } from 'node:path'

/** A file's text, why it cannot be had, or null. A symbolic link comes with its target. */
export type FileOrLink = string | { readonly unreadable: string; readonly target?: string } | null

/** Reads the paths, and follows a link to another file of the repository once: projects share OWNERS files that way. */
export async function followingLinks(
  paths: readonly string[],
  read: (paths: readonly string[]) => Promise<FileOrLink[]>,
): Promise<FileOrLink[]> {
  const contents = await read(paths)
  const links = contents.flatMap((content, index) => {
    const link = typeof content === 'object' ? content?.target : undefined
    if (link === undefined || posix.isAbsolute(link)) return []
    const target = posix.join(posix.dirname(paths[index] ?? ''), link)
    return target.startsWith('../') ? [] : [{ index, target }]
  })
  const targets = await read(links.map(({ target }) => target))
  for (const [at, { index }] of links.entries()) {
    contents[index] = targets[at] ?? { unreadable: 'it is a symbolic link to no file' }
  }
  return contents
}
