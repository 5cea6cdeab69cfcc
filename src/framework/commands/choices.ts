import { byNearness } from '../../core/nearest.js'
import { anyOf, code } from '../../core/text.js'

const MAX_SHOWN = 25

/** Lists the valid values. Of a long list, it shows those nearest to what was typed. */
export function choices(valid: readonly string[], typed = ''): string {
  if (valid.length <= MAX_SHOWN) return anyOf(valid.map((value) => code(value, 60)))
  const shown = byNearness(typed.slice(0, 100), valid).slice(0, MAX_SHOWN)
  return anyOf([...shown.map((value) => code(value, 60)), `one of ${valid.length - MAX_SHOWN} more`])
}

/** People quote a value that holds spaces, though they need not. */
export function unquoted(value: string): string {
  return value.replace(/^["'`“‘](.+)["'`”’]$/, '$1')
}

/** Finds what was typed, whatever its case, spacing or quotes. An exact match comes first. */
export function findByName<Entry>(
  entries: readonly Entry[],
  typed: string,
  nameOf: (entry: Entry) => string,
): Entry | undefined {
  const loose = (name: string): string => name.toLowerCase().replace(/\s+/g, ' ').trim()
  const like = (name: string): Entry | undefined => entries.find((entry) => loose(nameOf(entry)) === loose(name))
  return entries.find((entry) => nameOf(entry) === typed) ?? like(typed) ?? like(unquoted(typed))
}
