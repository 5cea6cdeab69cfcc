import type { PickStep, Series } from '../../../core/cherry-pick.js'
import type { GitData } from '../../git-data.js'

/** A step, and the tree that it leaves on the target. */
export type AppliedStep = PickStep & { readonly tree: string }

/** Naming the parent shows afterwards that nobody slipped a commit in under ours. */
function messageOver(parent: string | undefined): string {
  return `Plimsoll's scratch work on ${parent} [skip ci]`
}

/** The temporary branch on which GitHub is made to cherry-pick, which its API can only do by merging. */
export class Scratch {
  constructor(
    private readonly git: GitData,
    private readonly branch: string,
  ) {}

  /** Deletes the branch if it is there. False, and it stays, if it holds someone else's commit. */
  async clear(): Promise<boolean> {
    const tip = await this.git.commitAt(this.branch)
    if (!tip) return true
    if (tip.message.trim() !== messageOver(tip.parents[0])) return false
    await this.git.deleteBranch(this.branch)
    return true
  }

  /**
   * Starts from a commit that has the target's tree but the series' parent. The base of each merge is then the start
   * of its step, so the merge brings in that step alone. Steps that change nothing are left out.
   */
  async apply(series: Series, tree: string): Promise<AppliedStep[] | 'conflict' | 'taken'> {
    const [{ from }] = series
    let tip: { sha: string; tree: string } = await this.git.commit({
      tree,
      parents: [from],
      message: messageOver(from),
    })
    try {
      await this.git.createBranch(this.branch, tip.sha)
      const applied: AppliedStep[] = []
      for (const step of series) {
        const merged = await this.git.merge(this.branch, step.to, messageOver(tip.sha))
        if (!merged) return 'conflict'
        if (merged.parents[0] !== tip.sha) return 'taken'
        if (merged.tree !== tip.tree) applied.push({ ...step, tree: merged.tree })
        tip = merged
      }
      return applied
    } finally {
      await this.clear()
    }
  }
}
