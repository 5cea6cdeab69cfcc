import { posix } from 'node:path'
import { GitHubError, UsageError } from '../core/errors.js'
import { type Release, releasesHash } from '../core/last-release.js'
import { once } from '../core/once.js'
import type { ChangedFile, ChangeSource, ReleaseHistory } from '../core/source.js'
import { directoriesOf } from '../core/tags.js'
import { byUrgency } from './findings.js'
import { identityOf, mayBeRelated, type Problem, problemsOf } from './recurrence.js'
import { lastReleasesFor } from './releases-for.js'
import type { Finding, Inspection, Inspector } from './report.js'
import type { RuleEntry } from './rule.js'
import { RULES } from './rules/registry.js'
import { Scope } from './scope.js'
import type { Settings } from './settings.js'
import { codeList } from './wording.js'

const FAMILIES: Readonly<Record<string, RuleEntry>> = RULES
const MAX_RELEASES = 5
/** Of those that changed since a release, and that the families concerned would read. */
const MAX_FILES = 1000

/** A breaking finding, which may be about something that no release has had. */
interface Candidate {
  readonly finding: Finding
  readonly problems: readonly Problem[]
}

type FilesByFamily = readonly (readonly [string, readonly ChangedFile[]])[]

interface Context {
  readonly inspect: Inspector
  readonly source: ChangeSource
  readonly settings: Settings
  readonly history: ReleaseHistory
  readonly report: Inspection
}

/**
 * Turns a breaking finding into a notice if the rules do not find it between the last release and the head. A wrong
 * notice would hide a break, so a finding stays as it is wherever that cannot be told.
 */
export function sparingUnreleased(inspect: Inspector): Inspector {
  return async (given, settings) => {
    const list = given.list?.bind(given)
    const { files, unlisted, messages, history } = given
    const source = { files, unlisted, messages, read: given.read.bind(given), list: list && once(list) }
    const report = await inspect(source, settings)
    const candidates = report.findings
      .filter(({ rule, severity }) => severity === 'breaking' && !FAMILIES[rule]?.ignoresReleases)
      .map((finding) => ({ finding, problems: problemsOf(finding, report) }))
    if (!history || candidates.length === 0) return report
    return downgrade(candidates, { inspect, source, settings, history, report }).catch((error: unknown) => {
      if (error instanceof GitHubError || error instanceof UsageError) return report
      throw error
    })
  }
}

async function downgrade(candidates: readonly Candidate[], context: Context): Promise<Inspection> {
  const { source, history, report } = context
  const tags = await history.tags()
  const pathsOf = ({ problems }: Candidate): string[] => withOldNames(problems, source.files)
  const byPath = await lastReleasesFor([...new Set(candidates.flatMap(pathsOf))], tags, source, history)

  const open = new Map<Candidate, Release[]>()
  for (const candidate of candidates) {
    const paths = pathsOf(candidate)
    const releases = [...new Set(paths.flatMap((path) => byPath.get(path) ?? []))]
    // A release that has the base has shipped whatever the change takes away.
    if (paths.every((path) => byPath.has(path)) && !releases.some(({ hasBase }) => hasBase))
      open.set(candidate, releases)
  }
  const commits = new Set([...open.values()].flat().map(({ commit }) => commit))
  for (const [at, commit] of [...commits].entries()) {
    const concerned = [...open].flatMap(([each, releases]) => (releases.some((r) => r.commit === commit) ? [each] : []))
    const cleared =
      concerned.length > 0 && at < MAX_RELEASES ? await absentFrom(commit, concerned, context, at === 0) : []
    for (const candidate of concerned) if (!cleared.includes(candidate)) open.delete(candidate)
  }
  if (open.size === 0) return report

  const notices = new Map([...open].map(([{ finding }, releases]) => [finding, asNotice(finding, releases)]))
  const findings = report.findings.map((finding) => notices.get(finding) ?? finding).sort(byUrgency)
  return { ...report, findings, releasesHash: releasesHash(tags) }
}

