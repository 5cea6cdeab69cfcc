import { formatProblem } from '../../../config/problems.js'
import { type Config, DEFAULT_CONFIG } from '../../../config/schema.js'
import { GitHubError, UsageError } from '../../../core/errors.js'
import { byNearness } from '../../../core/nearest.js'
import type { CommitRange } from '../../../core/range.js'
import type { ChangeSource } from '../../../core/source.js'
import { isReleaseTag } from '../../../core/tags.js'
import { anyOf, inertInLogs, oneLine, shorten } from '../../../core/text.js'
import { changelogOf } from '../../../features/release-notes/changelog/changelog.js'
import { changelogAsJson, changelogAsMarkdown } from '../../../features/release-notes/changelog/report.js'
import { type Risks, upgradeRisks } from '../../../features/release-notes/changelog/risks.js'
import { EXIT, type ExitCode, type Terminal } from '../terminal.js'
import { type NotesSource, openSource } from './source.js'

interface NotesFlags {
  readonly C?: string
  readonly from: string
  readonly to: string
  readonly format: 'markdown' | 'json'
}

const NEAR_MATCHES = 5

export async function run(terminal: Terminal, name: string | undefined, flags: NotesFlags): Promise<ExitCode> {
  const complain = (line: string): unknown => terminal.stderr.write(`${inertInLogs(oneLine(line))}\n`)
  const source = await openSource(name, flags.C, terminal.env)
  const ends = { from: await resolve(source, flags.from), to: await resolve(source, flags.to) }
  const { config, problems } = await configOf(source, ends)
  const landed = await source.landed(ends, config.labelNames)

  let risks: Risks
  if (landed.isEmpty) {
    risks = { kind: 'off', reason: 'the range is empty' }
    if (ends.from !== ends.to)
      complain(`"${flags.from}" already has all of "${flags.to}". Are --from and --to swapped?`)
  } else if (problems.length > 0) {
    for (const problem of problems) complain(problem)
    risks = { kind: 'failed', reason: 'the config is not valid, or could not be read' }
  } else {
    // A start that is a release, or is on a branch of its own, is what users have.
    const mayBeUnreleased = landed.isDescendant && !isReleaseTag(flags.from)
    const changes = async (): Promise<ChangeSource> => ({
      ...(await source.ranges.changes(ends)),
      messages: landed.messages,
      history: mayBeUnreleased ? source.ranges.history(ends) : undefined,
    })
    risks = await upgradeRisks(changes, config, await source.branchOf(flags.to))
  }

  const changelog = changelogOf(landed)
  terminal.stdout.write(
    flags.format === 'json' ? changelogAsJson(changelog, risks) : inertInLogs(changelogAsMarkdown(changelog, risks)),
  )
  terminal.step?.summarize(changelogAsMarkdown(changelog, risks))
  if (risks.kind !== 'failed') return EXIT.ok
  complain(`error: the upgrade risks were not checked: ${risks.reason}`)
  return EXIT.no
}

async function resolve({ ranges }: NotesSource, revision: string): Promise<string> {
  const commit = revision === '' ? undefined : await ranges.resolve(revision)
  if (commit) return commit
  const shown = shorten(revision, 200)
  const near = byNearness(shown, [...new Set(await ranges.refNames())]).slice(0, NEAR_MATCHES)
  const sentences = [
    `there is no branch, tag or commit "${shown}".`,
    near.length > 0 && `Did you mean ${anyOf(near.map((each) => `"${each}"`))}?`,
    'isShallow' in ranges && (await ranges.isShallow()) && 'This clone is shallow: run `git fetch --unshallow --tags`.',
  ]
  throw new UsageError(sentences.filter(Boolean).join(' '))
}

/** Without its config a repository still gets its notes, under the standard names of labels. */
async function configOf(source: NotesSource, ends: CommitRange): Promise<{ config: Config; problems: string[] }> {
  try {
    const result = await source.config(ends)
    if (result.isValid) return { config: result.config, problems: [] }
    return { config: DEFAULT_CONFIG, problems: result.problems.map(formatProblem) }
  } catch (error) {
    if (!(error instanceof UsageError || error instanceof GitHubError)) throw error
    return { config: DEFAULT_CONFIG, problems: [error.message] }
  }
}
