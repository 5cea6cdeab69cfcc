type Lengths = readonly [shortest: number, longest: number]

const MAX_PATTERN_LENGTH = 1000
/** An opening, a quantifier, a class, an escape or a character. */
const TOKEN = /\((?:\?:)?|(?:[*+?]|\{\d+(?:,\d*)?\})\??|\[\^?(?:\\.|[^\\\]])+\]|\\.|./gsu
/** Flags, lookarounds, named classes and escapes that are not one character, on which dialects also differ. */
const UNREAD = /\(\?(?!:)|\[:|\[\^?\]|\{,|\\(?![dDsSwWnrt])[a-zA-Z\d]/

/** How short and how long a string that matches a schema's `pattern` can be. Undefined where that is not plain. */
export function matchLengths(pattern: string): Lengths | undefined {
  if (pattern.length > MAX_PATTERN_LENGTH || UNREAD.test(pattern)) return undefined
  const tokens = (pattern.match(TOKEN) ?? []).toReversed()
  const lengths = alternatives(tokens, true)
  return tokens.length === 0 ? lengths : undefined
}

/** Takes tokens from the end of the list, up to a closing bracket. */
function alternatives(tokens: string[], isOutermost: boolean): Lengths {
  let [shortest, longest] = [Infinity, 0]
  do {
    const isAnchored = tokens.at(-1) === '^'
    let [least, greatest, last] = [0, 0, '']
    while (!/^[|)]$/.test(tokens.at(-1) ?? ')')) {
      last = tokens.pop() ?? ''
      const width = Number(last !== '^' && last !== '$')
      const [short, long] = last.startsWith('(') ? group(tokens) : [width, width]
      const [min, max] = repeats(tokens)
      least += short * min
      greatest += long && max && long * max
    }
    shortest = Math.min(shortest, least)
    // Without both anchors, a match may be a part of the string.
    longest = Math.max(longest, isOutermost && !(isAnchored && last === '$') ? Infinity : greatest)
  } while (tokens.at(-1) === '|' && tokens.pop())
  return [shortest, longest]
}

function group(tokens: string[]): Lengths {
  const lengths = alternatives(tokens, false)
  tokens.pop()
  return lengths
}

function repeats(tokens: string[]): Lengths {
  const [whole, sign, min, max = min] = /^(?:([*+?])|\{(\d+)(?:,(\d*))?\})/.exec(tokens.at(-1) ?? '') ?? []
  if (!whole) return [1, 1]
  tokens.pop()
  if (sign) return [Number(sign === '+'), sign === '?' ? 1 : Infinity]
  return [Number(min), max ? Number(max) : Infinity]
}
