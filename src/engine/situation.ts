import type { Comment, Pull } from '../core/item.js'
import type { PullChanges } from '../core/repository.js'
import type { Situation } from '../features/feature.js'
import type { Executor } from './executor.js'

type Given = Pick<Situation, 'event' | 'config' | 'reader' | 'self' | 'now' | 'orders'>

/** Reads each thing at most once, however many features ask. */
export function createSituation(given: Given, executor: Executor): Situation {
  const { reader, event } = given
  const gathered = new Map<unknown, Promise<unknown>>()

  async function readPull(): Promise<Pull> {
    const pull = await reader.pull(event.item.number)
    executor.observe(pull.labels)
    return pull
  }
  const readChanges = (): Promise<PullChanges> => situation.once(readPull).then((pull) => reader.changes(pull, pull))
  const readComments = (): Promise<Comment[]> => reader.comments(event.item.number)

  const situation: Situation = {
    ...given,
    get event() {
      return { ...event, changes: [...event.changes, ...executor.changes] }
    },
    get touchedLabels() {
      return executor.touchedLabels
    },
    labels: () => executor.labels(),
    pull: async () => ({ ...(await situation.once(readPull)), ...executor.updated }),
    changes: () => situation.once(readChanges),
    comments: () => situation.once(readComments),
    once<Facts>(gather: (situation: Situation) => Promise<Facts>) {
      if (!gathered.has(gather)) gathered.set(gather, gather(situation))
      return gathered.get(gather) as Promise<Facts>
    },
  }
  return situation
}
