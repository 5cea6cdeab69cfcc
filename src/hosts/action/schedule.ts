import { formatProblem } from '../../config/problems.js'
import type { JobTrigger } from '../../core/event.js'
import { loadConfig } from '../../engine/config.js'
import { intervalOf, runJob } from '../../engine/jobs.js'
import { JOBS } from '../../features/registry.js'
import type { Job, JobHost, JobReport } from '../../framework/job.js'
import type { ActionResult, Journal } from './journal.js'

/** By its minute and hour: anything but one number in each fires more than once a day. */
export function isAtMostDaily(cron: string): boolean {
  return /^\s*\d+\s+\d+\s/.test(cron)
}

/** Runs here and now the jobs that a server would restart. */
export async function runJobsAfter(changed: JobTrigger, host: JobHost, journal: Journal): Promise<void> {
  const loaded = await loadConfig(host.repository.reader)
  const restarted = JOBS.filter((job) => loaded.isValid && job.restartsOn?.(loaded.config).includes(changed))
  for (const job of restarted) journal.add(await runJob(job, loaded, host))
}

/** Runs the urgent jobs and then, on a daily schedule, the rest. */
export async function runJobs(
  isDaily: boolean,
  host: JobHost,
  journal: Journal,
  isPush = false,
): Promise<ActionResult> {
  const { reader } = host.repository
  async function runAll(jobs: readonly Job[]): Promise<JobReport[]> {
    const reports: JobReport[] = []
    for (const job of jobs) {
      const loaded = await loadConfig(reader)
      if (intervalOf(job, loaded) || (job.hasPreview && loaded.isValid)) reports.push(await runJob(job, loaded, host))
    }
    return reports
  }
  const urgent = await runAll(JOBS.filter((job) => job.restartsOn && !(isPush && job.skipsPushes)))
  const daily = await runAll(JOBS.filter((job) => isDaily && !job.restartsOn))

  const heading = daily.length > 0 ? [{ summary: '### Pull requests and writes' }] : []
  const problems = [...journal.problems, ...[...urgent, ...daily].flatMap((report) => report.problems ?? [])]
  const loaded = await loadConfig(reader)
  return {
    result: Object.assign({}, ...(daily.length > 0 ? daily : urgent).map(({ result }) => result)) as unknown,
    summary: [...daily, ...heading, ...urgent, journal].flatMap(({ summary }) => summary ?? []).join('\n\n'),
    problems: loaded.isValid ? problems : loaded.problems.map(formatProblem),
  }
}
