import type { Item } from '../../core/item.js'
import type { LabelNames, LabelsEffect } from '../../core/label-names.js'
import type { PeopleEffect, Roster } from '../../core/people.js'
import type { CommandEffect } from '../../core/plan.js'

/** The item as it would be after these effects. */
export function projected(item: Item, effects: readonly CommandEffect[], names: LabelNames): Item {
  return effects.reduce((current, effect): Item => {
    switch (effect.kind) {
      case 'close':
        return { ...current, state: 'closed' }
      case 'reopen':
        return { ...current, state: 'open' }
      case 'title':
        return { ...current, title: effect.title }
      case 'milestone':
        return { ...current, milestone: effect.milestone?.title }
      case 'labels': {
        const kept = current.labels.filter((label) => !names.isRemovedBy(effect, label))
        return { ...current, labels: [...kept, ...effect.add.filter((label) => !names.has(kept, label))] }
      }
      case 'people':
        return current
    }
  }, item)
}

/** One effect that leaves an item as these would, applied in order. */
export function netLabels(effects: readonly LabelsEffect[], names: LabelNames): LabelsEffect {
  return effects.reduce(
    (net, next): LabelsEffect => ({
      kind: 'labels',
      add: [...net.add.filter((label) => !names.isRemovedBy(next, label) && !names.has(next.add, label)), ...next.add],
      remove: [...net.remove.filter((label) => !names.has([...next.add, ...next.remove], label)), ...next.remove],
      only: [...new Set([...(net.only ?? []), ...(next.only ?? [])])],
    }),
    { kind: 'labels', add: [], remove: [] },
  )
}

/** The last mention of each name wins. */
export function netPeople(roster: Roster, effects: readonly PeopleEffect[]): PeopleEffect {
  const last = new Map<string, { name: string; isAdded: boolean }>()
  for (const { add, remove } of effects) {
    for (const name of remove) last.set(name.toLowerCase(), { name, isAdded: false })
    for (const name of add) last.set(name.toLowerCase(), { name, isAdded: true })
  }
  const named = (wanted: boolean): string[] =>
    [...last.values()].filter(({ isAdded }) => isAdded === wanted).map(({ name }) => name)
  return { kind: 'people', roster, add: named(true), remove: named(false) }
}
