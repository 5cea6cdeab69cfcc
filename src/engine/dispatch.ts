import { sameLogin } from '../core/actor.js'
import type { CheckSubject } from '../core/check.js'
import type { Event, RepoEvent, RerunEvent } from '../core/event.js'
import type { Host } from './host.js'
import { runMergeGroup } from './merge-group.js'
import { runItemEvent } from './run.js'

export async function dispatch(event: Exclude<Event, RepoEvent>, host: Host): Promise<void> {
  if (event.kind === 'merge-group') return runMergeGroup(event, host)
  if (event.kind === 'rerun') return rerun(event, host)
  if (!sameLogin(event.actor.login, host.self)) await runItemEvent(event, host)
}

async function rerun(event: RerunEvent, host: Host): Promise<void> {
  const { repo, actor, headSha } = event
  for (const subject of event.subject ? [event.subject] : await subjectsOf(headSha, host)) {
    if (subject.kind === 'merge-group') {
      await runMergeGroup({ ...subject, repo, actor, headSha }, host)
    } else {
      const item = await host.repository.reader.item(subject.pull)
      await runItemEvent({ kind: 'item', repo, actor, item, changes: ['rerun'], at: 0 }, host)
    }
  }
}

async function subjectsOf(headSha: string, { repository, self }: Host): Promise<CheckSubject[]> {
  const ours = (await repository.reader.pastChecks(headSha)).filter(({ publisher }) => sameLogin(publisher, self))
  return [...new Map(ours.map(({ subject }) => [`${subject.kind} ${subject.pull}`, subject])).values()]
}
