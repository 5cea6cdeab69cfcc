import type { Pull } from '../core/item.js'
import type { PullChanges } from '../core/repository.js'
import type { Situation } from '../features/feature.js'
import type { Executor } from './executor.js'

type Given = Pick<Situation, 'event' | 'config' | 'reader' | 'self' | 'now'>

/** Reads the pull request and its changes at most once, however many features ask. */
export function createSituation(given: Given, executor: Executor): Situation {
  const { reader, event } = given
  let pull: Promise<Pull> | undefined
  let changes: Promise<PullChanges> | undefined

  const situation: Situation = {
    ...given,
    get event() {
      return { ...event, changes: [...event.changes, ...executor.changes] }
    },
    get touchedLabels() {
      return executor.touchedLabels
    },
    labels: () => executor.labels(),
    pull: () =>
      (pull ??= reader.pull(event.item.number).then((fresh) => {
        executor.observe(fresh.labels)
        return fresh
      })),
    changes: () => (changes ??= situation.pull().then((fresh) => reader.changes(fresh))),
  }
  return situation
}
