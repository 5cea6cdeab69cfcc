import { Schema } from '../../formats/schema/schema.js'

const TOKEN = /"(?:[^"\\]|\\.)*"?|'(?:[^'\\]|\\.)*'?|\.\??\s*\w+|&&|\|\||\w+|\S/g
const ESCAPES: Readonly<Record<string, string>> = { dash: '-', dot: '.', slash: '/', underscores: '__' }

/** Whether a CEL rule can reject what the base allowed. A condition that names a new field is taken to be about it. */
export function bindsExistingFields(rule: string, base: Schema, head: Schema): boolean {
  return conditionsOf(rule).some(
    (tokens) => tokens.join('') !== 'true' && !reachesNewField(namesIn(tokens), base, head),
  )
}

/** The tokens of each condition that must hold by itself: what `&&` joins, where nothing binds more loosely. */
function conditionsOf(rule: string): string[][] {
  const tokens = rule.match(TOKEN) ?? []
  const conditions: string[][] = [[]]
  let depth = 0
  for (const token of tokens) {
    depth += Number(/^[([{]$/.test(token)) - Number(/^[)\]}]$/.test(token))
    if (depth === 0 && (token === '||' || token === '?')) return [tokens]
    if (depth === 0 && token === '&&') conditions.push([])
    else conditions.at(-1)?.push(token)
  }
  return conditions
}

/** The fields that are selected, or tested with `in`. */
function namesIn(tokens: readonly string[]): Set<string> {
  const names = tokens.flatMap((token, index) => {
    if (token.startsWith('.') && tokens[index + 1] !== '(') return token.replace(/^[.?\s]+/, '')
    return /^["']/.test(token) && tokens[index + 1] === 'in' ? token.slice(1, -1) : []
  })
  return new Set(names.map((name) => name.replace(/__([a-z]+)__/g, (_, word: string) => ESCAPES[word] ?? word)))
}

function reachesNewField(names: ReadonlySet<string>, base: Schema, head: Schema): boolean {
  const [was, is] = [base, head].map((schema) => schema.properties((name) => !names.has(name)))
  for (const [name, sources] of is ?? []) {
    const old = was?.get(name)
    if (!old || reachesNewField(names, new Schema(old, base.context), new Schema(sources, head.context))) return true
  }
  return ['items', 'additionalProperties'].some((keyword) => {
    const [old, current] = [base.nested(keyword, ''), head.nested(keyword, '')]
    return old && current && reachesNewField(names, old, current)
  })
}
