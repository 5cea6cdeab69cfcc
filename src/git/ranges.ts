import type { CloneRanges, CommitRange, LoggedCommit } from '../core/range.js'
import type { ChangeSource } from '../core/source.js'
import { gitChangeSource } from './change-source.js'
import type { Git } from './git.js'
import { findCommit, mergeBase } from './revisions.js'

export class GitRanges implements CloneRanges {
  constructor(private readonly git: Git) {}

  resolve(revision: string): Promise<string | undefined> {
    return findCommit(this.git, revision)
  }

  /** The branch that a revision such as `HEAD` or `origin/main` stands for. */
  async branchOf(revision: string): Promise<string | undefined> {
    const ref = await this.git.lookUp([
      'rev-parse',
      '--verify',
      '--quiet',
      '--symbolic-full-name',
      '--end-of-options',
      revision,
    ])
    return /^refs\/(?:heads|remotes\/[^/]+)\/(.+)/.exec(ref ?? '')?.[1]
  }

  refNames(): Promise<string[]> {
    return this.git.records(['for-each-ref', '--format=%(refname:lstrip=2)', 'refs/heads', 'refs/tags', 'refs/remotes'])
  }

  async isShallow(): Promise<boolean> {
    return (await this.git.lookUp(['rev-parse', '--is-shallow-repository'])) === 'true'
  }

  async commitsIn({ from, to }: CommitRange): Promise<LoggedCommit[]> {
    // Rejects if they are unrelated, where git would list all of history.
    await mergeBase(this.git, from, to)
    return this.#log('%B', [`${from}..${to}`])
  }

  async commits(shas: readonly string[]): Promise<LoggedCommit[]> {
    return shas.length > 0 ? this.#log('%B', ['--no-walk', '--ignore-missing', '--stdin'], shas) : []
  }

  subjects(): Promise<LoggedCommit[]> {
    return this.#log('%s', ['--reverse', '--branches', '--tags', '--remotes'])
  }

  changes({ from, to }: CommitRange): Promise<ChangeSource> {
    return gitChangeSource(this.git, { base: from, head: to })
  }

  async #log(message: string, revisions: readonly string[], input?: readonly string[]): Promise<LoggedCommit[]> {
    // The user's own settings could add signatures, or pick another encoding.
    const format = ['-z', '--no-show-signature', '--encoding=UTF-8', `--format=%H %P%n%cn%n${message}`]
    const records = await this.git.records(['log', ...format, ...revisions, '--'], input)
    return records.map((record) => {
      const [ids = '', committer = ''] = record.split('\n', 2)
      const [sha = '', ...parents] = ids.trim().split(' ')
      return { sha, parents, committer, message: record.slice(ids.length + committer.length + 2) }
    })
  }
}
