import type { Comparator, Range } from 'semver'
import SemverRange from 'semver/classes/range.js'
import minVersion from 'semver/ranges/min-version.js'
import { FormatError } from './format-error.js'

// The lower ends of version requirements. Patches and pre-releases never move one, so they are dropped.

export type Floor = readonly [major: number, minor: number]

/** The floor of a requirement that has no lower bound. */
export const NO_FLOOR: Floor = [0, 0]

/** Reading a range takes more than linear time. Real ones have a few dozen characters. */
const MAX_RANGE_LENGTH = 500

export function boundedRange<Stated extends { readonly text: string; readonly line: number }>(range: Stated): Stated {
  if (range.text.length <= MAX_RANGE_LENGTH) return range
  throw new FormatError(`a range is over the limit of ${MAX_RANGE_LENGTH} characters`, range.line)
}

export function compareFloors(a: Floor, b: Floor): number {
  return a[0] - b[0] || a[1] - b[1]
}

function lowest(floors: readonly Floor[]): Floor | undefined {
  return floors.toSorted(compareFloors)[0]
}

/** Of one version, such as `1.21rc2`. Like the others here, it gives undefined for text that is not valid. */
export function versionFloor(text: string): Floor | undefined {
  const [, major, minor = 0] = /^(\d{1,9})(?:\.(\d{1,9}))?/.exec(text) ?? []
  return major === undefined ? undefined : [Number(major), Number(minor)]
}

/** Of a range as npm or Helm reads it. */
export function rangeFloor(text: string): Floor | undefined {
  return lowest(spans(text).map(({ from }) => from))
}

/** The lowest major of which the range `before` admits a version and `after` admits none. */
export function droppedMajor(before: string, after: string): number | undefined {
  const [old, current] = [spans(before), spans(after)]
  const admits = (all: readonly Span[], major: number): boolean =>
    all.some(({ from, lastMajor }) => from[0] <= major && major <= lastMajor)
  return [...old.map(({ from }) => from[0]), ...current.map(({ lastMajor }) => lastMajor + 1)]
    .sort((a, b) => a - b)
    .find((major) => admits(old, major) && !admits(current, major))
}

/** One of a range's alternatives. */
interface Span {
  readonly from: Floor
  readonly lastMajor: number
}

function spans(text: string): Span[] {
  return (parseRange(text)?.set ?? []).flatMap((bounds): Span[] => {
    const from = minVersion(bounds.map(({ value }) => value).join(' '))
    return from ? [{ from: [from.major, from.minor], lastMajor: Math.min(...bounds.map(lastMajor)) }] : []
  })
}

function lastMajor({ operator, semver, value }: Comparator): number {
  if (value === '' || operator.startsWith('>')) return Infinity
  return operator === '<' && semver.minor === 0 && semver.patch === 0 ? semver.major - 1 : semver.major
}

function parseRange(text: string): Range | undefined {
  // Helm also has commas, exclusions, reversed operators, and pre-releases of partial versions.
  const npm = text
    .replace(/!=\s*[\w.*+-]+|,/g, ' ')
    .replace(/=([<>])/g, '$1=')
    .replace(/([\dx*])-[\w.-]+/gi, '$1')
  try {
    return new SemverRange(npm)
  } catch {
    return undefined
  }
}

const PYTHON_CLAUSE = /(===?|~=|!=|[<>]=?|[\^~])?\s*v?(\d{1,9})(?:\.(\d{1,9}))?([\w.*+]*)/g

/** Of specifiers as in PEP 440, or Poetry's constraints. Unlike in npm, `>3.8` admits 3.8.1. */
export function pythonFloor(text: string): Floor | undefined {
  if (/[^\s,|*]/.test(text.replace(PYTHON_CLAUSE, ''))) return undefined
  return lowest(
    text.split(/\|+/).map((alternative) => {
      const excluded = new Set<string>()
      let floor = NO_FLOOR
      for (const [, operator = '', major, minor = 0, rest] of alternative.matchAll(PYTHON_CLAUSE)) {
        const bound: Floor = [Number(major), Number(minor)]
        if (operator === '!=' && rest === '.*') excluded.add(bound.join())
        if (!/^[!<]/.test(operator) && compareFloors(bound, floor) > 0) floor = bound
      }
      while (excluded.has(floor.join())) floor = [floor[0], floor[1] + 1]
      return floor
    }),
  )
}
