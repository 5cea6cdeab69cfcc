import { allOf, count, oneLine } from '../../core/text.js'
import type { LabelReport } from './sync.js'

export function asText({ applied, present, missing }: LabelReport): string {
  if (missing.length === 0) return `Nothing is missing: the config needs ${count(present, 'label')}.`
  const failed = missing.filter(({ error }) => error).length
  const rows = missing.map(({ name, error }) => `${error ? 'failed ' : applied ? 'created' : 'missing'}  ${name}`)
  const summary = applied
    ? `Created ${count(missing.length - failed, 'label')}${failed > 0 ? `; ${failed} failed` : ''}.`
    : `Would create ${count(missing.length, 'label')}. Nothing was changed: add --apply to do it.`
  return [...rows.map(oneLine), '', summary].join('\n')
}

/** What went wrong, a line for each cause. */
export function errorLines({ missing }: LabelReport): string[] {
  return Array.from(new Set(missing.flatMap(({ error }) => error ?? [])), (cause) => {
    const names = missing.filter(({ error }) => error === cause).map(({ name }) => `"${name}"`)
    return oneLine(`${names.length > 3 ? count(names.length, 'label') : allOf(names)} failed: ${cause}`)
  })
}
