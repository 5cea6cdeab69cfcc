import { compatibilityFor } from '../../config/compatibility.js'
import { type Config, hasGate } from '../../config/schema.js'
import { sameLogin } from '../../core/actor.js'
import { COMPATIBILITY_CHECK, MERGE_GATE } from '../../core/check.js'
import type { Pull } from '../../core/item.js'
import type { CheckResult, MergeState, OwnJob } from '../../core/merge.js'
import { allOf, code } from '../../core/text.js'
import { newestResults, unmetChecks } from './checks.js'

const MAX_NAMES = 5

/** The one thing that a pull request waits for. */
export interface Blocker {
  /** Plain text, to follow "waiting for". */
  readonly waitingFor: string
  /** Markdown, for the status comment. Empty where the gate says it already. */
  readonly note: string
  /** Whether it may be gone in seconds, with no event to say so. */
  readonly isBrief?: boolean
  /** Whether it is a reason to leave the merge queue. */
  readonly dequeues?: boolean
}

export const notMerged = (why: string): string => `**Not merged.** ${why}`

export const UNACCEPTED: Blocker = {
  waitingFor: 'its breaking change to be accepted',
  note: notMerged(
    `${code(COMPATIBILITY_CHECK)} found a breaking change, or had to skip a file. Mend that, or accept it with \`/skew-accept REASON\`.`,
  ),
  dequeues: true,
}

export const UNCHECKED: Blocker = {
  waitingFor: `${COMPATIBILITY_CHECK} to check it`,
  note: notMerged(`${code(COMPATIBILITY_CHECK)} has no current verdict on it. \`/skew\` asks for one.`),
  dequeues: true,
}

function listed(names: readonly string[], show = (name: string): string => name): string {
  const more = names.length > MAX_NAMES ? [`${names.length - MAX_NAMES} more`] : []
  return allOf([...names.slice(0, MAX_NAMES).map((name) => show(name)), ...more])
}

/** A merge would take the others with it, and checks on a shared commit may have run against another base. */
export function blockerAmongPulls({ trunk, baseRef }: Pull, sameHead: readonly number[]): Blocker | undefined {
  if (trunk !== baseRef) {
    const note = 'It will merge after the pull request below it in its stack.'
    return { waitingFor: 'the pull request below it in its stack', note }
  }
  const [other] = sameHead
  if (other === undefined) return undefined
  return {
    waitingFor: `#${other}, which has the same head, to close`,
    note: notMerged(`#${other} has the same head commit, and so the same checks. Close one, or push another commit.`),
    dequeues: true,
  }
}

/** Plimsoll's newest check run of that name. Whoever does not know its login takes anyone's. */
export function ownRun({ results }: MergeState, name: string, self: string | undefined): CheckResult | undefined {
  return newestResults(results).findLast(
    ({ name: found, run }) => found === name && run?.subject && (!self || sameLogin(run.publisher ?? self, self)),
  )
}

export function inputsHashOf(result: CheckResult | undefined, number: number): string | undefined {
  const subject = result?.run?.subject
  return subject?.kind === 'pull' && subject.pull === number ? subject.inputsHash : undefined
}

export interface Setting {
  readonly config: Config
  readonly self?: string
  readonly ownJob?: OwnJob
}

/** What stands in the way on GitHub's side: a conflict, a check, branch protection or the merge queue. */
export function blockerOnGitHub(state: MergeState, setting: Setting): Blocker | undefined {
  const { config, self, ownJob } = setting
  const { number, baseRef, mergeability, queueEntry } = state
  if (mergeability === 'conflict') {
    const note = notMerged(`It conflicts with ${code(baseRef)}. Resolve that, and push.`)
    return { waitingFor: `its conflict with ${baseRef} to be resolved`, note, dequeues: true }
  }

  const requiredChecks = [...state.requiredChecks, ...(hasGate(config) ? [MERGE_GATE] : [])]
  const { failed, running, missing } = unmetChecks({ ...state, requiredChecks }, config.merge, ownJob)
  if ([...failed, ...running, ...missing].includes(MERGE_GATE)) {
    // A listing can lag behind the check that was just published.
    return { waitingFor: `${MERGE_GATE} to pass`, note: '', isBrief: true, dequeues: failed.includes(MERGE_GATE) }
  }
  if (failed.length > 0) {
    const note = notMerged(`${listed(failed, code)} failed. It will merge once a re-run or a push passes.`)
    return { waitingFor: `${listed(failed)} to pass`, note, dequeues: true }
  }
  const isChecked = inputsHashOf(ownRun(state, COMPATIBILITY_CHECK, self), number) !== undefined
  if (compatibilityFor(config.compatibility, baseRef) && !isChecked) return UNCHECKED
  // Joining the queue can itself start a check.
  if (queueEntry) return undefined
  if (running.length > 0) {
    // Without their names, or each that ends would cost an edit.
    return { waitingFor: `${listed(running)} to finish`, note: 'It will merge when its checks have passed.' }
  }
  if (missing.length > 0) {
    const note = `It will merge when its checks have passed. Nothing has come yet from ${listed(missing, code)}.`
    return { waitingFor: `${listed(missing)} to report`, note }
  }
  return blockerInProtection(state) ?? blockerInQueue(state, self)
}

/** GitHub lets an App on a bypass list merge past all of these, so none is left to GitHub to refuse. */
function blockerInProtection({ mergeability, lacksReview, hasQueue, baseRef }: MergeState): Blocker | undefined {
  const protection = `The protection of ${code(baseRef)}`
  if (lacksReview) {
    const note = notMerged(`${protection} requires an approving review on GitHub, with no changes requested.`)
    return { waitingFor: `the review that ${baseRef} requires`, note }
  }
  if (mergeability === 'unknown') {
    const note = 'It will merge once GitHub has found that it has no conflict.'
    return { waitingFor: 'GitHub to look for conflicts', note, isBrief: true }
  }
  // A queue applies the rules itself, and one of them is that nothing merges but through it.
  if (mergeability === 'clean' || hasQueue) return undefined
  if (mergeability === 'behind') {
    const note = notMerged(`${protection} requires it to be up to date. Update its branch.`)
    return { waitingFor: `an update from ${baseRef}`, note }
  }
  const note = notMerged(`${protection} does not allow it yet. The merge box below says why.`)
  return { waitingFor: `the protection of ${baseRef}`, note, isBrief: true }
}

/** What the queue, or a person, has taken out stays out until the gate has passed anew. */
function blockerInQueue(state: MergeState, self: string | undefined): Blocker | undefined {
  const { removal, hasQueue } = state
  const gate = ownRun(state, MERGE_GATE, self)?.run
  if (!hasQueue || !removal || sameLogin(removal.by, self ?? gate?.publisher ?? '')) return undefined
  if ((gate?.completedAt ?? 0) > removal.at) return undefined
  const reason = removal.reason && ` (${code(removal.reason)})`
  return {
    waitingFor: 'a push or a re-run of the gate, since it was taken out of the merge queue',
    note: notMerged(`It was taken out of the merge queue${reason}. To try again, push, or re-run ${code(MERGE_GATE)}.`),
  }
}
