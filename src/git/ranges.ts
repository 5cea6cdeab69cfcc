import type { Author, CloneRanges, Landing, LoggedCommit } from '../core/range.js'
import { gitChangeSource } from './change-source.js'
import type { Git } from './git.js'
import { gitHistory } from './history.js'
import { findCommit, mergeBase } from './revisions.js'

// The user's own settings could add signatures, or pick another encoding.
const LOG = ['log', '-z', '--no-show-signature', '--encoding=UTF-8']
const NO_REPLY = /^(?:\d+\+)?([a-z\d][a-z\d-]{0,38}(?:\[bot\])?)@users\.noreply\.github\.com$/i

/** From `Name <address>`. */
function authorIn(signature: string): Author {
  const at = signature.lastIndexOf('<')
  const email = at < 0 ? '' : signature.slice(at + 1).replace(/>\s*$/, '')
  return { name: signature.slice(0, at < 0 ? undefined : at).trim(), email, login: NO_REPLY.exec(email)?.[1] }
}

async function pathsOf(git: Git, landings: readonly Landing[]): Promise<string[][]> {
  const options = ['--stdin', '--always', '--root', '-r', '-z', '--name-only', '--no-renames']
  const lines = landings.map(({ commit, parent }) => (parent ? `${commit} ${parent}` : commit))
  const paths: string[][] = []
  // Each commit's id comes before its paths.
  for (const record of await git.records(['diff-tree', ...options], lines)) {
    if (record === landings[paths.length]?.commit) paths.push([])
    else paths.at(-1)?.push(record)
  }
  return paths
}

export function gitRanges(git: Git): CloneRanges {
  return {
    resolve: (revision) => findCommit(git, revision),
    refNames: () =>
      git.records(['for-each-ref', '--format=%(refname:lstrip=2)', 'refs/heads', 'refs/tags', 'refs/remotes']),
    tags: () => git.records(['for-each-ref', '--format=%(refname:lstrip=2)', 'refs/tags']),
    isShallow: async () => git.isShallow,

    async commitsIn({ from, to }) {
      if (from === undefined) return logOf(git, '%B', [to])
      // Rejects if they are unrelated, where git would list all of history.
      await mergeBase(git, from, to)
      return logOf(git, '%B', [`${from}..${to}`])
    },

    commits: async (shas) =>
      shas.length > 0 ? logOf(git, '%B', ['--no-walk', '--ignore-missing', '--stdin'], shas) : [],
    subjects: () => logOf(git, '%s', ['--reverse', '--branches', '--tags', '--remotes']),
    pathsOf: async (landings, needsAll) =>
      // A treeless clone cannot say.
      landings.length === 0
        ? []
        : pathsOf(git, landings).catch((error: unknown) => (needsAll ? Promise.reject(error) : [])),

    async authorship(tips) {
      const format = '--format=%H%n%an <%ae>%n%aN <%aE>%n%(trailers:key=Co-authored-by,valueonly,unfold)'
      const records = await git.records([...LOG, format, '--reverse', '--date-order', ...tips, '--'])
      return records.map((record) => {
        const [sha = '', ...signatures] = new Set(record.trim().split('\n'))
        return { sha, authors: signatures.map(authorIn) }
      })
    },

    changes: ({ from, to }) => gitChangeSource(git, { base: from, head: to }),
    history: (ends) => gitHistory(git, ends),
  }
}

export async function logOf(
  git: Git,
  message: string,
  revisions: readonly string[],
  input?: readonly string[],
): Promise<LoggedCommit[]> {
  const format = `--format=%H %P%n%cn%n%aN <%ae>%n${message}`
  const records = await git.records([...LOG, format, ...revisions, '--'], input)
  return records.map((record) => {
    const [ids = '', committer = '', author = ''] = record.split('\n', 3)
    const [sha = '', ...parents] = ids.trim().split(' ')
    const text = record.slice(ids.length + committer.length + author.length + 3)
    const helper = /^Co-authored-by: (.+)/im.exec(text)?.[1]
    const coAuthor = helper === undefined ? undefined : authorIn(helper)
    return { sha, parents, committer, author: authorIn(author), coAuthor, message: text }
  })
}
