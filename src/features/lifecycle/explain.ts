import type { ConfigResult } from '../../config/parse.js'
import { formatProblem } from '../../config/problems.js'
import type { BulkRepository } from '../../core/backlog.js'
import { UsageError } from '../../core/errors.js'
import { fullName } from '../../core/item.js'
import { decide, type SweepDecision } from './decide.js'
import { gather } from './gather.js'

export type Explanation =
  | { readonly number: number; readonly title: string; readonly decision: SweepDecision }
  | { readonly problems: readonly string[] }

/** What a sweep at `now` would make of one item. */
export async function explain(
  repository: BulkRepository,
  loaded: ConfigResult,
  number: number,
  now: Date,
): Promise<Explanation> {
  if (!loaded.isValid) return { problems: loaded.problems.map(formatProblem) }
  const item = await repository.backlog.withWholeHistory(number)
  const facts = item && (await gather(item, loaded.config, repository, now))
  if (!facts) throw new UsageError(`${fullName(repository.repo)} has no open issue or pull request #${number}`)
  return { number, title: facts.item.title, decision: decide(facts, loaded.config, now) }
}
