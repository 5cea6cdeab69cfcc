import { getInput, setFailed, setOutput, summary } from '@actions/core'
import { GitHubError, UsageError } from '../../core/errors.js'
import { inertInLogs, jsonInertInLogs, oneLine } from '../../core/text.js'
import { withRemedy } from '../shared/remedy.js'
import { cutToFit } from './outcome.js'
import { runAction } from './run.js'

try {
  const outcome = await runAction({ token: getInput('token'), command: getInput('command') }, process.env)
  setOutput('result', jsonInertInLogs(JSON.stringify(outcome.result)))
  await summary.addRaw(cutToFit(outcome.summary), true).write()
  for (const problem of new Set(outcome.problems)) setFailed(inertInLogs(oneLine(problem)))
} catch (error) {
  if (!(error instanceof UsageError || error instanceof GitHubError)) throw error
  setFailed(inertInLogs(oneLine(error instanceof GitHubError ? withRemedy(error, process.env) : error.message)))
}
