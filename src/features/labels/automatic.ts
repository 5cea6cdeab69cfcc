import type { Config } from '../../config/schema.js'
import { isBackport, kindsOf } from '../../core/cherry-pick.js'
import type { Plan } from '../../core/plan.js'
import type { RunContext } from '../../framework/context.js'
import { defineHandler, isOnPull } from '../../framework/feature.js'
import { CODE_EVENTS } from '../../framework/gate-events.js'
import {
  gatherHistory,
  type LabelChanges,
  wasAddedAutomatically,
  withoutContested,
} from '../../framework/label-history.js'
import { reviewSoFar } from '../review/gather.js'
import { ownersLabels } from '../review/review.js'
import { pathLabels, titleLabels } from './matching.js'
import { SIZE_LABELS, sizeLabel } from './size.js'

async function gather(context: RunContext): Promise<LabelChanges | undefined> {
  const { config } = context
  const { labelNames, labels: settings } = config
  const byFiles = [...Object.keys(settings.paths), ...(settings.size ? SIZE_LABELS : [])]
  const configured = [...Object.keys(settings.titles), ...byFiles]
  if (configured.length === 0 && !config.review.enabled) return undefined

  const pull = await context.pull()
  if (pull.state !== 'open') return undefined
  const { matching, isWhole } = byFiles.length > 0 ? await matchFiles(context) : { matching: [], isWhole: true }
  const review = config.review.enabled ? await context.once(reviewSoFar) : undefined
  matching.push(...titleLabels(pull.title, settings.titles), ...(review ? ownersLabels(review) : []))

  const present = await context.labels()
  // A file that GitHub did not list may be the one that a label is there for.
  const removable =
    isWhole && !review?.unlisted
      ? [...configured, ...(review?.record.labels ?? [])]
      : configured.filter((label) => !Object.hasOwn(settings.paths, label))
  const add = [...new Set(matching)].filter((label) => !labelNames.has(present, label))
  // A backport has its kinds from the original, whatever its own title and paths say.
  const kept = isBackport(pull) ? [...matching, ...kindsOf({ labels: present }, labelNames)] : matching
  const remove = removable.filter((label) => labelNames.has(present, label) && !labelNames.has(kept, label))
  return { add, remove, history: await gatherHistory(context, [...add, ...remove]) }
}

async function matchFiles(context: RunContext): Promise<{ matching: string[]; isWhole: boolean }> {
  const { paths, size } = context.config.labels
  const changes = await context.changes()
  const matching = pathLabels(changes.files, paths)
  if (size) {
    const [attributes] = await changes.read([{ side: 'base', path: '.gitattributes' }])
    matching.push(sizeLabel(changes.files, typeof attributes === 'string' ? attributes : ''))
  }
  return { matching, isWhole: !changes.unlisted }
}

function decide({ add, remove, history }: LabelChanges, config: Config, now: Date): Plan {
  const isSize = (label: string): boolean => SIZE_LABELS.includes(label)
  const isSizedByHand = remove.some((label) => isSize(label) && !wasAddedAutomatically(label, history, config))
  const wanted = add.filter((label) => !(isSizedByHand && isSize(label)))
  return withoutContested({ add: wanted, remove, history }, config, now)
}

/** Labels a pull request by its paths, their OWNERS files, its title and its size. */
export const automaticLabels = defineHandler({
  name: 'automatic labels',
  on: [...CODE_EVENTS, 'retitled'],
  when: isOnPull,
  stage: 'labels',
  gather,
  decide,
})
