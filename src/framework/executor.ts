import type { Conclusion } from '../core/check.js'
import type { CherryPickEffect, PickOutcome } from '../core/cherry-pick.js'
import { GitHubError, OutdatedError } from '../core/errors.js'
import type { EventAction, JobTrigger } from '../core/event.js'
import type { Item } from '../core/item.js'
import type { LabelNames, LabelsEffect } from '../core/label-names.js'
import { labelStyle } from '../core/labels.js'
import type { Log } from '../core/log.js'
import type { MergeOutcome } from '../core/merge.js'
import { type PeopleEffect, PeopleError } from '../core/people.js'
import type { Effect, Plan, Revisit } from '../core/plan.js'
import type { ItemRef, Repository } from '../core/repository.js'
import { changeRoster } from './roster.js'

export interface Failure {
  readonly effect: Effect
  readonly error: GitHubError
}

/** An effect as it came out, or a write that it took along the way. */
export type Applied =
  | Effect
  | { readonly kind: 'create-label'; readonly name: string }
  | { readonly kind: 'status'; readonly name: string; readonly conclusion: Conclusion }
  | { readonly kind: 'merged'; readonly outcome: MergeOutcome }
  | { readonly kind: 'picked'; readonly target: string; readonly outcome: PickOutcome }

export interface ExecutorOptions {
  readonly log: Log
  /** A check run made with a workflow's token is unreliable as a required check, so the Action adds a status. */
  readonly postsStatuses?: boolean
  readonly revisit?: (revisit: Revisit) => Promise<unknown>
  readonly restartJobs?: (changed: JobTrigger) => Promise<void>
  /** Hears of each write once it has landed, and of each effect that failed. */
  readonly onEffect?: (effect: Applied, item: ItemRef, error?: GitHubError) => void
}

/** Applies plans to one item for the length of one run. Nothing else writes to GitHub. */
export class Executor {
  /** The item's labels as GitHub last returned them in this run. */
  #labels: readonly string[] | undefined
  readonly #touched = new Set<string>()
  /** The events that this run's writes would have raised, had a person made them. */
  readonly changes: EventAction[] = []
  #updated: Item | undefined
  #read: Item | undefined
  /** How each cherry-pick came out. */
  readonly picked = new Map<CherryPickEffect, PickOutcome>()
  /** How the last merge that GitHub did not refuse came out. */
  mergeOutcome: MergeOutcome | undefined

  constructor(
    private readonly repository: Repository,
    private readonly item: ItemRef,
    private readonly names: LabelNames,
    private readonly options: ExecutorOptions,
  ) {}

  /** The item as GitHub returned it from this run's last update, with any labels written since. */
  get updated(): Item | undefined {
    return this.#updated && { ...this.#updated, labels: this.#labels ?? this.#updated.labels }
  }

  /** The item as this run last had it from GitHub, if it has. */
  get latest(): Item | undefined {
    return this.#updated ?? this.#read
  }

  /** The labels that this run has added or removed. */
  get touchedLabels(): readonly string[] {
    return [...this.#touched]
  }

  /** The item's labels now. It costs a request only if no write has returned them yet. */
  async labels(): Promise<readonly string[]> {
    this.#labels ??= (this.#read = await this.repository.reader.item(this.item.number)).labels
    return this.#labels
  }

  /** Takes the labels from a read that was made for another reason. */
  observe(labels: readonly string[]): void {
    this.#labels = labels
  }

  async apply(plan: Plan): Promise<Failure[]> {
    const failures: Failure[] = []
    for (const effect of plan) {
      try {
        await this.#applyOne(effect)
      } catch (error) {
        if (!(error instanceof GitHubError)) throw error
        this.options.log.warn({ item: this.item.number, effect: effect.kind, error: error.message }, 'a write failed')
        this.options.onEffect?.(effect, this.item, error)
        failures.push({ effect, error })
      }
    }
    return failures
  }

  async #applyOne(effect: Effect): Promise<void> {
    await this.#perform(effect)
    // These report their own writes, which may be fewer or more than were planned.
    if (effect.kind !== 'labels' && effect.kind !== 'people') this.#report(effect)
  }

