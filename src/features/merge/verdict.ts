import { compatibilityFor } from '../../config/compatibility.js'
import { sameLogin } from '../../core/actor.js'
import { COMPATIBILITY_CHECK, MERGE_GATE } from '../../core/check.js'
import { MINUTE, SECOND } from '../../core/clock.js'
import { GitHubError } from '../../core/errors.js'
import type { MergeState } from '../../core/merge.js'
import type { PullState } from '../../core/pull-state.js'
import { code } from '../../core/text.js'
import type { RunContext } from '../../framework/context.js'
import { acceptable, covered, findPastVerdict } from '../compatibility/acceptance.js'
import { assessPull } from '../compatibility/assess.js'
import { proposedConfigs } from '../compatibility/config-check.js'
import { compatibilityInputsHash } from '../compatibility/pull-to-check.js'
import { unmetRequirements } from '../gate/requirements.js'
import { readReview } from '../review/gather.js'
import {
  type Blocker,
  blockerAmongPulls,
  blockerOnGitHub,
  inputsHashOf,
  notMerged,
  ownRun,
  UNACCEPTED,
  UNCHECKED,
} from './blockers.js'
import { unmetChecks } from './checks.js'
import { findWaitingCommand } from './waiting-commands.js'

/** How long CI is given to show itself after a push, and how long where the base has checks and the head still has none. */
const TIME_TO_START = 10 * SECOND
const LONG_TIME_TO_START = 5 * MINUTE

/** The change has a run of its own. */
const CHANGED: Blocker = { waitingFor: 'its latest change to be judged', note: '', dequeues: true }

export interface Verdict {
  readonly state: PullState
  readonly github: MergeState
  readonly blocker: Blocker | undefined
}

/** Reads the pull request afresh, and works the gate out again. No verdict that was stored can make it pass. */
export async function judge(context: RunContext): Promise<Verdict> {
  const { event, reader } = context
  const { number } = event.item
  const [github] = await reader.merges.states([number])
  if (!github) throw new GitHubError(`#${number} was not found`, 404)
  // Last, so that a hold has the least time to come between this read and the merge.
  const state = await reader.pullState(number)
  return { state, github, blocker: state.pull.state === 'open' ? await findBlocker(state, github, context) : CHANGED }
}

async function findBlocker(state: PullState, github: MergeState, context: RunContext): Promise<Blocker | undefined> {
  const { config, reader } = context
  const { pull } = state
  const isSameCode = [github, await context.pull()].every(
    ({ headSha, baseRef }) => headSha === pull.headSha && baseRef === pull.baseRef,
  )
  if (!isSameCode || (await reader.configFile())?.version !== context.configVersion) return CHANGED

  const changes = await reader.changes(pull, pull)
  const review = await readReview(state, changes, context)
  if (unmetRequirements(pull, review, config).length > 0) return CHANGED
  const waiting = await findWaitingCommand(state, review, context)
  if (waiting) {
    const why = `The ${code(waiting.name)} from ${code(waiting.by)} has not been carried out. If it no longer applies, edit it out of where it was written.`
    return { waitingFor: `${waiting.name} to be carried out`, note: notMerged(why), dequeues: true }
  }
  if (state.below.length > 0 && pull.trunk === pull.baseRef) return CHANGED

  // One that leaves it queued must not hide one that would not.
  const blocker = blockerAmongPulls(pull, state.sameHead) ?? blockerOnGitHub(github, context)
  if (blocker && (blocker.dequeues || !github.queueEntry)) return blocker
  if ((await proposedConfigs(changes, context))?.some(({ isValid }) => !isValid)) {
    return {
      waitingFor: 'its config to be valid',
      note: notMerged('It would leave the config invalid.'),
      dequeues: true,
    }
  }
  return (await blockerInCompatibility(state, github, context)) ?? blocker ?? blockerBeforeCI(github, context)
}

/** Without `enforce` the check is neutral for a break too, so any verdict but a clean one is worked out again. */
async function blockerInCompatibility(
  state: PullState,
  github: MergeState,
  context: RunContext,
): Promise<Blocker | undefined> {
  const { config, self, tokenKind } = context
  const { pull } = state
  if (!compatibilityFor(config.compatibility, pull.trunk)) return undefined
  const check = ownRun(github, COMPATIBILITY_CHECK, self)
  const { acceptance } = await findPastVerdict(state, context)
  const [stored, current] = [inputsHashOf(check, pull.number), compatibilityInputsHash(pull, config, acceptance)]
  if (!stored?.startsWith(current)) return UNCHECKED
  // Any writer's workflow can publish a check under the Action's login.
  if (stored === current && check?.state === 'success' && tokenKind !== 'workflow') return undefined

  const assessment = await context.once(assessPull)
  if (!assessment) return UNCHECKED
  const accepted = covered(assessment.report, acceptance)
  return acceptable(assessment.report).every((entry) => accepted.has(entry)) ? undefined : UNACCEPTED
}

async function blockerBeforeCI(github: MergeState, context: RunContext): Promise<Blocker | undefined> {
  const isExpected = github.hasChecksOnBase && !unmetChecks(github, context.config.merge, context.ownJob).hasOthers
  if (github.queueEntry || !isExpected || (await timeSincePush(github, context)) >= LONG_TIME_TO_START) return undefined
  const note = `No check has started on it, though ${code(github.baseRef)} has some. It will merge when they have passed, or if none starts within five minutes of the push.`
  return { waitingFor: 'its checks to start', note }
}

/** The gate's runs record when the head was first seen. */
async function timeSincePush({ renewedAt = 0 }: MergeState, context: RunContext): Promise<number> {
  const { event, self, clock } = context
  const ours = (await context.pastChecks(MERGE_GATE)).filter(
    ({ subject, publisher }) => subject.pull === event.item.number && sameLogin(publisher, self),
  )
  const firstSeen = Math.min((await context.pull()).updatedAt, ...ours.map(({ headSeenAt }) => headSeenAt))
  return clock.now() - Math.max(firstSeen, renewedAt)
}

/** How much longer a quick check must not be taken for the only one. */
export async function timeLeftForCI(github: MergeState, context: RunContext): Promise<number> {
  return TIME_TO_START - (await timeSincePush(github, context))
}
