import { RE2JS, RE2JSException } from 're2js'
import { itemsOf, textOf } from '../../formats/schema/located.js'
import type { Schema } from '../../formats/schema/schema.js'

const MAX_PATTERN_LENGTH = 300
const STEPS_FOR_PATTERNS = 2000
const SAMPLES = [
  ...['a', 'A', '1'].flatMap((character) => [1, 2, 3, 8, 40, 64].map((length) => character.repeat(length))),
  ...'a1 aA Aa 1a a-a a_a a.a a/a a:a /a 1s 1.0 1.0.0 v1.0.0 http://a.a https://a.a a@a.a'.split(' '),
]

/** Each format that validators check, with those that it includes. */
const FORMATS = new Map<string | undefined, readonly string[]>([
  ...'date-time date time duration email hostname ipv4 ipv6 uri uuid regex json-pointer'
    .split(' ')
    .map((format): [string, string[]] => [format, []]),
  ['uri-reference', ['uri']],
  ['iri', ['uri']],
  ['iri-reference', ['uri', 'iri', 'uri-reference']],
  ['idn-email', ['email']],
  ['idn-hostname', ['hostname']],
])

export function isNarrowerFormat(base: Schema, head: Schema): boolean {
  const [was = '', is] = [base, head].map((schema) => textOf(schema.first('format')))
  const isChecked = head.context.assertsFormats === true && !base.allowedValues()
  return isChecked && FORMATS.get(is)?.includes(was) === false
}

/** True only with proof: a string that the base's pattern matches and the head's does not. */
export function isNarrowerPattern(base: Schema, head: Schema): boolean {
  const [was, is] = [base, head].map((schema) => textOf(schema.first('pattern')))
  if (!was || !is || Math.max(was.length, is.length) > MAX_PATTERN_LENGTH) return false
  head.context.budget.spend(STEPS_FOR_PATTERNS)
  const stated = [base.first('default'), ...itemsOf(base.first('examples'))].flatMap((value) => textOf(value) ?? [])
  const [least, most] = ['minLength', 'maxLength'].map((keyword) => Number(textOf(base.first(keyword))))
  const samples = (base.allowedValues() ?? [...stated, ...(was.match(/[\w-]+/g) ?? []), ...SAMPLES])
    .filter(({ length }) => length >= (least || 0) && length <= (most || MAX_PATTERN_LENGTH))
    .slice(0, 100)
  return unlessUnsupported(false, () => {
    const [old, current] = [RE2JS.compile(was), RE2JS.compile(is)]
    return samples.some((sample) => old.matcher(sample).find() && !current.matcher(sample).find())
  })
}

/** True also if that cannot be told. */
export function mayMatch(pattern: string, text: string, { context }: Schema): boolean {
  if (Math.max(pattern.length, text.length) > MAX_PATTERN_LENGTH) return true
  context.budget.spend(STEPS_FOR_PATTERNS)
  return unlessUnsupported(true, () => RE2JS.compile(pattern).matcher(text).find())
}

function unlessUnsupported(fallback: boolean, test: () => boolean): boolean {
  try {
    return test()
  } catch (error) {
    // RE2 has no lookaround or backreferences.
    if (error instanceof RE2JSException) return fallback
    throw error
  }
}
