// A check belongs to a commit, so pull requests with the same head, twins, all show its latest run.

import { compatibilityFor } from '../config/compatibility.js'
import { hasGate } from '../config/schema.js'
import { sameLogin } from '../core/actor.js'
import { type CheckRun, CONCLUSIONS, type Conclusion, type PastCheck } from '../core/check.js'
import { GitHubError } from '../core/errors.js'
import { involves } from '../core/event.js'
import type { Effect, Plan } from '../core/plan.js'
import { code } from '../core/text.js'
import type { Feature, Situation } from './feature.js'

/** Anyone can open them, and each costs a read. With more, the check counts as not made. */
const MOST_TWINS = 20

interface Shared {
  readonly run: CheckRun
  readonly revisits: Plan
}

/** Each pull request's own last verdict among these runs, but for the event's. */
function verdictsOfOthers(checks: readonly PastCheck[], { event, self }: Situation): Map<number, Conclusion> {
  const verdicts = new Map<number, Conclusion>()
  for (const { subject, conclusion, publisher } of checks) {
    const isOthers = subject.kind === 'pull' && subject.pull !== event.item.number && sameLogin(publisher, self)
    if (isOthers) verdicts.set(subject.pull, subject.own ?? conclusion)
  }
  return verdicts
}

const isWorse = (a: Conclusion, b: Conclusion): boolean => CONCLUSIONS.indexOf(a) > CONCLUSIONS.indexOf(b)

/** The run, made no better than any open twin's. One in `known` that has no verdict yet counts as failing. */
export async function besideTwins(run: CheckRun, situation: Situation, known: readonly number[] = []): Promise<Shared> {
  const { subject } = run
  if (subject.kind !== 'pull' || run.conclusion === 'failure') return { run, revisits: [] }
  // Such a revisit asks for none in turn, so two cannot go on for ever.
  const revisitsOf = (numbers: readonly number[]): Plan =>
    situation.event.check ? [] : numbers.map((number) => ({ kind: 'revisit', number, check: run.name }))
  try {
    const unjudged = known.map((number): [number, Conclusion] => [number, 'failure'])
    const verdicts = new Map([...unjudged, ...verdictsOfOthers(await situation.pastChecks(run.name), situation)])
    const worse = [...verdicts].filter(([, verdict]) => isWorse(verdict, run.conclusion))
    worse.sort(([, a], [, b]) => CONCLUSIONS.indexOf(b) - CONCLUSIONS.indexOf(a))
    for (const [index, [number, conclusion]] of worse.entries()) {
      if (index === MOST_TWINS) throw new GitHubError(`over ${MOST_TWINS} pull requests have had this head`, 422)
      const twin = await situation.reader.pull(number)
      if (twin.state !== 'open' || twin.headSha !== run.headSha) continue
      const note = `#${number} has the same head commit, and so shares this check, which cannot be better than it is there. Close one of the two, or push another commit.`
      return {
        run: {
          ...run,
          subject: { ...subject, own: run.conclusion, basis: undefined },
          conclusion,
          title: `Held back by #${number}, which has the same head`,
          summary: `${note}\n\nApart from that: ${run.summary}`,
        },
        // That puts the twin's own findings back on show.
        revisits: revisitsOf([number]),
      }
    }
    // A twin's run may be under way beside this one, and its worse verdict land first.
    return { run, revisits: run.statusName ? revisitsOf([...verdicts.keys()].slice(-MOST_TWINS)) : [] }
  } catch (error) {
    if (!(error instanceof GitHubError)) throw error
    if (!run.statusName) return { run, revisits: [] }
    const summary = `Other pull requests with this head could not be ruled out: ${code(error.message, 500)}. Re-run this check, or push another commit.`
    return {
      run: {
        ...run,
        subject: { ...subject, basis: undefined },
        conclusion: 'failure',
        title: 'Could not be judged',
        summary,
      },
      revisits: [],
    }
  }
}

/** The feature, with each check that it publishes passed through `besideTwins`. */
export function mindingTwins(feature: Feature): Feature {
  async function mind(effects: Plan, situation: Situation): Promise<Plan> {
    const minded: Effect[] = []
    for (const effect of effects) {
      if (effect.kind === 'check') {
        const { run, revisits } = await besideTwins(effect.run, situation)
        minded.push({ kind: 'check', run }, ...revisits)
      } else {
        minded.push(effect.kind === 'sequence' ? { ...effect, effects: await mind(effect.effects, situation) } : effect)
      }
    }
    return minded
  }
  return { ...feature, plan: async (situation) => mind(await feature.plan(situation), situation) }
}

/** When a pull request leaves a commit, those that it held back there are judged again. */
export const partedTwins: Feature = {
  name: 'twins',
  async plan(situation) {
    const { event, config, reader } = situation
    const compatibility = compatibilityFor(config.compatibility, event.head?.baseRef)
    if (!event.item.isPull || !(hasGate(config) || (compatibility && compatibility.enforce))) return []
    // The run on show may be a closed twin's, and so may the Re-run button.
    const hasLeft =
      involves(event, 'closed') || (involves(event, 'rerun') && event.item.state !== 'open' && !event.actor.isBot)
    const left = hasLeft ? (event.head?.sha ?? (await situation.pull()).headSha) : event.previousHead
    if (left === undefined) return []
    const others = [...verdictsOfOthers(await reader.pastChecks(left), situation).keys()]
    return others.slice(-MOST_TWINS).map((number) => ({ kind: 'revisit', number }))
  },
}
