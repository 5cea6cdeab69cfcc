import { readFile } from 'node:fs/promises'
import { z } from 'zod'
import { MINUTE, SECOND, systemClock } from '../../core/clock.js'
import { GitHubError, Postponed, UsageError } from '../../core/errors.js'
import { inertInLogs, jsonInertInLogs, oneLine } from '../../core/text.js'
import { dispatch, mayBeWanted, type RunnableEvent } from '../../engine/dispatch.js'
import { reportFailure } from '../../engine/give-up.js'
import type { Host } from '../../framework/host.js'
import { PayloadError, toEvent } from '../../github/webhooks/payloads.js'
import { type Environment, variable } from '../shared/environment.js'
import { withRemedy } from '../shared/remedy.js'
import { runCommand } from './command.js'
import { connect } from './connect.js'
import { type ActionResult, cutToFit, Journal } from './journal.js'
import { isAtMostDaily, runJobs, runJobsAfter } from './schedule.js'

/** A runner takes long enough to start for someone to change their mind, so most runs count as late. */
const ON_TIME = 10 * SECOND
/** A step that waits is paid for. */
const MAX_WAIT = 5 * MINUTE

const NOTHING: ActionResult = { result: {}, summary: 'Plimsoll had nothing to do.', problems: [] }

/** What Plimsoll uses of `@actions/core`. */
export interface Toolkit {
  getInput(name: string): string
  setOutput(name: string, value: string): void
  setFailed(message: string): void
  addSummary(markdown: string): Promise<unknown>
}

export async function runAction(toolkit: Toolkit, env: Environment): Promise<void> {
  const fail = (problem: string): void => toolkit.setFailed(inertInLogs(oneLine(problem)))
  try {
    const { result, summary, problems } = await runStep(toolkit.getInput('token'), toolkit.getInput('command'), env)
    toolkit.setOutput('result', jsonInertInLogs(JSON.stringify(result)))
    await toolkit.addSummary(cutToFit(summary))
    for (const problem of new Set(problems)) fail(problem)
  } catch (error) {
    if (!(error instanceof UsageError || error instanceof GitHubError)) throw error
    fail(error instanceof GitHubError ? withRemedy(error, env) : error.message)
  }
}

async function runStep(token: string, command: string, runner: Environment): Promise<ActionResult> {
  const [eventName, eventPath, fullName] = ['GITHUB_EVENT_NAME', 'GITHUB_EVENT_PATH', 'GITHUB_REPOSITORY'].map((name) =>
    variable(runner, name),
  )
  if (!eventName || !eventPath || !fullName)
    throw new UsageError('this runs only as a step of a GitHub Actions workflow')
  if (!token) throw new UsageError("the input `token` is empty: leave it out to use the workflow's own GITHUB_TOKEN")
  const env = { ...runner, GITHUB_TOKEN: token }
  const journal = new Journal(eventName)
  if (command) return runCommand(command, fullName, env, journal)
  if (eventName === 'workflow_dispatch') throw new UsageError('the input `command` is empty: give one, such as `sweep`')

  const payload: unknown = JSON.parse(await readFile(eventPath, 'utf8'))
  // A workflow is not told which files a push changed, so its own `paths` must pick out the config and OWNERS files.
  const event = eventName === 'schedule' || eventName === 'push' ? 'jobs' : eventOf(eventName, payload)
  if (!event) return NOTHING

  const hosts = await connect(fullName, env, journal)
  try {
    if (event === 'jobs') {
      const cron = z.object({ schedule: z.string() }).safeParse(payload).data?.schedule ?? ''
      return await runJobs(isAtMostDaily(cron), hosts.forJobs(), journal, eventName === 'push')
    }
    if (event === 'releases') {
      await runJobsAfter(event, hosts.forJobs(), journal)
      return { result: {}, summary: journal.summary || NOTHING.summary, problems: journal.problems }
    }
    const isOld = event.kind === 'item' && systemClock.now() - (event.post?.writtenAt ?? event.at) > ON_TIME
    const isLate = isOld || Number(runner.GITHUB_RUN_ATTEMPT) > 1
    await dispatchWithRetry(event, { ...hosts.forEvent({ canPostpone: true }), isLate })
    return { result: journal.result, summary: journal.summary || NOTHING.summary, problems: journal.problems }
  } catch (error) {
    if (!(error instanceof GitHubError)) throw error
    // What was written before the failure belongs in the summary too.
    return { result: {}, summary: journal.summary, problems: [...journal.problems, withRemedy(error, runner)] }
  }
}

function eventOf(name: string, payload: unknown): RunnableEvent | 'releases' | undefined {
  try {
    const event = toEvent(name === 'pull_request_target' ? 'pull_request' : name, payload)
    if (event?.kind === 'repo' && event.changed === 'releases') return event.changed
    return event && event.kind !== 'repo' && mayBeWanted(event) ? event : undefined
  } catch (error) {
    if (!(error instanceof PayloadError)) throw error
    throw new UsageError(`the ${name} event was not understood: ${error.message}`)
  }
}

/**
 * Starts over once after a failure that may pass, as a late event, since people may have acted during the wait.
 * Then it tells the author, in a way that leaves a re-run of the job free to carry the commands out.
 */
export async function dispatchWithRetry(event: RunnableEvent, host: Host, isLast = false): Promise<void> {
  try {
    await dispatch(event, host)
  } catch (error) {
    if (!(error instanceof Postponed)) throw error
    const wait = error.reason.retryAfterMs ?? 0
    if (!isLast && wait <= MAX_WAIT) {
      await host.clock.sleep(wait)
      return dispatchWithRetry(event, { ...host, isLate: true }, true)
    }
    // If GitHub takes no comment either, the failed step is all that can tell of it.
    if (event.kind === 'item') await reportFailure(event, error, host).catch(() => undefined)
    // The log fails the step, and leaves its summary to tell of the writes that came first.
    host.log.error({ error: error.reason.message }, 'the event was left unfinished')
  }
}
