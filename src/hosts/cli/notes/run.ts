import { formatProblem } from '../../../config/problems.js'
import { type Config, DEFAULT_CONFIG } from '../../../config/schema.js'
import { GitHubError, UsageError } from '../../../core/errors.js'
import { globProblem } from '../../../core/glob.js'
import type { OpenRange } from '../../../core/range.js'
import { isReleaseTag } from '../../../core/tags.js'
import { oneLine, shorten } from '../../../core/text.js'
import { gatherChangelog } from '../../../features/release-notes/changelog/gather.js'
import { previousRelease } from '../../../features/release-notes/changelog/previous-release.js'
import { changelogAsJson, changelogAsMarkdown } from '../../../features/release-notes/changelog/report.js'
import { type Risks, risksIn } from '../../../features/release-notes/changelog/risks.js'
import { readConfigFile, validConfig } from '../config-file.js'
import { resolveRevision } from '../revision.js'
import { EXIT, type ExitCode, type Terminal } from '../terminal.js'
import { type NotesSource, openSource } from './source.js'

interface NotesFlags {
  readonly C?: string
  readonly from?: string
  readonly path?: readonly string[]
  readonly branch?: string
  readonly config?: string
  readonly to: string
  readonly format: 'markdown' | 'json'
}

export async function run(terminal: Terminal, name: string | undefined, flags: NotesFlags): Promise<ExitCode> {
  const complain = (line: string): unknown => terminal.stderr.write(`${oneLine(line)}\n`)
  const source = await openSource(name, flags.C, terminal.env)
  const { ranges } = source
  const { path: paths } = flags
  for (const glob of paths ?? []) {
    const problem = glob.trim() === '' ? 'is empty' : globProblem(glob)
    if (problem) throw new UsageError(`--path "${shorten(glob, 200)}" ${problem}`)
  }
  const origin = { env: terminal.env, repository: name, clone: flags.C ?? '.' }
  const given = flags.config === undefined ? undefined : validConfig(await readConfigFile(flags.config, origin))
  const to = await resolveRevision(ranges, flags.to)
  const from = flags.from === undefined ? await lastRelease() : await resolveRevision(ranges, flags.from)
  const ends = { from, to }
  const { config, problems } = given ? { config: given, problems: [] } : await configOf(source, ends)
  const changelog = await gatherChangelog(ranges, ends, { config, paths, thanks: flags.format === 'markdown' })

  async function lastRelease(): Promise<string | undefined> {
    const { previous } = await previousRelease(ranges, to, { revision: flags.to })
    complain(
      previous
        ? `The changes since ${previous.name}.`
        : `No release comes before "${flags.to}", so these are all the changes since the first commit.`,
    )
    return previous?.commit
  }

  if (changelog.isEmpty && from !== to)
    complain(`"${flags.from}" already has all of "${flags.to}". Are --from and --to swapped?`)
  if (paths && !changelog.isEmpty && changelog.changes.length === 0) complain('No change in the range touches --path.')
  let risks: Risks
  if (problems.length > 0 && !changelog.isEmpty) {
    for (const problem of problems) complain(problem)
    risks = { kind: 'failed', reason: 'the config is not valid, or could not be read' }
  } else {
    const branch = flags.branch ?? (await source.branchOf(flags.to))
    const isFromRelease = flags.from === undefined || isReleaseTag(flags.from)
    risks = await risksIn(ranges, ends, changelog, { config, branch, paths, isFromRelease })
  }

  terminal.stdout.write(
    flags.format === 'json' ? changelogAsJson(changelog, risks) : changelogAsMarkdown(changelog, risks),
  )
  terminal.step?.summarize(changelogAsMarkdown(changelog, risks))
  if (risks.kind !== 'failed') return EXIT.ok
  complain(`error: the upgrade risks were not checked: ${risks.reason}`)
  return EXIT.no
}

/** Without its config a repository still gets its notes, under the standard names of labels. */
async function configOf(source: NotesSource, ends: OpenRange): Promise<{ config: Config; problems: string[] }> {
  try {
    const result = await source.config(ends)
    if (result.isValid) return { config: result.config, problems: [] }
    return { config: DEFAULT_CONFIG, problems: result.problems.map(formatProblem) }
  } catch (error) {
    if (!(error instanceof UsageError || error instanceof GitHubError)) throw error
    return { config: DEFAULT_CONFIG, problems: [error.message] }
  }
}
