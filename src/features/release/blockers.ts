import { blockersOf } from '../../config/release.js'
import { isEarlierOrClosed, milestoneOfRelease } from '../../config/release-branches.js'
import type { Config } from '../../config/schema.js'
import { fullName } from '../../core/item.js'
import type { Repository } from '../../core/repository.js'
import { compileBurndown } from '../burndown/compile.js'
import { gatherBurndown } from '../burndown/gather.js'
import { type ItemLink, type Readiness, readinessOf } from '../burndown/report.js'

export interface Verdict {
  readonly blockers: readonly Pick<ItemLink, 'number' | 'title' | 'url'>[]
  /** The burndown's word on the version's milestone, if it has one. */
  readonly milestone?: Readiness & { readonly title: string }
}

/** `products` are the names by which a milestone may call the package. */
export async function verdictOn(
  version: string | null,
  products: readonly string[],
  { repo, reader }: Repository,
  config: Config,
  now: Date,
): Promise<Verdict> {
  const brief = (items: Verdict['blockers']): Verdict['blockers'] =>
    items.map(({ number, title, url }) => ({ number, title, url }))
  const milestones = await reader.milestones()
  const milestone = version === null ? undefined : milestoneOfRelease(version, products, milestones)
  if (milestone) {
    const facts = await gatherBurndown({ repository: fullName(repo), milestone, milestones }, config, reader, now)
    const report = compileBurndown(facts, config, now)
    return {
      blockers: brief([...report.blockers, ...report.unscheduled]),
      milestone: { ...readinessOf(report), title: milestone.title },
    }
  }
  const unplanned = { number: 0, title: `${products[0] ?? ''} ${version ?? ''}` }
  const earlier = milestones.filter((other) => isEarlierOrClosed(other, unplanned, now)).map(({ number }) => number)
  const labels = blockersOf(config).flatMap((label) => config.labelNames.allSpellings(label))
  return { blockers: brief(await reader.milestoneItems.outside(labels, earlier)) }
}
