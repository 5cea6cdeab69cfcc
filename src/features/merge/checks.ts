import type { Config } from '../../config/schema.js'
import type { CheckResult, MergeState, OwnJob, WorkflowRun } from '../../core/merge.js'

/** The names of the checks that are in the way. */
export interface UnmetChecks {
  readonly failed: readonly string[]
  readonly running: readonly string[]
  readonly missing: readonly string[]
  /** Whether anything but Plimsoll has reported, or is about to. */
  readonly hasOthers: boolean
}

const isPlimsolls = ({ name }: CheckResult): boolean => name.startsWith('plimsoll/')
const sourceOf = (run: WorkflowRun | undefined): unknown[] => [run?.workflow, run?.event]

/**
 * Each check's newest result. Two workflows may name a job alike, and a status and a check run of one name both count.
 * A job that a later run skipped was not tried again, so its failure stands.
 */
export function newestResults(results: readonly CheckResult[]): CheckResult[] {
  const newest = new Map<string, CheckResult>()
  for (const result of results.toSorted((a, b) => (a.run?.id ?? 0) - (b.run?.id ?? 0))) {
    const { name, run, state } = result
    // What the Action publishes lands in any workflow's suite.
    const key = JSON.stringify([name, run && [run.publisher, isPlimsolls(result) || sourceOf(run.workflowRun)]])
    if (state !== 'skipped' || !newest.has(key)) newest.set(key, result)
  }
  return [...newest.values()]
}

/** Plimsoll's own job, in this run or another. One with a `name` is known by being alone in this run. */
function isOwnJob({ name, run }: CheckResult, all: readonly CheckResult[], job: OwnJob | undefined): boolean {
  if (!job || !run || (run.workflowRun && run.workflowRun.workflow !== job.workflow)) return false
  const inThisRun = all.filter((each) => each.run?.workflowRun?.id === job.runId && !isPlimsolls(each))
  return name === job.name || (inThisRun.length > 0 && inThisRun.every((each) => each.name === name))
}

export function unmetChecks(
  { results, workflowRuns, requiredChecks }: Pick<MergeState, 'results' | 'workflowRuns' | 'requiredChecks'>,
  { requireChecks, ignoreChecks }: Pick<Config['merge'], 'requireChecks' | 'ignoreChecks'>,
  job?: OwnJob,
): UnmetChecks {
  const required = [...requiredChecks, ...requireChecks]
  const isIgnored = (result: CheckResult): boolean => {
    if (required.includes(result.name)) return false
    const workflow = isPlimsolls(result) ? undefined : result.run?.workflowRun?.workflow
    return ignoreChecks.some((name) => name === result.name || name === workflow) || isOwnJob(result, results, job)
  }
  const newest = newestResults(results)

  // A workflow speaks for the jobs that it has yet to start, or could not.
  const oldestFirst = workflowRuns.toSorted((a, b) => a.id - b.id)
  const workflows = [...new Map(oldestFirst.map((run) => [JSON.stringify(sourceOf(run)), run])).values()]
    .filter(({ id, workflow, state }) => {
      if (workflow === job?.workflow || ignoreChecks.includes(workflow)) return false
      const jobs = results.filter((each) => each.run?.workflowRun?.id === id && !isPlimsolls(each))
      return state === 'running' ? jobs.every((each) => each.state !== 'running') : jobs.length === 0
    })
    .map(({ workflow, state }): CheckResult => ({ name: workflow, state }))

  const counted = [...newest.filter((result) => !isIgnored(result)), ...workflows]
  const namesIn = (wanted: CheckResult['state']): string[] =>
    [...new Set(counted.filter(({ state }) => state === wanted).map(({ name }) => name))].sort()
  return {
    failed: namesIn('failed'),
    running: namesIn('running'),
    missing: [...new Set(required)].filter((name) => !newest.some((result) => result.name === name)).sort(),
    hasOthers: counted.some((result) => !isPlimsolls(result)),
  }
}
