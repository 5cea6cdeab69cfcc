import { ACTIONS_LOGIN } from '../../core/actor.js'
import { DAY } from '../../core/clock.js'
import { DASHBOARD, hasDashboardMarker } from '../../core/dashboard.js'
import { GitHubError, OutdatedError, RateLimitLow } from '../../core/errors.js'
import { fullName } from '../../core/item.js'
import { marked } from '../../core/marker.js'
import type { OpenedIssue } from '../../core/triage.js'
import type { Job, JobContext, JobReport } from '../../framework/job.js'
import { compileTriage } from './compile.js'
import { gatherTriage, scopeOf } from './gather.js'
import { triageAsMarkdown } from './markdown.js'
import type { Entry, TriageReport } from './report.js'

const TITLE = 'Triage dashboard'
const MAX_ROWS = 50
/** GitHub takes 65,536 characters. */
const MAX_LENGTH = 65_000
/** Searched for, so a change of these words would lose the dashboards that other Apps opened. */
const SIGNATURE = 'Plimsoll updates this issue daily'
const FOOTER = `${SIGNATURE}. Close it to stop that, and reopen it to start again.`

interface Outcome {
  readonly state: 'opened' | 'updated' | 'unchanged' | 'closed'
  readonly number: number
}

export const dashboardJob: Job = {
  name: 'dashboard',
  every: ({ triage }) => triage.dashboard && DAY,
  async run(context) {
    const { repository, tokenKind, log } = context
    const repo = fullName(repository.repo)
    const problem = (why: string, isIncomplete = false): JobReport => {
      log.warn({ repo, why }, 'the dashboard was not updated')
      return { isIncomplete, problems: [`The triage dashboard was not updated: ${why}`] }
    }
    // Under a person's name, nothing would tell it from a look-alike, so sweeps and reports could not leave it out.
    if (tokenKind === 'user') return problem("it needs the workflow's own token or an App's, not a person's")
    try {
      if (!(await repository.backlog.access()).hasIssues) return problem('this repository has issues turned off')
      const outcome = await keepDashboard(context)
      log.info({ repo, ...outcome }, 'kept the dashboard')
      const said = outcome.state === 'closed' ? 'is closed. Reopen it to have it updated' : `was ${outcome.state}`
      return { result: { dashboard: outcome }, summary: `### ${TITLE}\n\n#${outcome.number} ${said}.` }
    } catch (error) {
      if (!(error instanceof GitHubError)) throw error
      return problem(
        error.message,
        error.isTransient || error instanceof RateLimitLow || error instanceof OutdatedError,
      )
    }
  },
}

async function keepDashboard(context: JobContext): Promise<Outcome> {
  const { repository, config, clock, signal, apply, self } = context
  // The Action cannot know the login of an App that kept it before, and nor can another App.
  const logins = new Set([self, ACTIONS_LOGIN, ...(await repository.triage.botsThatWrote(SIGNATURE))])
  const find = (): Promise<OpenedIssue | undefined> => findDashboard(logins, context)
  const before = await find()
  if (before && !before.isOpen) return { state: 'closed', number: before.number }

  const scope = scopeOf(clock.now())
  const facts = await gatherTriage(repository, config, scope, () => signal?.throwIfAborted())
  const body = dashboardBody(compileTriage([facts], [], scope))
  if (before && isSameText(before.body, body)) return { state: 'unchanged', number: before.number }

  // Reading a large repository takes minutes, in which it may have been closed, or opened by another run.
  await repository.reserveWrites(1)
  signal?.throwIfAborted()
  const existing = await find()
  if (existing) {
    const { number, isOpen } = existing
    if (isOpen) await repository.writer.setBody(number, body)
    return { state: isOpen ? 'updated' : 'closed', number }
  }

  const number = await repository.writer.openIssue(TITLE, body, async () => (await find())?.number)
  // Two runs with no lock between them can both get here. Both see the same oldest issue, and only that one stays.
  const oldest = await find()
  if (!oldest || oldest.number === number) return { state: 'opened', number }
  await apply({ number, isPull: false }, [{ kind: 'close', reason: 'not_planned' }])
  return { state: 'unchanged', number: oldest.number }
}

/** The oldest that Plimsoll itself opened. Each host takes over the one that another kept. */
async function findDashboard(
  logins: ReadonlySet<string>,
  { repository, self, tokenKind }: JobContext,
): Promise<OpenedIssue | undefined> {
  const found: OpenedIssue[] = []
  for (const login of logins) {
    // An edit may have lost the marker. The title proves nothing under the login that all workflows share.
    const isOwn = tokenKind === 'app' && login === self
    const isWanted = ({ title, body }: OpenedIssue): boolean => hasDashboardMarker(body) || (isOwn && title === TITLE)
    const issue = await repository.triage.firstIssueBy(login, isWanted)
    if (issue) found.push(issue)
  }
  return found.sort((a, b) => a.number - b.number)[0]
}

function isSameText(a: string, b: string): boolean {
  return a.replaceAll('\r\n', '\n').trim() === b.trim()
}

/** A link to an item puts "mentioned this" on its timeline, unless it goes through redirect.github.com. */
function withoutMention({ url }: Entry): string | undefined {
  return url.startsWith('https://github.com/') ? url.replace('//', '//redirect.') : undefined
}

export function dashboardBody(report: TriageReport, maxRows = MAX_ROWS): string {
  const text = triageAsMarkdown(report, { href: withoutMention, maxRows, isLasting: true })
  const body = marked(DASHBOARD, {}, `${text}\n\n${FOOTER}`)
  return body.length <= MAX_LENGTH ? body : dashboardBody(report, Math.floor(maxRows / 2))
}
