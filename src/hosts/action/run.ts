import { readFile } from 'node:fs/promises'
import { z } from 'zod'
import { SECOND, systemClock } from '../../core/clock.js'
import { GitHubError, UsageError } from '../../core/errors.js'
import { mayBeWanted } from '../../engine/dispatch.js'
import { PayloadError, toEvent } from '../../github/webhooks/payloads.js'
import { type Environment, variable } from '../shared/environment.js'
import { withRemedy } from '../shared/remedy.js'
import { runCommand } from './command.js'
import { connect, type Hosts } from './connect.js'
import { Journal } from './journal.js'
import type { ActionResult } from './outcome.js'
import { dispatchWithRetry } from './retry.js'
import { isAtMostDaily, runJobs } from './schedule.js'

/** A runner takes long enough to start for someone to change their mind, so most runs count as late. */
const ON_TIME = 10 * SECOND

const NOTHING: ActionResult = { result: {}, summary: 'Plimsoll had nothing to do.', problems: [] }

export async function runAction(
  inputs: { token: string; command: string },
  runner: Environment,
): Promise<ActionResult> {
  const [eventName, eventPath, fullName] = ['GITHUB_EVENT_NAME', 'GITHUB_EVENT_PATH', 'GITHUB_REPOSITORY'].map((name) =>
    variable(runner, name),
  )
  if (!eventName || !eventPath || !fullName)
    throw new UsageError('this runs only as a step of a GitHub Actions workflow')
  if (!inputs.token)
    throw new UsageError("the input `token` is empty: leave it out to use the workflow's own GITHUB_TOKEN")
  const env = { ...runner, GITHUB_TOKEN: inputs.token }
  const journal = new Journal(eventName)
  if (inputs.command) return runCommand(inputs.command, fullName, env, journal)
  if (eventName === 'workflow_dispatch') throw new UsageError('the input `command` is empty: give one, such as `sweep`')

  const payload: unknown = JSON.parse(await readFile(eventPath, 'utf8'))
  // A workflow is not told which files a push changed, so its own `paths` must pick out the config and OWNERS files.
  const event = eventName === 'schedule' || eventName === 'push' ? 'schedule' : eventOf(eventName, payload)
  if (!event) return NOTHING

  const hosts = await connect(fullName, env, journal)
  return handle(event, payload, hosts, runner, journal).catch((error: unknown) => {
    if (!(error instanceof GitHubError)) throw error
    // What was written before the failure belongs in the summary too.
    return { result: {}, summary: journal.summary, problems: [...journal.problems, withRemedy(error, runner)] }
  })
}

async function handle(
  event: 'schedule' | Parameters<typeof dispatchWithRetry>[0],
  payload: unknown,
  hosts: Hosts,
  runner: Environment,
  journal: Journal,
): Promise<ActionResult> {
  if (event === 'schedule') {
    const cron = z.object({ schedule: z.string() }).safeParse(payload).data?.schedule ?? ''
    return runJobs(isAtMostDaily(cron), hosts.inBulk(), journal)
  }

  const isOld = event.kind === 'item' && systemClock.now() - (event.post?.writtenAt ?? event.at) > ON_TIME
  const isLate = isOld || Number(runner.GITHUB_RUN_ATTEMPT) > 1
  await dispatchWithRetry(event, { ...hosts.prompt({ canPostpone: true }), isLate })
  return { result: journal.result, summary: journal.summary || NOTHING.summary, problems: journal.problems }
}

function eventOf(name: string, payload: unknown): Parameters<typeof dispatchWithRetry>[0] | undefined {
  try {
    const event = toEvent(name === 'pull_request_target' ? 'pull_request' : name, payload)
    return event && event.kind !== 'repo' && mayBeWanted(event) ? event : undefined
  } catch (error) {
    throw error instanceof PayloadError
      ? new UsageError(`the ${name} event was not understood: ${error.message}`)
      : error
  }
}
