import { compatibilityFor } from '../../config/compatibility.js'
import type { ConfigResult } from '../../config/parse.js'
import { type Config, hasGate } from '../../config/schema.js'
import { sameLogin } from '../../core/actor.js'
import type { BulkRepository, ListedPull } from '../../core/backlog.js'
import { COMPATIBILITY_CHECK, type Conclusion, MERGE_GATE } from '../../core/check.js'
import { ifDenied } from '../../core/errors.js'
import { releasesHash } from '../../core/last-release.js'
import type { Revisit } from '../../core/plan.js'
import type { RepoContext } from '../../framework/context.js'
import { findPastVerdict } from '../compatibility/acceptance.js'
import { compatibilityInputsHash, restsOnReleases, withReleases } from '../compatibility/pull-to-check.js'
import { gateInputsHash } from '../gate/inputs.js'
import { hashWithoutConfig, isConfigGone } from '../gate/misconfigured.js'
import { mayPass } from '../gate/requirements.js'
import { inputsOfListed } from '../review/inputs.js'

/** How many pull requests share one read of OWNERS files. */
const BATCH = 100

/** Most urgent first: a check that passes and must not, one that passes and may have to fail, one that could merge. */
const URGENCIES = ['must-fail', 'passing', 'ready', 'other'] as const

export interface Recheck extends Revisit {
  readonly urgency: (typeof URGENCIES)[number]
}

export function isUrgent({ urgency }: Recheck): boolean {
  return urgency === 'must-fail' || urgency === 'passing'
}

interface RecheckOptions extends Pick<RepoContext, 'self' | 'tokenKind'> {
  /** For a host that misses events. Where no check records a visit, what was updated after this is run anyway. */
  readonly updatedSince?: number
}

interface RecheckContext extends RecheckOptions, RepoContext {
  /** Lists the tags on first use. */
  releasesHash(): Promise<string>
}

/**
 * The open pull requests with a check that is missing, or that stores another hash of its inputs than today's.
 * One whose inputs GitHub refuses to show is among them, and does not stop the rest.
 * They are all listed before any is run, so that the most urgent can go first.
 */
export async function findOutdatedChecks(
  repository: BulkRepository,
  loaded: ConfigResult,
  options: RecheckOptions,
): Promise<Recheck[]> {
  const { reader, backlog } = repository
  const found: Recheck[] = []
  const batch: ListedPull[] = []
  let releases: Promise<string> | undefined
  const shared = { ...options, reader, releasesHash: () => (releases ??= reader.ranges.tags().then(releasesHash)) }
  const flush = async (): Promise<void> => {
    const pulls = batch.splice(0)
    if (loaded.isValid) found.push(...(await outdatedAmong(pulls, { ...shared, config: loaded.config })))
    else found.push(...pulls.flatMap((listed) => outdatedWithoutConfig(listed, loaded.problems, options.self)))
  }
  const withPosts = !loaded.isValid || dependsOnPeople(loaded.config)
  for await (const listed of backlog.openPulls({ withPosts })) if (batch.push(listed) === BATCH) await flush()
  await flush()
  return found.sort((a, b) => URGENCIES.indexOf(a.urgency) - URGENCIES.indexOf(b.urgency))
}

/** Whether a check can rest on what someone said, and so on their access. */
export function dependsOnPeople({ review, compatibility }: Config): boolean {
  if (review.enabled) return true
  const branches = compatibility ? [compatibility, ...Object.values(compatibility.branches)] : []
  return branches.some((settings) => settings && settings.enforce)
}

async function outdatedAmong(pulls: readonly ListedPull[], context: RecheckContext): Promise<Recheck[]> {
  const { config, self, reader } = context
  const reviews = config.review.enabled ? await inputsOfListed(pulls, context) : []
  const found: Recheck[] = []
  for (const [index, listed] of pulls.entries()) {
    const { pull } = listed
    const gate = lastRun(listed, MERGE_GATE, self)
    // Only a gate that has outlived the whole config needs its comments read apart.
    const isGone =
      gate &&
      !(await reader.configFile()) &&
      (await reader
        .pullState(pull.number)
        .then((state) => isConfigGone(state, context))
        .catch(ifDenied(true)))
    const inputsHash = gateInputsHash(pull, config, config.review.enabled ? reviews[index] : Boolean(isGone))
    const isGateOutdated = gate ? gate.inputsHash !== inputsHash : hasGate(config)
    const compatibility = await compatibilityUrgency(listed, context)
    if (!isGateOutdated && !compatibility) continue

    const isReady = mayPass(pull, config) && !isGone
    const isPassing = isGateOutdated && gate?.conclusion === 'success'
    const urgency =
      isPassing && !isReady
        ? 'must-fail'
        : isPassing || compatibility === 'passing'
          ? 'passing'
          : isReady
            ? 'ready'
            : 'other'
    found.push({ number: pull.number, check: compatibility ? undefined : MERGE_GATE, urgency })
  }
  return found
}

/** Undefined if the check is up to date. */
async function compatibilityUrgency(
  listed: ListedPull,
  context: RecheckContext,
): Promise<'passing' | 'other' | undefined> {
  const { config, self, updatedSince = Infinity } = context
  const { pull } = listed
  const run = lastRun(listed, COMPATIBILITY_CHECK, self)
  const settings = compatibilityFor(config.compatibility, pull.trunk)
  if (!run) return settings || pull.updatedAt > updatedSince ? 'other' : undefined
  const isEnforced = settings && settings.enforce
  const past = isEnforced ? await findPastVerdict(listed, context).catch(ifDenied(null)) : undefined
  const releases = restsOnReleases(run.inputsHash) ? await context.releasesHash() : undefined
  const inputsHash = withReleases(compatibilityInputsHash(pull, config, past?.acceptance), releases)
  if (past !== null && run.inputsHash === inputsHash) return undefined
  return isEnforced && run.conclusion !== 'failure' ? 'passing' : 'other'
}

/** Gates that are there must fail. A pull request with no check at all may be the repair. */
function outdatedWithoutConfig(
  listed: ListedPull,
  problems: Extract<ConfigResult, { isValid: false }>['problems'],
  self: string,
): Recheck[] {
  const { number } = listed.pull
  const gate = lastRun(listed, MERGE_GATE, self)
  if (!gate) return lastRun(listed, COMPATIBILITY_CHECK, self) ? [] : [{ number, urgency: 'other' }]
  if (gate.inputsHash === hashWithoutConfig(listed, problems)) return []
  return [{ number, check: MERGE_GATE, urgency: gate.conclusion === 'success' ? 'must-fail' : 'other' }]
}

/** The run on show. One that is another pull request's, with the same head, says nothing of this one's inputs. */
function lastRun(
  { checks, pull }: ListedPull,
  check: string,
  self: string,
): { inputsHash: string | undefined; conclusion: Conclusion } | undefined {
  const run = checks.findLast(({ name, publisher = self }) => name === check && sameLogin(publisher, self))
  if (!run) return undefined
  const { subject, conclusion } = run
  return {
    conclusion,
    inputsHash: subject.kind === 'pull' && subject.pull === pull.number ? subject.inputsHash : undefined,
  }
}
