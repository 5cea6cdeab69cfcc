import { lifecycleFor } from '../../config/lifecycle.js'
import type { Config } from '../../config/schema.js'
import { sameLogin } from '../../core/actor.js'
import type { Backlog, HistoryEvent, OpenItem } from '../../core/backlog.js'
import { GitHubError } from '../../core/errors.js'
import type { Reader } from '../../core/repository.js'
import { isAllowed } from '../../framework/permissions.js'
import { isPerson, type SweepFacts } from './ageing.js'
import { decide } from './decide.js'
import { whyExempt, whyOutOfScope } from './exemptions.js'
import { recordIn, STAGE_LABELS, STAGES, stageChangedBy } from './steps.js'
import { waitingChanges, waitingOf } from './waiting.js'

/** A long thread of "me too" must not cost a request for each commenter. */
const MAX_LOOKUPS = 20

export interface Sources {
  readonly backlog: Pick<Backlog, 'withWholeHistory'>
  readonly reader: Reader
}

/** Costs no request for most items. Undefined when the item has gone in the meantime. */
export async function gather(
  seen: OpenItem,
  config: Config,
  sources: Sources,
  now: Date,
): Promise<SweepFacts | undefined> {
  const { backlog, reader } = sources
  const isMarked = config.labelNames.has(seen.labels, ...Object.values(STAGE_LABELS)) || waitingOf(seen, config)
  if (whyOutOfScope(seen, config) || (whyExempt(seen, config) && !isMarked)) return { item: seen, sweepers: [] }

  const item = hasEnoughHistory(seen, config) ? seen : await backlog.withWholeHistory(seen.number)
  if (!item) return undefined
  const facts = { item, sweepers: await sweepersOf(item, config, reader) }
  if (!dependsOnReply(facts, config, now)) return facts

  if (item.isHistoryWhole) return { ...facts, triageReply: await findTriageReply(item, config, reader) }
  const whole = await backlog.withWholeHistory(item.number)
  return whole && gather(whole, config, sources, now)
}

export async function sweepersOf(item: OpenItem, config: Config, reader: Reader): Promise<string[]> {
  const markerAuthors = item.history.filter((act) => !act.actor.isBot && recordIn(act)).map(({ actor }) => actor.login)
  const sweepers: string[] = []
  for (const login of new Set(markerAuthors)) {
    if (await isAllowed({ login, isBot: false }, ['triage'], { config, reader })) sweepers.push(login)
  }
  return sweepers
}

function dependsOnReply(facts: SweepFacts, config: Config, now: Date): boolean {
  if (!lifecycleFor(config, facts.item.isPull).spareUnanswered) return false
  return decide(facts, config, now).action !== decide({ ...facts, triageReply: 'found' }, config, now).action
}

/** Whether older acts could change nothing: those at hand hold a person's, and after it all of the item's ageing. */
function hasEnoughHistory(item: OpenItem, config: Config): boolean {
  const { history, isHistoryWhole, labels } = item
  if (isHistoryWhole) return true
  // A wait for the author is understood only from its start.
  const [change] = waitingChanges(item, config)
  if (change ? change.kind !== 'labeled' : waitingOf(item, config)) return false
  const { labelNames } = config
  const isAgeing = (act: HistoryEvent): boolean => Boolean(recordIn(act) ?? stageChangedBy(act, labelNames))
  const first = history.find((act) => isAgeing(act) || (act.kind !== 'commit' && isPerson(act.actor, config)))
  if (!first || isAgeing(first)) return false
  return STAGES.filter((stage) => labelNames.has(labels, STAGE_LABELS[stage])).every((stage) =>
    history.some((act) => stageChangedBy(act, labelNames) === stage),
  )
}

/** Whether the item has a comment or a review by someone with triage other than the author. */
async function findTriageReply(
  { history, author }: OpenItem,
  config: Config,
  reader: Reader,
): Promise<NonNullable<SweepFacts['triageReply']>> {
  const others = history.filter(({ actor }) => isPerson(actor, config) && !sameLogin(actor.login, author.login))
  const repliers = new Set(others.filter((act) => 'body' in act && !recordIn(act)).map(({ actor }) => actor.login))
  // Whoever also labelled or assigned it is the likeliest, so one lookup is usually enough.
  const likely = others.filter((act) => !('body' in act)).map(({ actor }) => actor.login)
  const logins = [...new Set([...likely.filter((login) => repliers.has(login)), ...repliers])]
  try {
    for (const login of logins.slice(0, MAX_LOOKUPS)) {
      if (await isAllowed({ login, isBot: false }, ['triage'], { config, reader })) return 'found'
    }
  } catch (error) {
    if (!(error instanceof GitHubError)) throw error
    return 'unknown'
  }
  return logins.length > MAX_LOOKUPS ? 'unknown' : 'none'
}
