import { labelsWithType, typeLabels } from '../../config/issue-labels.js'
import type { Config } from '../../config/schema.js'
import { involves } from '../../core/event.js'
import type { Item } from '../../core/item.js'
import type { Plan } from '../../core/plan.js'
import type { RunContext } from '../../framework/context.js'
import { defineHandler } from '../../framework/feature.js'
import { changedLabels } from '../../framework/gate-events.js'
import { gatherHistory, type LabelChanges, withoutContested } from '../../framework/label-history.js'

function hasFamily(labels: readonly string[], family: string, { labelNames }: Config): boolean {
  return labels.some((label) => labelNames.isUnder(label, `${family}/`))
}

/** Those of `labels.require` that the item lacks. Both `needs-*` and the triage report go by this. */
export function missingFamilies(item: Pick<Item, 'labels' | 'type'>, config: Config): string[] {
  const labels = labelsWithType(item, config)
  return config.labels.require.filter((family) => !hasFamily(labels, family, config))
}

async function gather(context: RunContext): Promise<LabelChanges | undefined> {
  const { event, config } = context
  const { labelNames } = config
  const isRetyped = involves(event, 'typed') && event.item.state === 'open'
  const changed = [...changedLabels(context), ...(isRetyped ? typeLabels(config) : [])]
  const families = config.labels.require.filter(
    (family) => involves(event, 'opened', 'reopened', 'rerun') || hasFamily(changed, family, config),
  )
  if (families.length === 0) return undefined

  const item = await context.item()
  const [present, missing] = [item.labels, missingFamilies(item, config)]
  const needs = (isMet: boolean): string[] =>
    families.filter((family) => missing.includes(family) !== isMet).map((family) => `needs-${family}`)
  const add = needs(false).filter((label) => !labelNames.has(present, label))
  const remove = needs(true).filter((label) => labelNames.has(present, label))
  // Whoever takes the last kind off asks for needs-kind again; a push, a re-run or a new type does not.
  return { add, remove, history: await gatherHistory(context, involves(event, 'pushed', 'rerun', 'typed') ? add : []) }
}

function decide({ add, remove, history }: LabelChanges, config: Config, now: Date): Plan {
  const removal: Plan = remove.length > 0 ? [{ kind: 'labels', add: [], remove }] : []
  return [...withoutContested({ add, remove: [], history }, config, now), ...removal]
}

/** Keeps `needs-kind` on until the item has a kind, by label or by type, and so on for each of `labels.require`. */
export const requiredLabels = defineHandler({
  name: 'required labels',
  on: ['opened', 'reopened', 'rerun', 'labeled', 'unlabeled', 'typed'],
  followsWrites: true,
  stage: 'labels',
  gather,
  decide,
})
