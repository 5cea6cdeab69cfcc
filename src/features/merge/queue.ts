import { compatibilityFor } from '../../config/compatibility.js'
import type { Config } from '../../config/schema.js'
import { type Clock, SECOND } from '../../core/clock.js'
import type { Pull } from '../../core/item.js'
import { SKEW_BREAKING } from '../../core/labels.js'
import type { MergeReader, MergeState } from '../../core/merge.js'
import { unmetRequirements } from '../gate/requirements.js'
import { type Blocker, blockerAmongPulls, blockerOnGitHub, type Setting, UNACCEPTED } from './blockers.js'

/** As many as one more request holds. */
const MAX_ASKED_AGAIN = 100

export interface QueuedPull {
  readonly pull: Pull
  /** Undefined for one that the listing alone rules out. */
  readonly github: MergeState | undefined
  readonly blocker: Blocker | undefined
}

/** The gate's first complaint that a listing can show. */
function blockerInListing(pull: Pull, config: Config): Blocker | undefined {
  const { review, labelNames } = config
  const [unmet] = unmetRequirements(pull, undefined, config)
  if (unmet) return { waitingFor: `the gate: it ${unmet.brief}`, note: '' }
  const missing = review.enabled ? review.requireLabels.find((label) => !labelNames.has(pull.labels, label)) : undefined
  return missing === undefined ? undefined : { waitingFor: `the label ${labelNames.spelling(missing)}`, note: '' }
}

/** GitHub looks for conflicts only once it is asked, so those that it did not know of are asked about again. */
async function readStates(pulls: readonly Pull[], reader: MergeReader, clock: Clock): Promise<Map<number, MergeState>> {
  const states = await reader.states(pulls.map(({ number }) => number))
  const unknown = states.filter(({ mergeability }) => mergeability === 'unknown').slice(0, MAX_ASKED_AGAIN)
  if (unknown.length > 0) await clock.sleep(2 * SECOND)
  states.push(...(await reader.states(unknown.map(({ number }) => number))))
  return new Map(states.map((state) => [state.number, state]))
}

/** In the merge queue, then ready, then waiting only for time to pass, then approved but stuck, then the rest. */
function rankOf({ github, blocker }: QueuedPull): number {
  if (!blocker) return github?.queueEntry ? 0 : 1
  if (!github) return 4
  return blocker.dequeues ? 3 : 2
}

/**
 * The open pull requests, in the order in which they would merge. It goes by their labels and published checks, so
 * that it reads no diff. Only `judge` can let one merge.
 */
export async function readQueue(reader: MergeReader, setting: Setting, clock: Clock): Promise<QueuedPull[]> {
  const { config } = setting
  const pulls = await reader.openPulls()
  const listed = new Map(pulls.map((pull) => [pull, blockerInListing(pull, config)]))
  const candidates = pulls.filter((pull) => !listed.get(pull))
  const states = await readStates(candidates, reader, clock)

  const queue = pulls.flatMap((pull): QueuedPull[] => {
    const github = states.get(pull.number)
    if (!github) return listed.get(pull) ? [{ pull, github, blocker: listed.get(pull) }] : []
    const sameHead = pulls.filter((other) => other !== pull && other.headSha === pull.headSha)
    const isBreaking =
      compatibilityFor(config.compatibility, pull.trunk) && config.labelNames.has(pull.labels, SKEW_BREAKING)
    const blocker =
      blockerAmongPulls(
        pull,
        sameHead.map(({ number }) => number),
      ) ?? (isBreaking ? UNACCEPTED : blockerOnGitHub(github, setting))
    return [{ pull, github, blocker }]
  })
  const positionOf = ({ github }: QueuedPull): number => github?.queueEntry?.position ?? 0
  return queue.sort((a, b) => rankOf(a) - rankOf(b) || positionOf(a) - positionOf(b))
}
