/** YAML 1.1's words, which other tools still write. */
const ON = /^(true|yes|y|on)$/i
const OFF = /^(false|no|n|off)$/i
/** Not `1.000`, which is one to some people and a thousand to others. */
const NUMBER = /^[+-]?\d+(_\d+)*(\.\d{1,2})?$/

/** Replaces the text at `path` with the number or the boolean that it spells, and says whether it spelled one. */
export function coerceAt(data: unknown, [step, ...rest]: readonly PropertyKey[]): boolean {
  if (typeof data !== 'object' || data === null || step === undefined || !Object.hasOwn(data, step)) return false
  const value: unknown = Reflect.get(data, step)
  if (rest.length > 0) return coerceAt(value, rest)
  const meant = typeof value === 'string' ? spelledBy(value.trim()) : undefined
  return meant !== undefined && Reflect.set(data, step, meant)
}

function spelledBy(text: string): number | boolean | undefined {
  if (ON.test(text)) return true
  if (OFF.test(text)) return false
  return NUMBER.test(text) ? Number(text.replaceAll('_', '')) : undefined
}
