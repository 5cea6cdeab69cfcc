import { sameLogin } from '../core/actor.js'
import { type CheckRun, COMPATIBILITY_STATUS, CONCLUSIONS, type Conclusion, type PastCheck } from '../core/check.js'
import { GitHubError, ifRefused } from '../core/errors.js'
import type { Effect, Plan } from '../core/plan.js'
import { code } from '../core/text.js'
import type { RunContext } from './context.js'

// A check belongs to a commit, so pull requests with the same head all show its latest run.

/** Anyone can open them, and each costs a run. The hourly recheck finds the rest. */
export const MAX_REVISITS = 20

/** Each pull request's own last verdict among these runs, but for the event's. */
export function verdictsOfOthers(checks: readonly PastCheck[], { event, self }: RunContext): Map<number, Conclusion> {
  const verdicts = new Map<number, Conclusion>()
  for (const { subject, conclusion, publisher } of checks) {
    const isOthers = subject.kind === 'pull' && subject.pull !== event.item.number && sameLogin(publisher, self)
    if (isOthers) verdicts.set(subject.pull, subject.own ?? conclusion)
  }
  return verdicts
}

const isWorse = (a: Conclusion, b: Conclusion): boolean => CONCLUSIONS.indexOf(a) > CONCLUSIONS.indexOf(b)

/**
 * The run, made no better than that of any open pull request with the same head.
 * One in `known` that has no verdict yet counts as failing.
 */
export async function worstOfSharedHead(
  run: CheckRun,
  context: RunContext,
  known: readonly number[] = [],
): Promise<{ readonly run: CheckRun; readonly revisits: Plan }> {
  const { subject } = run
  if (subject.kind !== 'pull' || run.conclusion === 'failure') return { run, revisits: [] }
  // Such a revisit asks for none in turn, so two cannot go on for ever.
  const revisitsOf = (numbers: readonly number[]): Plan =>
    context.event.check
      ? []
      : numbers.slice(-MAX_REVISITS).map((number) => ({ kind: 'revisit', number, check: run.name }))
  try {
    const unjudged = known.map((number): [number, Conclusion] => [number, 'failure'])
    const verdicts = new Map([...unjudged, ...verdictsOfOthers(await context.pastChecks(run.name), context)])
    const worse = [...verdicts].filter(([, verdict]) => isWorse(verdict, run.conclusion))
    worse.sort(([, a], [, b]) => CONCLUSIONS.indexOf(b) - CONCLUSIONS.indexOf(a))
    const open = await context.reader.openWithHead([...verdicts.keys()], run.headSha)
    const [number, conclusion] = worse.find(([other]) => open.includes(other)) ?? []
    if (number !== undefined && conclusion !== undefined) {
      const note = `#${number} has the same head commit, and so shares this check, which cannot be better than it is there. Close one of the two, or push another commit.`
      const title = `Held back by #${number}, which has the same head`
      const summary = `${note}\n\nApart from that: ${run.summary}`
      const held = { ...subject, own: run.conclusion, inputsHash: undefined }
      // The revisit shows the other's own findings again.
      return { run: { ...run, subject: held, conclusion, title, summary }, revisits: revisitsOf([number]) }
    }
    // The other's run may be under way beside this one, and its worse verdict land first.
    return { run, revisits: run.statusName ? revisitsOf(open) : [] }
  } catch (error) {
    if (!(error instanceof GitHubError)) throw error
    if (!run.statusName) return { run, revisits: [] }
    const summary = `Other pull requests with this head could not be ruled out: ${code(error.message, 500)}. Re-run this check, or push another commit.`
    const failure = { conclusion: 'failure', title: 'Could not be judged', summary } as const
    return { run: { ...run, ...failure, subject: { ...subject, inputsHash: undefined } }, revisits: [] }
  }
}

/** A commit status that an enforced check has failed must be replaced, even once the check is no longer enforced. */
async function replacingStatus(run: CheckRun, context: RunContext): Promise<CheckRun> {
  if (run.statusName) return run
  const past = await context.pastChecks(run.name).catch(ifRefused([]))
  return past.some(({ conclusion }) => conclusion === 'failure') ? { ...run, statusName: COMPATIBILITY_STATUS } : run
}

/** The plan, with each check that it publishes passed through `worstOfSharedHead`. */
export async function withSharedHeads(plan: Plan, context: RunContext): Promise<Plan> {
  const effects: Effect[] = []
  for (const effect of plan) {
    if (effect.kind === 'check') {
      const { run, revisits } = await worstOfSharedHead(effect.run, context)
      effects.push({ kind: 'check', run: await replacingStatus(run, context) }, ...revisits)
    } else {
      effects.push(
        effect.kind === 'sequence' ? { ...effect, effects: await withSharedHeads(effect.effects, context) } : effect,
      )
    }
  }
  return effects
}
