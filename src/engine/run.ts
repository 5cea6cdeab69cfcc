import type { ConfigResult } from '../config/parse.js'
import type { ConfigProblem } from '../config/problems.js'
import { DEFAULT_CONFIG, hasGate } from '../config/schema.js'
import { MERGE_GATE } from '../core/check.js'
import { ifRefused, messageOf, Postponed } from '../core/errors.js'
import { type ItemEvent, involves } from '../core/event.js'
import { code } from '../core/text.js'
import { burndownReport } from '../features/burndown/handler.js'
import { runCherryPicks } from '../features/cherry-pick/handler.js'
import { configCheck } from '../features/compatibility/config-check.js'
import { compatibility } from '../features/compatibility/handler.js'
import { failedForConfig } from '../features/compatibility/misconfigured.js'
import { noteFollowUp } from '../features/compatibility/note-follow-up.js'
import { gate, gateWithoutConfig } from '../features/gate/handler.js'
import { isGateDue, isGateRenewed } from '../features/gate/inputs.js'
import { automaticLabels } from '../features/labels/automatic.js'
import { requiredLabels } from '../features/labels/required.js'
import { revival } from '../features/lifecycle/revival.js'
import { mergeMilestone } from '../features/release/merge-milestone.js'
import { isNoteTouched } from '../features/release-notes/events.js'
import { noteLabels } from '../features/release-notes/labels.js'
import { review } from '../features/review/handler.js'
import { kubectlHint } from '../features/skew/kubectl-hint.js'
import { replyBody } from '../framework/commands/reply.js'
import { Executor } from '../framework/executor.js'
import type { FeatureRequest, Handler, RunContext } from '../framework/feature.js'
import { isAllowed } from '../framework/permissions.js'
import { sharedHeadRecheck, withSharedHeads } from '../framework/shared-head.js'
import { inspect as inspectHere } from '../policy/check.js'
import { runCommands } from './commands.js'
import { configOrProblems, type LoadedConfig } from './config.js'
import { createRunContext } from './context.js'
import type { Host } from './host.js'

/** In order: our own writes raise no event that we act on, so each must see what those before it wrote. */
const FEATURES: readonly Handler[] = [
  revival,
  automaticLabels,
  requiredLabels,
  noteLabels,
  review,
  configCheck,
  withSharedHeads(compatibility),
  noteFollowUp,
  gate,
  sharedHeadRecheck,
  mergeMilestone,
  kubectlHint,
  burndownReport,
]

function featuresFor({ check }: ItemEvent, loaded: ConfigResult): readonly Handler[] {
  // The gate goes by the note's label, which a pull request from before that setting lacks.
  if (loaded.isValid) return check === MERGE_GATE ? [noteLabels, review, gate] : FEATURES
  return [configCheck, withSharedHeads(failedForConfig(loaded.problems)), gateWithoutConfig(loaded.problems)]
}

interface Run {
  readonly event: ItemEvent
  readonly loaded: LoadedConfig
  readonly problems: readonly ConfigProblem[]
  readonly context: RunContext
  readonly executor: Executor
}

async function prepare(event: ItemEvent, requests: readonly FeatureRequest[], host: Host): Promise<Run> {
  const { repository, self, clock, inspect = inspectHere, isLate = false } = host
  const { reader } = repository
  const loaded = await configOrProblems(reader)
  const [config, problems] = loaded.isValid ? [loaded.config, []] : [DEFAULT_CONFIG, loaded.problems]
  const executor = new Executor(repository, event.item, config.labelNames, host)
  const now = new Date(clock.now())
  const context = createRunContext({ event, config, reader, inspect, self, now, isLate, requests }, executor)
  return { event, loaded, problems, context, executor }
}

/** A push of the config can go unheard, and no check may be published under the one before it. */
async function underCurrentConfig(run: Run, requests: readonly FeatureRequest[], host: Host): Promise<Run> {
  const { context, loaded } = run
  const { event, config, reader } = context
  const isGated = !loaded.isValid || hasGate(config)
  const mayPublish = isGated ? isGateDue(context) || isNoteTouched(context) : isGateRenewed(context)
  if (!event.item.isPull || !mayPublish) return run
  await context.pullState().catch(ifRefused(undefined))
  if ((await configOrProblems(reader)).oid === loaded.oid) return run
  await host.onConfigChange?.()
  return prepare({ ...event, changes: [...event.changes, 'rerun'], check: undefined }, requests, host)
}

/** One run: the commands, then what follows from the item's state, then the reply. */
export async function runItemEvent(given: ItemEvent, host: Host): Promise<void> {
  const requests: FeatureRequest[] = []
  const first = await prepare(given, requests, host)
  const { replyLines, record, ...outcome } = await runCommands(first.context, first.executor, first.problems)
  requests.push(...outcome.requests)

  const { event, loaded, context, executor } = await underCurrentConfig(first, requests, host)
  for (const handler of featuresFor(event, loaded)) {
    const failure = await runHandler(handler, context, executor, host)
    const isAskedFor =
      requests.some(({ kind }) => handler.serves?.includes(kind)) ||
      (handler.repliesOnFailure && involves(event, 'commented'))
    if (failure !== undefined && isAskedFor) {
      replyLines.push(`The ${handler.name} update that you asked for did not go through: ${code(failure)}`)
    }
  }
  replyLines.push(...(await runCherryPicks(context, executor, host, loaded.isValid)))
  if (event.post && replyLines.length > 0 && (await isReplyWelcome(context, host))) {
    await executor.apply([{ kind: 'comment', body: replyBody(event.post, event.actor, replyLines, 'reply', record) }])
  }
}

/** Resolves with what went wrong, if anything did. One feature's failure does not stop the next. */
async function runHandler(
  handler: Handler,
  context: RunContext,
  executor: Executor,
  { log }: Host,
): Promise<string | undefined> {
  try {
    const [failure] = await executor.apply(await handler.plan(context))
    return failure?.error.message
  } catch (error) {
    if (error instanceof Postponed) throw error
    log.error({ handler: handler.name, error: messageOf(error) }, 'a feature failed')
    return messageOf(error)
  }
}

async function isReplyWelcome({ event, config, reader }: RunContext, { mayReplyTo }: Host): Promise<boolean> {
  if (!mayReplyTo || (await mayReplyTo(event.actor))) return true
  return isAllowed(event.actor, ['triage'], { config, reader }).catch(ifRefused(false))
}
