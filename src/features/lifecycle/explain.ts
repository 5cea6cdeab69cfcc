import type { Config } from '../../config/schema.js'
import type { BulkRepository } from '../../core/backlog.js'
import { UsageError } from '../../core/errors.js'
import { fullName } from '../../core/item.js'
import { decide, type SweepDecision } from './decide.js'
import { gather } from './gather.js'

export interface Explanation {
  readonly number: number
  readonly title: string
  readonly decision: SweepDecision
}

/** What a sweep at `now` would make of one item. */
export async function explain(
  repository: BulkRepository,
  config: Config,
  number: number,
  now: Date,
): Promise<Explanation> {
  const item = await repository.backlog.withWholeHistory(number)
  const facts = item && (await gather(item, config, repository, now))
  if (!facts) throw new UsageError(`${fullName(repository.repo)} has no open issue or pull request #${number}`)
  return { number, title: facts.item.title, decision: decide(facts, config, now) }
}
