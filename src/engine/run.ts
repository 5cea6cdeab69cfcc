import { DEFAULT_CONFIG, hasGate } from '../config/schema.js'
import { actorOf } from '../core/actor.js'
import { isDashboard } from '../core/dashboard.js'
import { ifRefused, messageOf, Postponed } from '../core/errors.js'
import { type ItemEvent, involves } from '../core/event.js'
import { code } from '../core/text.js'
import { BUILT_IN_COMMANDS, commandsFor, HANDLERS } from '../features/registry.js'
import { callsIn } from '../framework/commands/parse.js'
import { isEnabled, mayCommand } from '../framework/commands/permission.js'
import { commandFor } from '../framework/commands/recognize.js'
import { replyBody } from '../framework/commands/reply.js'
import type { FeatureRequest, RunContext } from '../framework/context.js'
import { Executor } from '../framework/executor.js'
import { type Handled, type Handler, isSubscribed, type Writes } from '../framework/feature.js'
import { isGateDue, isGateRenewed, isLeftoverGateDue, isNoteTouched } from '../framework/gate-events.js'
import type { Host } from '../framework/host.js'
import { isAllowed } from '../framework/permissions.js'
import { inspect as inspectHere } from '../policy/check.js'
import { runCommands } from './commands.js'
import { configOrProblems } from './config.js'
import { createRunContext } from './context.js'

interface Run extends Writes {
  readonly context: RunContext
}

/** One run: the commands, then the handlers, then the reply. */
export async function runItemEvent(event: ItemEvent, host: Host): Promise<void> {
  const requests: FeatureRequest[] = []
  const first = await withCurrentConfig(await prepare(event, requests, host), namesDisabledCommand, host)
  const { replyLines, record, ...outcome } = await runCommands(first.context, first.executor)
  requests.push(...outcome.requests)

  const run = await withCurrentConfig(first, mayPublish, host)
  let hasMerged = false
  for (const handler of HANDLERS) {
    if (!isCalled(handler, run.context)) continue
    const handled = await runHandler(handler, run, host)
    replyLines.push(...(handled.replyLines ?? []))
    hasMerged ||= handled.hasMerged === true
  }
  if (event.post && replyLines.length > 0 && (await mayReply(run.context, host))) {
    const body = replyBody(event.post, event.actor, replyLines, 'reply', record)
    await run.executor.apply([{ kind: 'comment', body }])
  }
  if (hasMerged) await followMerge(event, host)
}

/** Runs what GitHub's event for the merge would, since one that a workflow causes starts no run. */
async function followMerge({ repo, item }: ItemEvent, host: Host): Promise<void> {
  const pull = await host.repository.reader.pull(item.number)
  const { headSha: sha, baseRef, trunk, updatedAt: at } = pull
  const actor = actorOf(host.self)
  const merged = { item: { ...pull, state: 'merged' }, head: { sha, baseRef, trunk, at }, at } as const
  await runItemEvent({ kind: 'item', repo, actor, changes: ['closed'], ...merged }, { ...host, isLate: false })
}

async function prepare(event: ItemEvent, requests: readonly FeatureRequest[], host: Host): Promise<Run> {
  const { repository, self, tokenKind, clock, ownJob, inspect = inspectHere, isLate = false } = host
  const { reader } = repository
  const loaded = await configOrProblems(reader)
  const [config, problems] = loaded.isValid ? [loaded.config, []] : [DEFAULT_CONFIG, loaded.problems]
  const executorFor: Writes['executorFor'] = (item) => new Executor(repository, item, config.labelNames, host)
  const executor = executorFor(event.item)
  const settings = {
    config,
    configVersion: loaded.version,
    problems,
    commands: commandsFor(config),
    builtInCommands: BUILT_IN_COMMANDS,
  }
  const now = new Date(clock.now())
  const context = createRunContext(
    { ...settings, event, reader, inspect, self, tokenKind, now, clock, ownJob, isLate, requests },
    executor,
  )
  return { context, executor, executorFor }
}

function namesDisabledCommand({ event: { post, actor }, config, commands }: RunContext): boolean {
  const calls = post && mayCommand(actor, config) ? callsIn(post) : []
  return calls.flatMap((call) => commandFor(call, commands) ?? []).some((command) => !isEnabled(command, config))
}

function mayPublish(context: RunContext): boolean {
  const isGated = context.problems.length > 0 || hasGate(context.config)
  return isGated ? isGateDue(context) || isNoteTouched(context) : isGateRenewed(context) || isLeftoverGateDue(context)
}

/** A push of the config can go unheard. No check may be published under the one before it, and no command ignored. */
async function withCurrentConfig(run: Run, isAtStake: (context: RunContext) => boolean, host: Host): Promise<Run> {
  const { context } = run
  const { event, reader, requests } = context
  if (!event.item.isPull || !isAtStake(context)) return run
  await context.pullState().catch(ifRefused(undefined))
  if ((await configOrProblems(reader)).version === context.configVersion) return run
  await host.onConfigChange?.()
  return prepare({ ...event, changes: [...event.changes, 'rerun'], check: undefined }, requests, host)
}

function isCalled(handler: Handler, context: RunContext): boolean {
  const { event, problems } = context
  if (problems.length > 0 && !handler.runsWithoutConfig) return false
  if (handler.stage === 'labels' && isDashboard(event.item)) return false
  const isOneCheck = event.check !== undefined && HANDLERS.some(({ feeds }) => feeds === event.check)
  if (isOneCheck && handler.feeds !== event.check && !handler.followsRechecks) return false
  return handler.followsWrites === true || isSubscribed(handler, event) || isRequested(handler, context)
}

function isRequested({ serves = [] }: Handler, { requests }: RunContext): boolean {
  return requests.some(({ kind }) => serves.includes(kind))
}

/** Applies its plan. One handler's failure does not stop the next. */
async function runHandler(handler: Handler, run: Run, { log }: Host): Promise<Omit<Handled, 'plan'>> {
  const { context, executor } = run
  const failed = (cause: string): string[] =>
    isRequested(handler, context) || (handler.repliesOnFailure && involves(context.event, 'commented'))
      ? [`The ${handler.name} update that you asked for did not go through: ${code(cause)}`]
      : []
  try {
    const { plan = [], replyLines = [], hasMerged } = await handler.handle(context, run)
    const [failure] = await executor.apply(plan)
    return { replyLines: [...replyLines, ...(failure ? failed(failure.error.message) : [])], hasMerged }
  } catch (error) {
    if (error instanceof Postponed) throw error
    log.error({ feature: handler.name, error: messageOf(error) }, 'a feature failed')
    return { replyLines: failed(messageOf(error)) }
  }
}

async function mayReply(context: RunContext, { mayReplyTo }: Host): Promise<boolean> {
  const { actor } = context.event
  return (mayReplyTo?.(actor) ?? true) || isAllowed(actor, ['triage'], context).catch(ifRefused(false))
}