  #report(applied: Applied): void {
    this.options.onEffect?.(applied, this.item)
  }

  async #perform(effect: Effect): Promise<void> {
    const { writer } = this.repository
    const { number } = this.item
    switch (effect.kind) {
      case 'labels':
        await this.#add(effect.add)
        return this.#remove(effect)
      case 'milestone':
        this.#setItem(await writer.setMilestone(number, effect.milestone))
        this.changes.push('milestoned')
        return
      case 'title':
        this.#setItem(await writer.setTitle(number, effect.title))
        this.changes.push('retitled')
        return
      case 'people':
        return this.#changeRoster(effect)
      case 'close':
        this.#setItem(await writer.close(this.item, effect.reason, effect.originalId))
        this.changes.push('closed')
        return
      case 'reopen':
        this.#setItem(await writer.reopen(this.item))
        this.changes.push('reopened')
        return
      case 'comment':
        return writer.comment(number, effect.body)
      case 'edit-comment':
        return writer.editComment(effect.id, effect.body)
      case 'check':
        // The status goes first: a check that is there tells a scheduled run that nothing is left to do.
        if (this.options.postsStatuses && effect.run.statusName) {
          await writer.publishStatus(effect.run.statusName, effect.run)
          this.#report({ kind: 'status', name: effect.run.statusName, conclusion: effect.run.conclusion })
        }
        return writer.publishCheck(effect.run)
      case 'confirm-head': {
        const { headSha, baseRef } = await this.repository.reader.pull(number)
        if (headSha === effect.headSha && baseRef === effect.baseRef) return
        throw new OutdatedError('the pull request changed in the meantime')
      }
      case 'cherry-pick': {
        const outcome = await writer.cherryPick(effect)
        this.picked.set(effect, outcome)
        return this.#report({ kind: 'picked', target: effect.target, outcome })
      }
      case 'merge':
        this.mergeOutcome = await writer.merge(number, effect)
        return this.#report({ kind: 'merged', outcome: this.mergeOutcome })
      case 'dequeue':
        return writer.dequeue(number, effect.id)
      case 'revisit':
        await this.options.revisit?.({ number: effect.number, check: effect.check, delay: effect.delay })
        return
      case 'restart-jobs':
        return this.options.restartJobs?.(effect.changed)
      case 'log':
        return this.options.log.warn({ item: number, ...effect.fields }, effect.message)
      case 'sequence':
        for (const step of effect.effects) await this.#applyOne(step)
        return
      default:
        return effect satisfies never
    }
  }

  #setItem(item: Item): void {
    this.#updated = item
    this.#labels = item.labels
  }

  async #changeRoster(effect: PeopleEffect): Promise<void> {
    try {
      await changeRoster(this.repository.writer, this.item.number, effect)
      this.#report(effect)
    } catch (error) {
      if (!(error instanceof PeopleError)) throw error
      const wasTaken = (name: string): boolean => !error.refusals.some((refusal) => refusal.name === name)
      this.#report({ ...effect, add: effect.add.filter(wasTaken), remove: effect.remove.filter(wasTaken) })
      throw error
    }
  }

  async #add(labels: readonly string[]): Promise<void> {
    const wanted = labels
      .filter((label) => !this.names.has(this.#labels ?? [], label))
      .map((label) => this.names.spelling(label))
    if (wanted.length === 0) return

    // GitHub would create a missing label by itself, but grey and with no description.
    const { reader, writer } = this.repository
    const missingFrom = (existing: readonly string[]): string[] =>
      wanted.filter((name) => !existing.some((label) => label.toLowerCase() === name.toLowerCase()))
    for (const name of missingFrom(await reader.labels((cached) => missingFrom(cached).length === 0))) {
      await writer.createLabel({ name, ...labelStyle(this.names.key(name)) })
      this.#report({ kind: 'create-label', name })
    }
    this.#labels = await writer.addLabels(this.item.number, wanted)
    for (const label of wanted) this.#touched.add(label)
    this.#report({ kind: 'labels', add: wanted, remove: [] })
  }

  async #remove(effect: LabelsEffect): Promise<void> {
    const { remove, only = [] } = effect
    if (remove.length === 0 && only.length === 0) return

    // Asking first would cost as much as simply trying to remove one label of known spelling.
    const isSingle = only.length === 0 && remove.length === 1 && !remove.some((label) => this.names.isRenamed(label))
    const candidates = this.#labels ?? (isSingle ? remove : await this.labels())
    for (const label of candidates.filter((name) => this.names.isRemovedBy(effect, name))) {
      const remaining = await this.repository.writer.removeLabel(this.item.number, label)
      this.#labels = remaining ?? this.#labels?.filter((name) => name !== label)
      this.#touched.add(label)
      if (remaining) this.#report({ kind: 'labels', add: [], remove: [label] })
    }
  }
}
