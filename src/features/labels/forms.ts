import { involves } from '../../core/event.js'
import type { RunContext } from '../../framework/context.js'
import { defineHandler } from '../../framework/feature.js'
import { bodyEditOf } from '../../framework/gate-events.js'
import {
  gatherHistory,
  type LabelChanges,
  wasAddedAutomatically,
  withoutContested,
} from '../../framework/label-history.js'
import { labelsForAnswers } from './form-answers.js'

async function gather(context: RunContext): Promise<LabelChanges | undefined> {
  const { event, config } = context
  const { labelNames, labels: settings } = config
  if (Object.keys(settings.forms).length === 0) return undefined
  const labelsFor = (body: string): string[] => labelsForAnswers(body, settings.forms)
  const [before, after] = [labelsFor(bodyEditOf(event)?.previousBody ?? ''), labelsFor(event.item.body)]
  const changed = [...before, ...after].filter((label) => before.includes(label) !== after.includes(label))
  if (changed.length === 0) return undefined

  // The body may have been edited again since.
  const { body, labels: present, state } = await context.item()
  if (state !== 'open') return undefined
  const wanted = labelsFor(body)
  const add = changed.filter((label) => labelNames.has(wanted, label) && !labelNames.has(present, label))
  const remove = changed.filter((label) => !labelNames.has(wanted, label) && labelNames.has(present, label))
  const history = await gatherHistory(context, [...add, ...remove])

  // An item has one priority, and a reporter's answer does not outrank the one that is there.
  const isPriority = (label: string): boolean => labelNames.isUnder(label, 'priority/')
  const leaving = remove.filter((label) => wasAddedAutomatically(label, history, config))
  const priority = [...present.filter((label) => !labelNames.has(leaving, label)), ...add].find(isPriority)
  return { add: add.filter((label) => !isPriority(label) || label === priority), remove, history }
}

/** Labels an issue by its answers in an issue form. */
export const labelsFromForms = defineHandler({
  name: 'form labels',
  on: ['opened', 'edited'],
  when: (event) => !event.item.isPull && (involves(event, 'opened') || bodyEditOf(event) !== undefined),
  stage: 'labels',
  gather,
  decide: withoutContested,
})
