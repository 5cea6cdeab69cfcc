import type { Config } from '../../config/schema.js'
import type { Act, Backlog, OpenItem } from '../../core/backlog.js'
import type { Reader } from '../../core/repository.js'
import { isAmong } from '../standing.js'
import { type Facts, isPerson } from './ageing.js'
import { whyExempt, whyOutOfBounds } from './exemptions.js'
import { recordIn, STAGE_LABELS, STAGES, stageChangedBy } from './steps.js'

export interface Sources {
  readonly backlog: Pick<Backlog, 'withWholeHistory'>
  readonly reader: Reader
}

/** Costs no request for most items. Undefined when the item has gone in the meantime. */
export async function gather(seen: OpenItem, config: Config, { backlog, reader }: Sources): Promise<Facts | undefined> {
  const isMarked = config.labelNames.has(seen.labels, ...Object.values(STAGE_LABELS))
  if (whyOutOfBounds(seen, config) || (whyExempt(seen, config) && !isMarked)) return { item: seen, sweepers: [] }

  const item = tellsEnough(seen, config) ? seen : await backlog.withWholeHistory(seen.number)
  if (!item) return undefined
  const claimants = item.history.filter((act) => !act.actor.isBot && recordIn(act)).map(({ actor }) => actor.login)
  const sweepers: string[] = []
  for (const login of new Set(claimants)) {
    if (await isAmong({ login, isBot: false }, ['triage'], { config, reader })) sweepers.push(login)
  }
  return { item, sweepers }
}

/** Whether older acts could change nothing: those at hand hold a person's, and after it all of the item's ageing. */
function tellsEnough({ history, isHistoryWhole, labels }: OpenItem, config: Config): boolean {
  if (isHistoryWhole) return true
  const { labelNames } = config
  const isAgeing = (act: Act): boolean => Boolean(recordIn(act) ?? stageChangedBy(act, labelNames))
  const first = history.find((act) => isAgeing(act) || (act.kind !== 'commit' && isPerson(act.actor, config)))
  if (!first || isAgeing(first)) return false
  return STAGES.filter((stage) => labelNames.has(labels, STAGE_LABELS[stage])).every((stage) =>
    history.some((act) => stageChangedBy(act, labelNames) === stage),
  )
}
