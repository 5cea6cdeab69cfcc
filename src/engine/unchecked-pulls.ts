import { compatibilityFor } from '../config/compatibility.js'
import type { ConfigResult } from '../config/parse.js'
import { type Config, hasGate } from '../config/schema.js'
import type { BulkRepository, ListedPull } from '../core/backlog.js'
import { MERGE_GATE } from '../core/check.js'
import { DAY } from '../core/clock.js'
import type { Revisit } from '../core/plan.js'
import { CHECK_NAME } from '../features/compatibility/check-run.js'
import { basisOf } from '../features/compatibility/pull-to-check.js'
import { gateBasis } from '../features/gate/due.js'
import { mayBeOpen } from '../features/gate/obstacles.js'
import { configOrProblems } from './config.js'
import { revisit } from './dispatch.js'
import type { Host } from './host.js'

/** Keeps one run within a workflow token's hourly budget. The next run takes the rest. */
const MOST_PULLS = 50

/**
 * Checks and labels the open pull requests that no event did, or whose verdict is out of date. Resolves with them.
 * Open gates that must be shut go first and have no ceiling; then come those that could merge.
 */
export async function checkUncheckedPulls(
  host: Host & { readonly repository: BulkRepository },
  { isConfigNew = false } = {},
): Promise<number[]> {
  const { repository, clock } = host
  const loaded = await configOrProblems(repository.reader)
  const isReady = (pull: ListedPull): boolean => loaded.isValid && mayBeOpen(pull, loaded.config)
  const isGated = !loaded.isValid || hasGate(loaded.config)
  // Listed first, since a write would move a pull request in the list.
  const [toShut, due] = [new Set<number>(), new Map<number, ListedPull>()]
  // Nothing looks at these again, so they have no ceiling either.
  const leftShut: number[] = []
  for await (const pull of repository.backlog.openPulls({ withChecks: true })) {
    if (isGated && lastRun(pull, MERGE_GATE)?.isSuccess && !isReady(pull)) toShut.add(pull.number)
    else if (isDue(pull, loaded, clock.now())) due.set(pull.number, pull)
    if (!isGated && isConfigNew && lastRun(pull, MERGE_GATE)?.isSuccess === false) leftShut.push(pull.number)
    if (!isGated && !isConfigNew && due.size === MOST_PULLS) break
  }
  const rest = [...due.values()].sort((a, b) => Number(isReady(b)) - Number(isReady(a))).slice(0, MOST_PULLS)
  const revisits: Revisit[] = [
    ...[...toShut, ...leftShut].map((number) => ({ number, check: MERGE_GATE })),
    ...rest.map(({ number }) => ({ number })),
  ]

  const checked: number[] = []
  for (const next of revisits) {
    if (!toShut.has(next.number) && !(await repository.hasRateLimitToSpare())) break
    await revisit(next, host)
    checked.push(next.number)
  }
  return [...new Set(checked)]
}

function lastRun({ checks, number }: ListedPull, check: string): { basis?: string; isSuccess: boolean } | undefined {
  return checks
    .flatMap(({ name, subject, isSuccess }) =>
      name === check && subject.kind === 'pull' && subject.pull === number ? [{ basis: subject.basis, isSuccess }] : [],
    )
    .at(-1)
}

export function isGateOutdated(pull: ListedPull, config: Config): boolean {
  return hasGate(config) && lastRun(pull, MERGE_GATE)?.basis !== gateBasis(pull, config)
}

function isDue(pull: ListedPull, loaded: ConfigResult, now: number): boolean {
  // A review that lets a fork's repair through raises no event that could write.
  if (!loaded.isValid) return !lastRun(pull, CHECK_NAME) || now - pull.updatedAt < DAY
  const { config } = loaded
  if (isGateOutdated(pull, config)) return true
  // With the check off there is no record of a visit, so the labels of whatever changed lately are looked at.
  if (!compatibilityFor(config.compatibility, pull.baseRef)) return now - pull.updatedAt < DAY
  return lastRun(pull, CHECK_NAME)?.basis !== basisOf(pull, config)
}
