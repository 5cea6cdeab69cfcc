import { groupBy } from '../../../core/grouping.js'
import type { LoggedCommit } from '../../../core/range.js'
import { type ChangelogChange, noteTextOf, type Origin, type Reference } from './change.js'
import type { CommitGraph } from './commit-graph.js'
import { pullsNamedBy, subjectOf } from './messages.js'
import { firstTitle, isRevertTitle, revertedBy, revertedTitle } from './revert-text.js'

/** What can revert, and be reverted: a change, or one commit of it. */
interface Revertible {
  readonly position: number
  readonly commit: LoggedCommit
  readonly title: string
  readonly references: readonly Reference[]
  readonly change?: ChangelogChange
}

interface Revert {
  readonly targets: readonly Revertible[]
  /** Whether it also undoes something from before the range. */
  readonly reachesBeforeRange: boolean
}

const bare = (title: string): string => title.replace(/ ?\(#\d+\)/g, '').trim()

/**
 * The changes less those that were reverted, and less the reverts that only cancel them. `repo` is the repository's
 * full name, which a clone does not know.
 */
export function withoutReverted(
  changes: readonly ChangelogChange[],
  graph: CommitGraph<LoggedCommit>,
  originals: ReadonlyMap<Origin, ChangelogChange>,
  repo?: string,
): ChangelogChange[] {
  const history = new RevertHistory(changes, graph, originals, repo)
  const gone = history.gone()
  const lost = new Map<string, ChangelogChange>()
  return changes.flatMap((change) => {
    if (gone.has(change)) {
      lost.set(bare(change.title), change)
      return []
    }
    // One that lands again with no note keeps the one that it had.
    const first = change.note.kind === 'missing' ? lost.get(bare(firstTitle(change.title))) : undefined
    if (first?.note.kind !== 'note' || isRevertTitle(first.title)) return [change]
    return [{ ...change, note: first.note, kinds: change.kinds.length > 0 ? change.kinds : first.kinds }]
  })
}

/** The commits whose work is still there at the range's end, oldest first. */
export function standingCommits(
  changes: readonly ChangelogChange[],
  graph: CommitGraph<LoggedCommit>,
  originals: ReadonlyMap<Origin, ChangelogChange>,
  repo?: string,
): LoggedCommit[] {
  return new RevertHistory(changes, graph, originals, repo).standing()
}

class RevertHistory {
  /** Oldest first. */
  readonly #entries: Revertible[] = []
  /** By commit, by `#` and number, and by title. A cherry-pick is also under its original's commit and number. */
  readonly #index = new Map<string, Revertible[]>()
  readonly #reverts = new Map<Revertible, Revert>()

  constructor(
    changes: readonly ChangelogChange[],
    private readonly graph: CommitGraph<LoggedCommit>,
    originals: ReadonlyMap<Origin, ChangelogChange>,
    private readonly repo: string | undefined,
  ) {
    const changesAt = groupBy(changes, ({ commit }) => commit)
    for (const commit of graph.withMerged(graph.main)) {
      const subject = subjectOf(commit.message)
      for (const change of changesAt.get(commit.sha) ?? [undefined]) {
        const [origin, ...more] = change?.origins ?? []
        const source = more.length === 0 ? origin : undefined
        const original = source === undefined ? undefined : originals.get(source)
        const title = (typeof source === 'number' && original?.title) || change?.title || subject
        const own = change?.reverts ?? revertedBy(subject, commit.message)
        const references = own.length > 0 ? own : (original?.reverts ?? [])
        const entry = { position: this.#entries.length, commit, title, references, ...(change && { change }) }
        this.#entries.push(entry)
        const ids = [commit.sha, change?.pull, source, typeof source === 'number' ? original?.commit : original?.pull]
        const keys = ids.flatMap((id) => (typeof id === 'number' ? `#${id}` : (id ?? [])))
        for (const key of new Set([...keys, `"${bare(title)}`, `"${bare(subject)}`])) {
          const entries = this.#index.get(key) ?? []
          this.#index.set(key, entries)
          entries.push(entry)
        }
      }
    }
  }

  gone(): Set<ChangelogChange> {
    return new Set(this.#goneAmong(this.#entries.filter(({ change }) => change)).flatMap(({ change }) => change ?? []))
  }

  standing(): LoggedCommit[] {
    const gone = new Set(this.#goneAmong(this.#entries).flatMap((entry) => this.#partsOf(entry)))
    return [...new Set(this.#entries.filter((entry) => !gone.has(entry)).map(({ commit }) => commit))]
  }

  /** From the newest back, since a revert that was itself reverted undoes nothing. */
  #goneAmong(entries: readonly Revertible[]): Revertible[] {
    const undone = new Set<Revertible>()
    const isUndone = (entry: Revertible): boolean => {
      if (undone.size === 0) return false
      const work = this.#workOf(entry)
      return (
        (undone.has(entry) && !entry.change?.rebased?.length) ||
        (work.length > 0 && work.every((each) => undone.has(each)))
      )
    }
    for (const entry of this.#entries.toReversed()) {
      if (isUndone(entry)) continue
      const found = this.#find(entry)
      if (found.targets.length > 0 || found.reachesBeforeRange) this.#reverts.set(entry, found)
      for (const target of found.targets) undone.add(target)
    }

    const reverted = new Set(entries.filter(isUndone))
    const cancelled = new Set([...reverted].flatMap((entry) => this.#partsOf(entry)))
    return entries.filter((entry) => reverted.has(entry) || this.#onlyCancels(entry, cancelled))
  }

  /** Whether all that it does is to undo whole changes of this range. */
  #onlyCancels(entry: Revertible, cancelled: ReadonlySet<Revertible>): boolean {
    if (this.#reverts.size === 0) return false
    const parts = this.#partsOf(entry)
    const own = new Set(parts)
    const reverts = parts.flatMap((part) => this.#reverts.get(part) ?? [])
    const targets = reverts.flatMap((each) => each.targets).filter((target) => !own.has(target))
    if (targets.length === 0 || reverts.some(({ reachesBeforeRange }) => reachesBeforeRange)) return false
    if (!targets.every((target) => cancelled.has(target) || this.#isLoose(target))) return false
    // A branch that brings a revert among other things is no revert.
    const work = this.#workOf(entry)
    const isAllReverts = work.every((part) => part !== entry && !part.change && this.#reverts.has(part))
    if (!isRevertTitle(entry.title) && !(work.length > 0 && isAllReverts)) return false

    // A revert of a revert brings a change back, and may have more to say of it.
    const note = noteTextOf(entry.change)
    const restored = targets.flatMap((target) => this.#find(target).targets).filter(({ change }) => change)
    const isBack = (each: Revertible): boolean => !cancelled.has(each) && !isRevertTitle(each.title)
    return note === undefined || !restored.some(isBack) || restored.some(({ change }) => noteTextOf(change) === note)
  }

  /** A commit that is part of no listed change, such as a merge that gave way to what it brought. */
  #isLoose(entry: Revertible): boolean {
    return !entry.change && entry.commit.parents.length > 1
  }

  /** The entry, and those of the commits that it is made of. A batch's commits cannot be told apart. */
  #partsOf(entry: Revertible): Revertible[] {
    if (this.#at(entry.commit.sha).length > 1) return [entry]
    const brought = this.graph.withMerged([entry.commit]).map(({ sha }) => sha)
    return [...(entry.change?.rebased ?? []), ...brought].flatMap((sha) => this.#at(sha))
  }

  #workOf(entry: Revertible): Revertible[] {
    return this.#partsOf(entry).filter(({ commit }) => commit.parents.length < 2)
  }

  #at(sha: string): Revertible[] {
    return (this.#index.get(sha) ?? []).filter(({ commit }) => commit.sha === sha)
  }

  /** The earlier entries that this one says it undoes. */
  #find(entry: Revertible): Revert {
    const quoted = revertedTitle(entry.title)
    if (entry.references.length === 0 && quoted === undefined) return { targets: [], reachesBeforeRange: false }
    const before = (key: string): Revertible[] =>
      (this.#index.get(key) ?? []).filter(({ position }) => position < entry.position)
    const whole = (entries: readonly Revertible[]): Revertible[] => entries.flatMap((each) => this.#partsOf(each))

    const found = entry.references.flatMap((reference): Revertible[][] => {
      if ('pull' in reference) {
        const pulls = before(`#${reference.pull}`)
        return this.#isOurs(reference.repo, entry, pulls) ? [whole(pulls)] : []
      }
      // The last commit of a rebase is only a part of it.
      const entries = before(this.#fullId(reference.commit))
      return [entries.flatMap((each) => (each.change?.rebased?.length ? [each] : this.#partsOf(each)))]
    })
    const reachesBeforeRange = found.some((entries) => entries.length === 0)
    // A squash also tells of the reverts within its own branch, which may have put back what it first took out.
    if (reachesBeforeRange && !isRevertTitle(entry.title)) return { targets: [], reachesBeforeRange }
    if (found.flat().length > 0 || quoted === undefined) return { targets: found.flat(), reachesBeforeRange }

    const numbered = pullsNamedBy({ message: quoted }).flatMap((pull) => before(`#${pull}`))
    if (numbered.length > 0) return { targets: whole(numbered), reachesBeforeRange: false }
    // Titles recur, so one counts only where nothing surer is said.
    const isSaid = this.#partsOf(entry).some(({ references }) => references.length > 0) || /\(#\d+\)$/.test(quoted)
    return { targets: isSaid ? [] : whole(before(`"${bare(quoted)}`).slice(-1)), reachesBeforeRange }
  }

  /** Under another name than ours it may be from before a move, which the quoted title then shows. */
  #isOurs(repo: string | undefined, { title }: Revertible, pulls: readonly Revertible[]): boolean {
    if (repo === undefined || repo.toLowerCase() === this.repo?.toLowerCase()) return true
    const quoted = revertedTitle(title)
    if (this.repo === undefined && !title.includes('"')) return isRevertTitle(title)
    return quoted !== undefined && pulls.some((pull) => bare(pull.title) === bare(quoted))
  }

  #fullId(id: string): string {
    return id.length === 40 ? id : (this.#entries.find(({ commit }) => commit.sha.startsWith(id))?.commit.sha ?? id)
  }
}
