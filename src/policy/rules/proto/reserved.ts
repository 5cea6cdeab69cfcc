import type { NumberRange } from '../../formats/proto-model.js'

/** The parts of `ranges` that `others` leave uncovered, in order. */
export function uncovered(ranges: readonly NumberRange[], others: readonly NumberRange[]): NumberRange[] {
  const covers = others.toSorted(byStart)
  const left: NumberRange[] = []
  let [index, next] = [0, -Infinity]
  for (const [start, end] of ranges.toSorted(byStart)) {
    for (next = Math.max(next, start); next <= end; ) {
      const [from, to] = covers[index] ?? [Infinity, Infinity]
      if (from > next) {
        left.push([next, Math.min(from - 1, end)])
        next = Math.min(from, end + 1)
      } else {
        next = Math.max(next, to + 1)
        index++
      }
    }
  }
  return left
}

/** Those of the numbers that none of the ranges holds. */
export function outside(numbers: readonly number[], ranges: readonly NumberRange[]): Set<number> {
  const left = uncovered(numbers.map(only), ranges)
  return new Set(left.map(([number]) => number))
}

export function only(number: number): NumberRange {
  return [number, number]
}

function byStart([a]: NumberRange, [b]: NumberRange): number {
  return a - b
}
