import type { LoggedCommit } from '../../../core/range.js'
import type { ChangelogChange, Origin, Reference } from './change.js'
import type { Lines } from './lines.js'
import { pullsNamedBy, subjectOf } from './messages.js'
import { firstTitle, isRevertTitle, revertedBy, revertedTitle } from './revert-text.js'

/** What can revert, and be reverted: a change, or one commit of it. */
interface Step {
  readonly position: number
  readonly commit: LoggedCommit
  readonly title: string
  readonly references: readonly Reference[]
  readonly change?: ChangelogChange
}

interface Undoing {
  readonly targets: readonly Step[]
  /** Whether it also undoes something from before the range. */
  readonly reachesBack: boolean
}

const bare = (title: string): string => title.replace(/ ?\(#\d+\)/g, '').trim()
const textOf = (change?: ChangelogChange): string | undefined =>
  change?.note.kind === 'note' ? change.note.text : undefined

/**
 * The changes less those that were reverted, and less the reverts that only cancel them. `repo` is the repository's
 * full name, which a clone does not know.
 */
export function withoutReverted(
  changes: readonly ChangelogChange[],
  lines: Lines<LoggedCommit>,
  originals: ReadonlyMap<Origin, ChangelogChange>,
  repo?: string,
): ChangelogChange[] {
  const history = new History(changes, lines, originals, repo)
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

class History {
  /** Oldest first. */
  readonly #steps: Step[] = []
  /** By commit, by `#` and number, and by title. A cherry-pick is also under its original's commit and number. */
  readonly #index = new Map<string, Step[]>()
  readonly #undoings = new Map<Step, Undoing>()

  constructor(
    changes: readonly ChangelogChange[],
    private readonly lines: Lines<LoggedCommit>,
    originals: ReadonlyMap<Origin, ChangelogChange>,
    private readonly repo: string | undefined,
  ) {
    const changesAt = new Map<string, ChangelogChange[]>()
    for (const change of changes) changesAt.set(change.commit, [...(changesAt.get(change.commit) ?? []), change])
    for (const commit of lines.withBrought(lines.main)) {
      const subject = subjectOf(commit.message)
      for (const change of changesAt.get(commit.sha) ?? [undefined]) {
        const [origin, ...more] = change?.origins ?? []
        const source = more.length === 0 ? origin : undefined
        const original = source === undefined ? undefined : originals.get(source)
        const title = (typeof source === 'number' && original?.title) || change?.title || subject
        const own = change?.reverts ?? revertedBy(subject, commit.message)
        const references = own.length > 0 ? own : (original?.reverts ?? [])
        const step = { position: this.#steps.length, commit, title, references, ...(change && { change }) }
        this.#steps.push(step)
        const ids = [commit.sha, change?.pull, source, typeof source === 'number' ? original?.commit : original?.pull]
        const keys = ids.flatMap((id) => (typeof id === 'number' ? `#${id}` : (id ?? [])))
        for (const key of new Set([...keys, `"${bare(title)}`, `"${bare(subject)}`])) {
          const steps = this.#index.get(key) ?? []
          this.#index.set(key, steps)
          steps.push(step)
        }
      }
    }
  }

  /** From the newest back, since a revert that was itself reverted undoes nothing. */
  gone(): Set<ChangelogChange> {
    const undone = new Set<Step>()
    const isUndone = (step: Step): boolean => {
      if (undone.size === 0) return false
      const work = this.#workOf(step)
      return (
        (undone.has(step) && !step.change?.rebased?.length) ||
        (work.length > 0 && work.every((each) => undone.has(each)))
      )
    }
    for (const step of this.#steps.toReversed()) {
      if (isUndone(step)) continue
      const found = this.#find(step)
      if (found.targets.length > 0 || found.reachesBack) this.#undoings.set(step, found)
      for (const target of found.targets) undone.add(target)
    }

    const steps = this.#steps.filter((step) => step.change)
    const reverted = new Set(steps.filter(isUndone))
    const cancelled = new Set([...reverted].flatMap((step) => this.#partsOf(step)))
    const gone = steps.filter((step) => reverted.has(step) || this.#onlyCancels(step, cancelled))
    return new Set(gone.flatMap(({ change }) => change ?? []))
  }

  /** Whether all that it does is to undo whole changes of this range. */
  #onlyCancels(step: Step, cancelled: ReadonlySet<Step>): boolean {
    if (this.#undoings.size === 0) return false
    const parts = this.#partsOf(step)
    const own = new Set(parts)
    const undoings = parts.flatMap((part) => this.#undoings.get(part) ?? [])
    const targets = undoings.flatMap((each) => each.targets).filter((target) => !own.has(target))
    if (targets.length === 0 || undoings.some(({ reachesBack }) => reachesBack)) return false
    if (!targets.every((target) => cancelled.has(target) || this.#isLoose(target))) return false
    // A branch that brings a revert among other things is no revert.
    const work = this.#workOf(step)
    const isAllReverts = work.every((part) => part !== step && !part.change && this.#undoings.has(part))
    if (!isRevertTitle(step.title) && !(work.length > 0 && isAllReverts)) return false

    // A revert of a revert brings a change back, and may have more to say of it.
    const note = textOf(step.change)
    const restored = targets.flatMap((target) => this.#find(target).targets).filter(({ change }) => change)
    const isBack = (each: Step): boolean => !cancelled.has(each) && !isRevertTitle(each.title)
    return note === undefined || !restored.some(isBack) || restored.some(({ change }) => textOf(change) === note)
  }

  /** A commit that is part of no listed change, such as a merge that gave way to what it brought. */
  #isLoose(step: Step): boolean {
    return !step.change && step.commit.parents.length > 1
  }

  /** The step, and those of the commits that it is made of. A batch's commits cannot be told apart. */
  #partsOf(step: Step): Step[] {
    if (this.#at(step.commit.sha).length > 1) return [step]
    const brought = this.lines.withBrought([step.commit]).map(({ sha }) => sha)
    return [...(step.change?.rebased ?? []), ...brought].flatMap((sha) => this.#at(sha))
  }

  #workOf(step: Step): Step[] {
    return this.#partsOf(step).filter(({ commit }) => commit.parents.length < 2)
  }

  #at(sha: string): Step[] {
    return (this.#index.get(sha) ?? []).filter(({ commit }) => commit.sha === sha)
  }

  /** The earlier steps that this one says it undoes. */
  #find(step: Step): Undoing {
    const quoted = revertedTitle(step.title)
    if (step.references.length === 0 && quoted === undefined) return { targets: [], reachesBack: false }
    const before = (key: string): Step[] =>
      (this.#index.get(key) ?? []).filter(({ position }) => position < step.position)
    const whole = (steps: readonly Step[]): Step[] => steps.flatMap((each) => this.#partsOf(each))

    const found = step.references.flatMap((reference): Step[][] => {
      if ('pull' in reference) {
        const pulls = before(`#${reference.pull}`)
        return this.#isOurs(reference.repo, step, pulls) ? [whole(pulls)] : []
      }
      // The last commit of a rebase is only a part of it.
      const steps = before(this.#fullId(reference.commit))
      return [steps.flatMap((each) => (each.change?.rebased?.length ? [each] : this.#partsOf(each)))]
    })
    const reachesBack = found.some((steps) => steps.length === 0)
    // A squash also tells of the reverts within its own branch, which may have put back what it first took out.
    if (reachesBack && !isRevertTitle(step.title)) return { targets: [], reachesBack }
    if (found.flat().length > 0 || quoted === undefined) return { targets: found.flat(), reachesBack }

    const numbered = pullsNamedBy({ message: quoted }).flatMap((pull) => before(`#${pull}`))
    if (numbered.length > 0) return { targets: whole(numbered), reachesBack: false }
    // Titles recur, so one counts only where nothing surer is said.
    const isSaid = this.#partsOf(step).some(({ references }) => references.length > 0) || /\(#\d+\)$/.test(quoted)
    return { targets: isSaid ? [] : whole(before(`"${bare(quoted)}`).slice(-1)), reachesBack }
  }

  /** Under another name than ours it may be from before a move, which the quoted title then shows. */
  #isOurs(repo: string | undefined, { title }: Step, pulls: readonly Step[]): boolean {
    if (repo === undefined || repo.toLowerCase() === this.repo?.toLowerCase()) return true
    const quoted = revertedTitle(title)
    if (this.repo === undefined && !title.includes('"')) return isRevertTitle(title)
    return quoted !== undefined && pulls.some((pull) => bare(pull.title) === bare(quoted))
  }

  #fullId(id: string): string {
    return id.length === 40 ? id : (this.#steps.find(({ commit }) => commit.sha.startsWith(id))?.commit.sha ?? id)
  }
}
