import { isReleaseBranch } from '../../config/release-branches.js'
import { sameLogin } from '../../core/actor.js'
import { hashOf } from '../../core/check.js'
import { DAY, HOUR, SECOND } from '../../core/clock.js'
import { GitHubError, OutdatedError, UsageError } from '../../core/errors.js'
import { globMatcher } from '../../core/glob.js'
import { fullName } from '../../core/item.js'
import { releasesHash } from '../../core/last-release.js'
import type { ChangeSource } from '../../core/source.js'
import { parseTag } from '../../core/tags.js'
import { code } from '../../core/text.js'
import type { Job, JobContext } from '../../framework/job.js'
import { inspect as inspectHere } from '../../policy/check.js'
import { within } from '../../policy/scope.js'
import { type Package, packagesOf } from './packages.js'
import { propose } from './proposal.js'
import { draftLine } from './report.js'
import { isFor, type MarkedDraft, markedDrafts, saveDraft } from './save-draft.js'
import { isSmaller } from './version.js'

/** Each merge restarts the wait, so that a burst of them ends in one run. */
const SETTLING = 5 * SECOND

interface Due {
  readonly branch: string
  readonly commit: string
  readonly package: Package | undefined
  readonly tags: readonly string[]
  readonly inputs: string
}

/** Keeps a draft for each package of each release branch that has one already, or has had a merge within a day. */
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

async function findDue({ repository: { drafts, reader }, config, clock, self }: JobContext): Promise<Due[]> {
  const { defaultBranch, merges } = await drafts.mergesSince(clock.now() - DAY)
  const tags = await reader.ranges.tags()
  const own = markedDrafts(await drafts.list(), tags).filter(({ author }) => sameLogin(author, self))
  const branches = new Set([...merges, ...own].map(({ branch }) => branch))
  const packages = packagesOf(config)

  const due: Due[] = []
  for (const branch of branches) {
    if (branch !== defaultBranch && !isReleaseBranch(branch, config)) continue
    const commit = await reader.ranges.resolve(`refs/heads/${branch}`)
    if (!commit) continue
    const listed = new Map<string, ChangeSource['files']>()
    const hasChanged = async (from: string, paths: Package['paths']): Promise<boolean> => {
      // A person may have made a branch the draft's target.
      if (from === commit || !paths || !/^[0-9a-f]{40,}$/.test(from)) return from !== commit
      if (!listed.has(from)) listed.set(from, (await reader.ranges.changes({ from, to: commit })).files)
      return within(listed.get(from) ?? [], globMatcher(paths)).length > 0
    }
    for (const each of packages.length > 0 ? packages : [undefined]) {
      const related = tags.filter((name) => !each || parseTag(name)?.series === each.series)
      const inputs = hashOf([each, releasesHash(related), config.compatibility, config.labels.names])
      const draft: MarkedDraft | undefined = own.find(isFor({ branch, package: each?.name ?? '' }))
      const since = draft?.target ?? merges.find((merge) => merge.branch === branch)?.base
      const isOutdated = draft !== undefined && draft.text.fields.inputs !== inputs
      if (isOutdated || (since !== undefined && (await hasChanged(since, each?.paths)))) {
        due.push({ branch, commit, package: each, tags, inputs })
      }
    }
  }
  return due
}

/** Resolves with what to say of it, as Markdown. */
async function keep(due: Due, { repository, config, self, inspect = inspectHere }: JobContext): Promise<string[]> {
  const request = { ...due, to: { name: `refs/heads/${due.branch}`, commit: due.commit }, isReplay: false }
  const { tag, notes, least, prefix, isTaken, risks, outage } = await propose(
    repository.reader.ranges,
    request,
    config,
    inspect,
  )
  if (outage) throw outage
  if (risks.kind === 'failed') throw new UsageError(`the findings could not be worked out: ${risks.reason}`)
  if (isTaken)
    return [`The changes on ${code(due.branch)} ask for ${code(tag ?? '')}, which exists, so no draft was written.`]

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
