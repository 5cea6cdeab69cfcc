import { HOUR, SECOND } from '../../core/clock.js'
import { GitHubError, OutdatedError, UsageError } from '../../core/errors.js'
import { fullName } from '../../core/item.js'
import { parseTag } from '../../core/tags.js'
import type { Job, JobContext } from '../../framework/job.js'
import { inspect as inspectHere } from '../../policy/check.js'
import { type Due, findDue } from './due-drafts.js'
import { misfitOf, propose } from './proposal.js'
import { draftLine } from './report.js'
import { saveDraft } from './save-draft.js'
import { isSmaller } from './version.js'

/** Each merge restarts the wait, so that a burst of them ends in one run. */
const SETTLING = 5 * SECOND

/** Keeps a draft for each package of the default branch and of each release branch. */
export const draftJob: Job = {
  name: 'draft',
  every: ({ release }) => release?.draft === true && HOUR,
  restartsOn: ({ release }) => (release?.draft ? ['merges', 'tags'] : []),
  async run(context) {
    const { repository, clock, queue, signal, log } = context
    queue?.yieldTurn()
    if (queue) await clock.sleep(SETTLING, signal)
    const [lines, problems]: [string[], string[]] = [[], []]
    for (const due of await findDue(context)) {
      if (signal?.aborted || !(await repository.hasRateLimitToSpare())) return { isIncomplete: true }
      try {
        lines.push(...(await keep(due, context)))
      } catch (error) {
        // Whoever was quicker has caused another run, or has finished the draft.
        if (error instanceof OutdatedError) continue
        if (!(error instanceof UsageError || (error instanceof GitHubError && !error.isTransient))) throw error
        const problem = `the draft of ${due.package?.name ?? 'the release'} on ${due.branch} was not written: ${explain(error)}`
        log.warn({ repo: fullName(repository.repo), problem }, 'a draft release was not written')
        problems.push(problem)
      }
    }
    return { summary: lines.join('\n\n') || undefined, problems }
  },
}

/** Resolves with what to say of it, as Markdown. */
async function keep(due: Due, { repository, config, self, inspect = inspectHere }: JobContext): Promise<string[]> {
  const request = { ...due, to: { name: `refs/heads/${due.branch}`, commit: due.commit }, isReplay: false }
  const proposal = await propose(repository.reader.ranges, request, config, inspect)
  const { tag, notes, least, prefix, isTaken, risks, outage } = proposal
  if (outage) throw outage
  if (risks.kind === 'failed') throw new UsageError(`the findings could not be worked out: ${risks.reason}`)
  const misfit = misfitOf(proposal)
  if (misfit || isTaken) throw new UsageError(misfit ?? `its changes ask for ${tag}, which exists`)

  const mayKeep = (chosen: string): boolean => {
    const parsed = parseTag(chosen)
    return parsed?.prefix === prefix && !due.tags.includes(chosen) && !(least && isSmaller(parsed, least))
  }
  const wanted = { ...due, package: due.package?.name ?? '', tag: tag ?? undefined, notes, mayKeep }
  const saved = await saveDraft(wanted, repository, self)
  return saved ? [draftLine(saved)] : []
}

function explain(error: UsageError | GitHubError): string {
  const isRefusal = error instanceof GitHubError && (error.status === 403 || error.status === 404)
  const needs = "It needs write access to contents, and to workflows if the branch's differ from the default branch's."
  return isRefusal ? `${error.message}. ${needs}` : error.message
}
