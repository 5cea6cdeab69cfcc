/**
 * When an item is compiled: if all the options of any one list are set. An option is `feature=NAME`, another `cfg`
 * option, or `NAME!` for a macro that wraps the item. Features that must be off are left out, so alternatives add up to ALWAYS.
 */
export type Cfg = readonly (readonly string[])[]

export const ALWAYS: Cfg = [[]]
/** An option that stands for a condition that was not worked out. */
export const UNKNOWN = '?'
/** One for a platform that is only ruled out, or chosen in a roundabout way. */
export const SOME_PLATFORMS = '*'
const MAX_ALTERNATIVES = 32
const NEVER_FOR_USERS = /^(test|doctest|doc|docsrs|docs_rs|rustdoc|loom|miri|fuzzing|kani|false)$/

export function both(a: Cfg, b: Cfg): Cfg {
  if (a === ALWAYS || b === ALWAYS) return a === ALWAYS ? b : a
  return either(a.flatMap((first) => b.map((second) => [...new Set([...first, ...second])].sort())))
}

export function either(alternatives: Cfg): Cfg {
  if (alternatives.some((options) => options.length === 0)) return ALWAYS
  const distinct = [...new Map(alternatives.map((options) => [options.join(), options])).values()]
  return distinct.length > MAX_ALTERNATIVES ? [[UNKNOWN]] : distinct
}

/** `name(a, b(c, d))` as its name and its arguments. */
export function splitCall(text: string): [string, string[]] {
  const [, name = '', inside = ''] = /^\s*([\w:]*)\s*(?:\(([^]*)\))?/.exec(text) ?? []
  const parts = ['']
  let depth = 0
  for (const [token] of inside.matchAll(/"(?:\\.|[^"\\])*"|[^"(),]+|[^]/g)) {
    depth += Number(token === '(') - Number(token === ')')
    if (token === ',' && depth === 0) parts.push('')
    else parts[parts.length - 1] += token
  }
  return [name, parts.map((part) => part.trim()).filter(Boolean)]
}

export function parseCfg(predicate: string): Cfg {
  const [name, parts] = splitCall(predicate)
  if (name === 'all') return parts.map(parseCfg).reduce(both, ALWAYS)
  if (name === 'any') return either(parts.flatMap(parseCfg))
  if (name === 'true') return ALWAYS
  if (name === 'not') return parts.flatMap(parseCfg).flat().every(isFeature) ? ALWAYS : [[SOME_PLATFORMS]]
  if (predicate.includes('$')) return [[UNKNOWN]]
  return NEVER_FOR_USERS.test(name) ? [] : [[predicate.replace(/[\s"]/g, '')]]
}

export function isFeature(option: string): boolean {
  return option.startsWith('feature=')
}

/** It holds for users who turn nothing on. */
export function isUsual(cfg: Cfg): boolean {
  return cfg.some((options) => options.every((option) => option === SOME_PLATFORMS))
}

export function isExperimental(cfg: Cfg): boolean {
  return needs(cfg, /unstable|experimental|nightly|preview|[-_=](alpha|beta)\b|^feature=(_|bench$|no_std$)/)
}

/** By custom, such features are for the project's own crates and tests. */
export function isInternal(cfg: Cfg): boolean {
  return needs(cfg, /^feature=(_|internal|private)/)
}

function needs(cfg: Cfg, pattern: RegExp): boolean {
  return cfg.every((options) => options.some((option) => pattern.test(option)))
}

/** The options, with every feature that theirs turn on. */
export function withImplied(options: readonly string[], features: ReadonlyMap<string, readonly string[]>): Set<string> {
  const all = new Set(options)
  for (const option of all) {
    for (const name of features.get(option.replace('feature=', '')) ?? []) all.add(`feature=${name.split('/')[0]}`)
  }
  return all
}
