import { compatibilityFor } from '../config/compatibility.js'
import type { ConfigResult } from '../config/parse.js'
import { hasGate } from '../config/schema.js'
import type { BulkRepository, ListedPull } from '../core/backlog.js'
import { MERGE_GATE } from '../core/check.js'
import { DAY } from '../core/clock.js'
import { CHECK_NAME } from '../features/compatibility/check-run.js'
import { basisOf } from '../features/compatibility/pull-to-check.js'
import { gateBasis } from '../features/gate/due.js'
import { configOrProblems } from './config.js'
import { revisit } from './dispatch.js'
import type { Host } from './host.js'

/** Keeps one run within a workflow token's hourly budget. The next run takes the rest. */
const MOST_PULLS = 50

/** Checks and labels the open pull requests that no event did, or whose verdict is out of date. Resolves with them. */
export async function checkUncheckedPulls(host: Host & { readonly repository: BulkRepository }): Promise<number[]> {
  const { repository, clock } = host
  const loaded = await configOrProblems(repository.reader)
  // Listed first, since a write would move a pull request in the list.
  const due = new Set<number>()
  for await (const pull of repository.backlog.openPulls()) {
    if (isDue(pull, loaded, clock.now())) due.add(pull.number)
    if (due.size === MOST_PULLS) break
  }

  const checked: number[] = []
  for (const number of due) {
    if (!(await repository.hasRateLimitToSpare())) break
    await revisit({ number }, host)
    checked.push(number)
  }
  return checked
}

function isDue(pull: ListedPull, loaded: ConfigResult, now: number): boolean {
  const basesOf = (check: string): (string | undefined)[] =>
    pull.checks.flatMap(({ name, subject }) =>
      name === check && subject.kind === 'pull' && subject.pull === pull.number ? [subject.basis] : [],
    )
  // A review that lets a fork's repair through raises no event that could write.
  if (!loaded.isValid) return basesOf(CHECK_NAME).length === 0 || now - pull.updatedAt < DAY
  const { config } = loaded
  if (hasGate(config) && basesOf(MERGE_GATE).at(-1) !== gateBasis(pull, config)) return true
  // With the check off there is no record of a visit, so the labels of whatever changed lately are looked at.
  if (!compatibilityFor(config.compatibility, pull.baseRef)) return now - pull.updatedAt < DAY
  return basesOf(CHECK_NAME).at(-1) !== basisOf(pull, config)
}
