import type { PastCheck } from '../core/check.js'
import { ifRefused } from '../core/errors.js'
import type { Comment, Pull } from '../core/item.js'
import type { PullState } from '../core/pull-state.js'
import type { PullChanges } from '../core/repository.js'
import type { RunContext } from '../framework/context.js'
import type { Executor } from '../framework/executor.js'

type Given = Omit<RunContext, 'touchedLabels' | Lookups>
type Lookups = 'labels' | 'item' | 'pull' | 'pullState' | 'pastChecks' | 'changes' | 'comments' | 'once'

/** Reads each thing at most once, however many features ask. */
export function createRunContext(given: Given, executor: Executor): RunContext {
  const { reader, event } = given
  const gathered = new Map<unknown, Promise<unknown>>()

  const checks = new Map<string | undefined, Promise<PastCheck[]>>()
  async function readState(): Promise<PullState> {
    const state = await reader.pullState(event.item.number)
    executor.observe(state.pull.labels)
    return state
  }
  async function readPull(): Promise<Pull> {
    // Even when the usual read is refused, there must be a head to fail a check on.
    const state = await context.pullState().catch(ifRefused(undefined))
    const pull = state?.pull ?? (await reader.pull(event.item.number))
    if (!state) executor.observe(pull.labels)
    return pull
  }
  const readChanges = (): Promise<PullChanges> => context.once(readPull).then((pull) => reader.changes(pull, pull))
  const readComments = async (): Promise<Comment[]> =>
    event.item.isPull ? (await context.pullState()).comments : reader.comments(event.item.number)

  const context: RunContext = {
    ...given,
    get event() {
      return { ...event, changes: [...event.changes, ...executor.changes] }
    },
    get touchedLabels() {
      return executor.touchedLabels
    },
    labels: () => executor.labels(),
    async item() {
      const labels = await executor.labels()
      return { ...(executor.latest ?? event.item), labels }
    },
    pull: async () => ({ ...(await context.once(readPull)), ...executor.updated }),
    pullState: () => context.once(readState),
    pastChecks(name) {
      const found = checks.get(name) ?? context.once(readPull).then(({ headSha }) => reader.pastChecks(headSha, name))
      checks.set(name, found)
      return found
    },
    changes: () => context.once(readChanges),
    comments: () => context.once(readComments),
    once<Facts>(gather: (context: RunContext) => Promise<Facts>) {
      if (!gathered.has(gather)) gathered.set(gather, gather(context))
      return gathered.get(gather) as Promise<Facts>
    },
  }
  return context
}
