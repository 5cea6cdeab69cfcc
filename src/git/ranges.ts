import type { CloneRanges, LoggedCommit } from '../core/range.js'
import { gitChangeSource } from './change-source.js'
import type { Git } from './git.js'
import { gitHistory } from './history.js'
import { findCommit, isShallow, mergeBase } from './revisions.js'

export function gitRanges(git: Git): CloneRanges {
  return {
    resolve: (revision) => findCommit(git, revision),
    refNames: () =>
      git.records(['for-each-ref', '--format=%(refname:lstrip=2)', 'refs/heads', 'refs/tags', 'refs/remotes']),
    isShallow: () => isShallow(git),

    async commitsIn({ from, to }) {
      // Rejects if they are unrelated, where git would list all of history.
      await mergeBase(git, from, to)
      return logOf(git, '%B', [`${from}..${to}`])
    },

    commits: async (shas) =>
      shas.length > 0 ? logOf(git, '%B', ['--no-walk', '--ignore-missing', '--stdin'], shas) : [],
    subjects: () => logOf(git, '%s', ['--reverse', '--branches', '--tags', '--remotes']),
    changes: ({ from, to }) => gitChangeSource(git, { base: from, head: to }),
    history: (ends) => gitHistory(git, ends),
  }
}

/** `message` is git's placeholder for the part of each message that is wanted. */
export async function logOf(
  git: Git,
  message: string,
  revisions: readonly string[],
  input?: readonly string[],
): Promise<LoggedCommit[]> {
  // The user's own settings could add signatures, or pick another encoding.
  const format = ['-z', '--no-show-signature', '--encoding=UTF-8', `--format=%H %P%n%cn%n${message}`]
  const records = await git.records(['log', ...format, ...revisions, '--'], input)
  return records.map((record) => {
    const [ids = '', committer = ''] = record.split('\n', 2)
    const [sha = '', ...parents] = ids.trim().split(' ')
    return { sha, parents, committer, message: record.slice(ids.length + committer.length + 2) }
  })
}
