import { UsageError } from '../../../core/errors.js'
import { mayAnnounce } from '../../../core/messages.js'
import { REPORT_FORMATS } from '../../../features/compatibility/reports/registry.js'
import type { Commits } from '../../../git/change-source.js'
import { Git } from '../../../git/git.js'
import { gitRanges, logOf } from '../../../git/ranges.js'
import { type Branch, defaultBranch, mergeBase, resolveCommit } from '../../../git/revisions.js'
import type { ChangeSource, Report } from '../../../policy/index.js'
import { committedConfigText } from '../config-text.js'
import { EXIT, type ExitCode, type Terminal } from '../terminal.js'

interface CheckOptions {
  readonly C: string
  readonly base?: string
  readonly head: string
  readonly branch?: string
  readonly config?: string
  readonly format: keyof typeof REPORT_FORMATS
}

const NOTHING: Report = { findings: [], skipped: [], examined: [] }

export async function run({ env, stdout, stderr }: Terminal, options: CheckOptions): Promise<ExitCode> {
  const git = await Git.open(options.C)
  const finding = defaultBranch(git)
  const resolving = endsOf(git, options, finding)
  const [source, config, trunk, { checkCompatibility }] = await Promise.all([
    resolving.then(({ base, head }) => changeBetween(git, base, head)),
    // Never the head's config: a change must not set its own rules.
    options.config ??
      Promise.all([finding, resolving]).then(([trunk, { base }]) =>
        committedConfigText(git, [...new Set([trunk?.commit ?? base, base])]),
      ),
    finding,
    // It loads while git works.
    import('../../../policy/check.js'),
  ])
  const branch = options.branch ?? (options.base === undefined ? trunk?.name : undefined)
  // The config's schema takes longer to load than most changes take to check.
  const settings =
    config === undefined
      ? { enforce: false }
      : await (await import('./settings.js')).settingsFrom(config, branch, { env, clone: git })
  if (!settings) stderr.write('The config turns compatibility checks off.\n')
  const report = settings ? await checkCompatibility(source, settings) : NOTHING
  const { render } = await REPORT_FORMATS[options.format]()
  stdout.write(
    await render(report, { source, useColour: stdout.isTTY === true && !env.NO_COLOR && env.TERM !== 'dumb' }),
  )

  const isBreaking = report.findings.some(({ severity }) => severity === 'breaking')
  return isBreaking || (settings && settings.enforce && report.skipped.length > 0) ? EXIT.no : EXIT.ok
}

async function endsOf(git: Git, options: CheckOptions, trunk: Promise<Branch | undefined>): Promise<Commits> {
  const [head, base] = await Promise.allSettled([
    resolveCommit(git, options.head),
    options.base === undefined ? trunk.then((branch) => branch?.commit) : resolveCommit(git, options.base),
  ])
  if (head.status === 'rejected') throw head.reason
  if (base.status === 'rejected') throw base.reason
  if (base.value === undefined) throw new UsageError("cannot tell the remote's default branch: name a base with --base")
  return { base: base.value, head: head.value }
}

export async function changeBetween(git: Git, base: string, head: string): Promise<ChangeSource> {
  const ranges = gitRanges(git)
  const ends = { from: await mergeBase(git, base, head), to: head }
  const [changes, commits] = await Promise.all([ranges.changes(ends), logOf(git, '%B', [`${base}..${head}`])])
  // Finding reverts loads a Markdown parser.
  const messages = commits.some(({ message }) => mayAnnounce(message))
    ? (await import('../../../features/release-notes/changelog/standing-messages.js')).standingMessages(commits, head)
    : []
  return { ...changes, messages, history: ranges.history(ends) }
}
