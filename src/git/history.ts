import pLimit from 'p-limit'
import { SECOND } from '../core/clock.js'
import type { CommitRange } from '../core/range.js'
import type { ReleaseHistory, TagPosition } from '../core/source.js'
import { gitChangeSource } from './change-source.js'
import type { Git } from './git.js'
import { findCommit, mergeBase } from './revisions.js'

const GITS_AT_ONCE = 4
/** It walks the history once, where `for-each-ref` does so for each tag. */
const LIST_TAGS = ['tag', '--list', '--no-column', '--sort=refname', '--format=%(refname:lstrip=2)']

export function gitHistory(git: Git, { from: base, to: head }: CommitRange): ReleaseHistory {
  const number = async (args: readonly string[]): Promise<number> => Number((await git.records(args))[0])
  const lacked = (commit: string, end: string): Promise<number> => number(['rev-list', '--count', `${commit}..${end}`])
  const timeOf = async (commit: string): Promise<number> =>
    SECOND * (await number(['log', '-1', '--no-show-signature', '--format=%ct', commit, '--']))

  async function position(tag: string, baseTime: number): Promise<TagPosition | undefined> {
    const commit = await findCommit(git, `refs/tags/${tag}`)
    if (!commit) return undefined
    const [lacks, lacksOfBase, time] = await Promise.all([lacked(commit, head), lacked(commit, base), timeOf(commit)])
    return { commit, lacks, hasBase: lacksOfBase === 0, age: baseTime - time }
  }

  return {
    // A shallow clone may lack the last release, and miscounts commits.
    tags: async () => (git.isShallow ? [] : git.records([...LIST_TAGS, `--no-contains=${head}`])),

    tagsOfBase: () => git.records(['for-each-ref', '--format=%(refname:lstrip=2)', `--points-at=${base}`, 'refs/tags']),

    async compare(tags) {
      const baseTime = await timeOf(base)
      const limit = pLimit(GITS_AT_ONCE)
      return Promise.all(tags.map((tag) => limit(position, tag, baseTime)))
    },

    async changesSince(commit) {
      // Rejects if they are unrelated, where everything would seem new.
      await mergeBase(git, commit, head)
      return gitChangeSource(git, { base: commit, head })
    },
  }
}
