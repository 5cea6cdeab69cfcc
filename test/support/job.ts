import { BOT } from '../../sandbox/model.js'
import { loadConfig } from '../../src/engine/config.js'
import { runJob } from '../../src/engine/jobs.js'
import { JOBS } from '../../src/features/registry.js'
import { connect } from '../../src/hosts/action/connect.js'
import { Journal } from '../../src/hosts/action/journal.js'

/** Runs the registry's job of that name once on the sandbox's repository, whether or not it is due. */
export async function runJobOn(name: string, { sandbox, repo }) {
  const job = JOBS.find((each) => each.name === name)
  if (!job) throw new Error(`no feature has the job ${name}`)
  const env = { ...sandbox.cliEnv(BOT), PLIMSOLL_WRITES_PER_MINUTE: '0' }
  const host = (await connect(repo.fullName, env, new Journal('schedule'))).forJobs()
  return runJob(job, await loadConfig(host.repository.reader), host)
}
