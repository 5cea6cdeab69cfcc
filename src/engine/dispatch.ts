import { type Actor, sameLogin } from '../core/actor.js'
import type { CheckSubject } from '../core/check.js'
import { type ChecksEvent, type Event, involves, type RepoEvent, type RerunEvent } from '../core/event.js'
import type { Revisit } from '../core/plan.js'
import { FEATURES, HANDLERS } from '../features/registry.js'
import { isSubscribed } from '../framework/feature.js'
import type { Host } from '../framework/host.js'
import { loadConfig } from './config.js'
import { runMergeGroup } from './merge-group.js'
import { runItemEvent } from './run.js'

export type RunnableEvent = Exclude<Event, RepoEvent>

export async function dispatch(event: RunnableEvent, host: Host): Promise<void> {
  if (event.kind === 'merge-group') return runMergeGroup(event, host)
  if (event.kind === 'rerun') return rerun(event, host)
  if (event.kind === 'checks') return afterChecks(event, host)
  if (!sameLogin(event.actor.login, host.self) || followsFromMerge(event)) await runItemEvent(event, host)
}

/**
 * What GitHub does in the name of whoever merges: it closes the pull request, and moves the rest of its stack. Such an
 * event is run even as an echo, since the run that merged may have died, or ended before the merge did.
 */
export function followsFromMerge(event: Event): boolean {
  if (event.kind !== 'item') return false
  return involves(event, 'pushed', 'retargeted') || (involves(event, 'closed') && event.item.state === 'merged')
}

async function afterChecks({ headSha }: ChecksEvent, host: Host): Promise<void> {
  const { repository, self, tokenKind } = host
  const loaded = await loadConfig(repository.reader)
  if (!loaded.isValid) return
  const context = { config: loaded.config, reader: repository.reader, self, tokenKind }
  for (const { checksFinished } of FEATURES) {
    for (const next of (await checksFinished?.(headSha, context)) ?? []) await host.revisit(next)
  }
}

async function rerun(event: RerunEvent, host: Host): Promise<void> {
  const { repo, actor, headSha } = event
  for (const subject of event.subject ? [event.subject] : await subjectsOf(headSha, host)) {
    if (subject.kind === 'merge-group') {
      await runMergeGroup({ ...subject, repo, actor, headSha }, host)
    } else {
      await revisit({ number: subject.pull, check: event.check }, host, actor)
    }
  }
}

/** Runs the pull request here and now. A host with no queue serves the `revisit` effect with this. */
export async function revisit(
  { number, check, delay }: Revisit,
  host: Host,
  actor: Actor = { login: host.self, isBot: true },
): Promise<void> {
  const { repo, reader } = host.repository
  if (delay) await host.clock.sleep(delay)
  const item = await reader.item(number)
  await runItemEvent({ kind: 'item', repo, actor, item, changes: ['rerun'], check, at: 0 }, host)
}

async function subjectsOf(headSha: string, { repository, self }: Host): Promise<CheckSubject[]> {
  const ours = (await repository.reader.pastChecks(headSha)).filter(({ publisher }) => sameLogin(publisher, self))
  return [...new Map(ours.map(({ subject }) => [`${subject.kind} ${subject.pull}`, subject])).values()]
}

/** Cheaper than parsing the post, and true of every one that holds a command. */
const COMMAND_LINE = /^[^\S\n\r]*\/[a-z]/im

/** False only for an event that no feature wants under any config. */
export function mayBeWanted(event: Event): boolean {
  if (event.kind !== 'item') return true
  return COMMAND_LINE.test(event.post?.body ?? '') || HANDLERS.some((handler) => isSubscribed(handler, event))
}
