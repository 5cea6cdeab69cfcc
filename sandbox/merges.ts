// GitHub's three merge buttons. Each returns the commit that the base branch moves to.
import type { Git, Signature, StoredCommit } from './git.js'
import type { Login } from './model.js'
import type { RepositoryBase } from './repository-base.js'

export type MergeMethod = 'merge' | 'squash' | 'rebase'

interface MergingPull {
  readonly repo: RepositoryBase
  readonly number: number
  readonly title: string
  readonly author: Login
  readonly headRef: string
  readonly headSha: string
}

const GITHUB = { name: 'GitHub', email: 'noreply@github.com' }

function mergedTree(git: Git, ours: string, theirs: string): string {
  const tree = git.mergeTree(ours, theirs)
  if (!tree) throw new Error(`${theirs} conflicts with the base branch`)
  return tree
}

function ownCommits(pull: MergingPull, tip: string): StoredCommit[] {
  return pull.repo.git.between(tip, pull.headSha).filter(({ parents }) => parents.length < 2)
}

/** As `git rebase` does, it drops merges and whatever the base already has. */
export function rebased(pull: MergingPull, tip: string, committer: Signature): string {
  const { git } = pull.repo
  let onto = { sha: tip, tree: git.show(tip).tree }
  for (const commit of ownCommits(pull, tip)) {
    // A sibling of the commit makes its parent the merge base, which only newer gits take as an option.
    const tree = mergedTree(git, git.store({ ...commit, tree: onto.tree }), commit.sha)
    if (tree !== onto.tree) onto = { tree, sha: git.store({ ...commit, tree, parents: [onto.sha], committer }) }
  }
  return onto.sha
}

function merged(pull: MergingPull, tip: string, by: Signature): string {
  const { git, owner } = pull.repo
  return git.store({
    tree: mergedTree(git, tip, pull.headSha),
    parents: [tip, pull.headSha],
    author: by,
    committer: { ...by, ...GITHUB },
    message: `Merge pull request #${pull.number} from ${owner.login}/${pull.headRef}\n\n${pull.title}`,
  })
}

function squashed(pull: MergingPull, tip: string, { date }: Signature): string {
  const { git } = pull.repo
  const messages = ownCommits(pull, tip).map(({ message }) => message)
  const [subject, ...body] =
    messages.length === 1 ? messages.join().split('\n') : [pull.title, ...messages.map((message) => `\n* ${message}`)]
  return git.store({
    tree: mergedTree(git, tip, pull.headSha),
    parents: [tip],
    author: { name: pull.author, email: `${pull.author}@example.com`, date },
    committer: { ...GITHUB, date },
    message: [`${subject} (#${pull.number})`, ...body].join('\n'),
  })
}

export const MERGES: Record<MergeMethod, typeof merged> = { merge: merged, squash: squashed, rebase: rebased }
