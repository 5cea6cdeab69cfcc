import SemVer from 'semver/classes/semver.js'
import parse from 'semver/functions/parse.js'

// Versions and ranges as Go's blang/semver reads them. Unlike in npm's ranges, a pre-release is an ordinary version.

/** A version that may have a `v`, or lack its patch. */
export function parseTolerantVersion(text: string): SemVer | undefined {
  const bare = text.trim().replace(/^v/, '')
  const full = /^\d+(\.\d+)?$/.test(bare) ? [...bare.split('.'), '0', '0'].slice(0, 3).join('.') : bare
  return parse(full) ?? undefined
}

export type VersionTest = (version: SemVer) => boolean

/** The results of `compare` that satisfy each operator. */
const OPERATORS: Readonly<Record<string, readonly number[]>> = {
  '': [0],
  '=': [0],
  '==': [0],
  '!': [-1, 1],
  '!=': [-1, 1],
  '>': [1],
  '>=': [0, 1],
  '<': [-1],
  '<=': [-1, 0],
}

/** A space is AND and `||` is OR. Undefined if the range is not valid. */
export function parseRange(text: string): VersionTest | undefined {
  const alternatives = text.split('||').map((part) =>
    part
      .trim()
      .replace(/([<>=]) +/g, '$1')
      .split(/ +/)
      .map(parseBound),
  )
  if (alternatives.flat().includes(undefined)) return undefined
  return (version) => alternatives.some((bounds) => bounds.every((holds) => holds?.(version)))
}

function parseBound(text: string): VersionTest | undefined {
  const [, operator = '', operand = ''] = /^([<>=!]*)(\d.*)$/.exec(text) ?? []
  const [accepted, compare] = [OPERATORS[operator], comparison(operand)]
  return accepted && compare && ((version) => accepted.includes(compare(version)))
}

/** Whether a version is below (-1), at (0) or above (1) the operand. `1.2.x` spans from 1.2.0 up to 1.3.0. */
function comparison(operand: string): ((version: SemVer) => number) | undefined {
  const [, major, minor] = /^(\d{1,9})(?:\.(\d{1,9}))?\.x$/.exec(operand) ?? []
  if (major === undefined) {
    const bound = parse(operand)
    return bound ? (version) => version.compare(bound) : undefined
  }
  const start = new SemVer(`${Number(major)}.${Number(minor ?? 0)}.0`)
  const end = new SemVer(start.version).inc(minor === undefined ? 'major' : 'minor')
  return (version) => (version.compare(start) < 0 ? -1 : Number(version.compare(end) >= 0))
}