/** The candidates that break nothing of what the release had. */
async function absentFrom(
  release: string,
  candidates: readonly Candidate[],
  context: Context,
  isFirst: boolean,
): Promise<Candidate[]> {
  const { inspect, source, settings, history, report } = context
  const range = await history.changesSince(release)
  if (range.unlisted) return []
  const list = source.list?.bind(source) ?? range.list?.bind(range)
  const since = { files: range.files, read: range.read.bind(range), list }
  const familiesOf = (some: readonly Candidate[]): Set<string> => new Set(some.map(({ finding }) => finding.rule))
  const scope = new Scope(range.files, settings)
  const touched = new Set(source.files.flatMap(({ path, previousPath = path }) => [path, previousPath]))
  const filesOf = (some: readonly Candidate[]): FilesByFamily => {
    const mayHold = goPackagesOf(some, touched)
    const all = Object.entries(FAMILIES).filter(([rule]) => familiesOf(some).has(rule))
    return all.map(([rule, entry]) => [rule, scope.filesFor(entry).filter((file) => rule !== 'api' || mayHold(file))])
  }
  const count = (files: FilesByFamily): number => new Set(files.flatMap(([, own]) => own.map(({ path }) => path))).size

  const lostKeys = candidates.flatMap(({ problems }) => problems).filter(({ rule }) => rule === 'config-field')
  const onlyNames = { 'config-field': lostKeys.flatMap(({ key }) => key.slice(1)) }

  /** Undefined if a file was skipped. */
  const find = async (files: FilesByFamily): Promise<Problem[] | undefined> => {
    const onlyPaths = Object.fromEntries(files.map(([rule, own]) => [rule, own.map(({ path }) => path)]))
    const others = Object.keys(FAMILIES).filter((rule) => !(rule in onlyPaths))
    const rules = Object.fromEntries(others.map((rule) => [rule, 'off' as const]))
    const found = await inspect(since, { ...settings, rules, onlyPaths, onlyNames })
    return found.skipped.length > 0 ? undefined : found.findings.flatMap((finding) => problemsOf(finding, found))
  }
  const withoutRecurring = (some: readonly Candidate[], found: readonly Problem[]): Candidate[] => {
    const identities = new Set(found.map(identityOf))
    return some.filter(({ problems }) => !problems.some((problem) => identities.has(identityOf(problem))))
  }

  // Most breaks are of released things, and the change's own files show that for a few reads. What one
  // release lacks, the next most likely lacks too.
  const wanted = filesOf(candidates)
  const isNear = ({ path, previousPath = path }: ChangedFile): boolean => touched.has(path) || touched.has(previousPath)
  const near: FilesByFamily = wanted.map(([rule, files]) => [rule, files.filter(isNear)])
  const nearby = isFirst && count(near) < count(wanted) ? await find(near) : []
  const left = withoutRecurring(candidates, nearby ?? [])
  const found = left.length > 0 && count(filesOf(left)) <= MAX_FILES ? await find(filesOf(left)) : undefined
  if (!found) return []

  // One that is not among the change's own findings may be the same break, from an older value or name.
  const own = new Set(report.findings.flatMap((finding) => problemsOf(finding, report)).map(identityOf))
  const earlier = found.filter((problem) => !own.has(identityOf(problem)))
  return withoutRecurring(left, found).filter((candidate) => !mayHaveHad(candidate, earlier, source.files, range.files))
}

/**
 * Users import a Go name from one directory, so only a package that is named like it, or one that holds a changed file,
 * can have had it. In the other languages any file may re-export it.
 */
function goPackagesOf(candidates: readonly Candidate[], touched: ReadonlySet<string>): (file: ChangedFile) => boolean {
  const problems = candidates.flatMap((each) => each.problems).filter(({ rule }) => rule === 'api')
  const names = new Set(problems.flatMap(({ key: [importPath = ''] }) => importPath.split('/').slice(-1)))
  const around = new Set(['.', ...[...touched].flatMap(directoriesOf)])
  const mayHold = (path: string): boolean =>
    !path.endsWith('.go') || around.has(posix.dirname(path)) || names.has(posix.basename(posix.dirname(path)))
  return ({ path, previousPath = path }) => mayHold(path) || mayHold(previousPath)
}

/** Whether the release may have had the thing in another form, or in another place. */
function mayHaveHad(
  { finding, problems }: Candidate,
  earlier: readonly Problem[],
  changed: readonly ChangedFile[],
  sinceRelease: readonly ChangedFile[],
): boolean {
  const paths = withOldNames(problems, changed)
  const statusOf = (files: readonly ChangedFile[], path: string): string | undefined =>
    files.find((file) => file.path === path)?.status
  const newPaths = paths.filter((path) => {
    const status = statusOf(sinceRelease, path)
    return status === 'added' || (status === undefined && statusOf(changed, path) === 'removed')
  })
  // A file that was both moved and rewritten is not listed as renamed.
  const removed = sinceRelease.flatMap(({ path, status }) =>
    status === 'removed' && newPaths.length > 0 ? [path] : [],
  )
  const isNamesake = (path: string): boolean => newPaths.some((each) => posix.basename(each) === posix.basename(path))
  if (!FAMILIES[finding.rule]?.followsMoves && removed.some(isNamesake)) return true

  const sameFiles = new Set([...paths, ...removed])
  return earlier.some((other) => problems.some((problem) => mayBeRelated(problem, other, sameFiles.has(other.path))))
}

function withOldNames(problems: readonly Problem[], files: readonly ChangedFile[]): string[] {
  const paths = new Set(problems.map(({ path }) => path))
  return [
    ...paths,
    ...files.flatMap(({ path, previousPath }) => (previousPath && paths.has(path) ? [previousPath] : [])),
  ]
}

function asNotice(finding: Finding, releases: readonly Release[]): Finding {
  const tags = codeList(
    releases.map(({ name }) => name),
    3,
  )
  return {
    ...finding,
    severity: 'notice',
    message: `${finding.message} It is only a notice, because it breaks nothing that was released in ${tags}.`,
    advice:
      'Merge this before the next release. Only those who use a pre-release or an untagged commit need to be told.',
  }
}
