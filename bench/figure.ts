export interface Figure {
  readonly name: string
  readonly value: number
  readonly unit: 'requests' | 'ms' | 'kB' | 'MB' | 'items' | 'times' | 'a second'
  /** The most that `value` may be. A figure without one is there for comparison. */
  readonly budget?: number
  /** Why it was not measured. */
  readonly skipped?: string
}

export type Benchmark = () => Promise<Figure[]>

/** By nearest rank, so always one of the samples. */
export function percentile(samples: readonly number[], percent: number): number {
  return samples.toSorted((a, b) => a - b)[Math.ceil((samples.length * percent) / 100) - 1] ?? Number.NaN
}

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now()
  await work()
  return performance.now() - start
}

export function isMissed({ value, budget }: Figure): boolean {
  return budget !== undefined && !(value <= budget)
}

/** A figure beside its budget. */
export function row(figure: Figure): string {
  const { name, value, unit, budget, skipped } = figure
  if (skipped !== undefined) return `  ${name.padEnd(44)}SKIPPED: ${skipped}`
  const measured = `  ${name.padEnd(44)}${value.toFixed(0).padStart(6)} ${unit.padEnd(10)}`
  if (budget === undefined) return measured.trimEnd()
  return `${measured}${`budget ${budget.toFixed(0)}`.padEnd(14)}${isMissed(figure) ? 'MISSED' : 'ok'}`
}
