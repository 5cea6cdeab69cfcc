import type { ConfigResult } from '../config/parse.js'
import { DEFAULT_CONFIG } from '../config/schema.js'
import { Executor } from '../framework/executor.js'
import type { Job, JobHost, JobReport } from '../framework/job.js'
import { loadConfig } from './config.js'

/** The time between the job's runs, or false if it does not run under that config. */
export function intervalOf(job: Job, loaded: ConfigResult): number | false {
  if (loaded.isValid) return job.every(loaded.config)
  return job.runsWithoutConfig === true && job.every(DEFAULT_CONFIG)
}

/** The server and the Action differ only in when they call this. */
export function runJob(job: Job, loaded: ConfigResult, host: JobHost): Promise<JobReport> {
  const { repository } = host
  const config = loaded.isValid ? loaded.config : DEFAULT_CONFIG
  return job.run({
    ...host,
    config,
    loadConfig: () => loadConfig(repository.reader),
    apply: (item, plan) => new Executor(repository, item, config.labelNames, host).apply(plan),
  })
}
