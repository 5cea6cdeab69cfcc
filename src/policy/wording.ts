import { allOf, code } from '../core/text.js'

/** "`a`, `b` and 3 more": users' values in a sentence of bounded length. */
export function codeList(values: readonly string[], shown: number): string {
  const more = values.length > shown ? [`${values.length - shown} more`] : []
  return allOf([...values.slice(0, shown).map((value) => code(value, 100)), ...more])
}

/** Advice, followed by the jobs to run if there are any. */
export function withJobs(advice: string, jobs: readonly string[] = []): string {
  return jobs.length === 0 ? advice : `${advice} Run ${codeList(jobs, 20)} before merging.`
}

/** A Kubernetes minor, as `1.30`. */
export function release(minor: number | undefined): string {
  return code(`1.${minor}`)
}
