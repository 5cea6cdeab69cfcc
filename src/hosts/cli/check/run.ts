import { UsageError } from '../../../core/errors.js'
import { REPORT_FORMATS } from '../../../features/compatibility/reports/registry.js'
import { gitChangeSource } from '../../../git/change-source.js'
import { Git } from '../../../git/git.js'
import { defaultBranch, mergeBase, resolveCommit } from '../../../git/revisions.js'
import { checkCompatibility, type Report } from '../../../policy/index.js'
import { EXIT, type ExitCode, type Terminal } from '../terminal.js'
import { findSettings } from './settings.js'

export interface CheckOptions {
  readonly C: string
  readonly base?: string
  readonly head: string
  readonly branch?: string
  readonly config?: string
  readonly format: keyof typeof REPORT_FORMATS
}

const NOTHING: Report = { findings: [], skipped: [], examined: [] }

export async function runCheck(options: CheckOptions, { env, stdout, stderr }: Terminal): Promise<ExitCode> {
  const git = await Git.open(options.C)
  const [head, trunk] = await Promise.all([resolveCommit(git, options.head), defaultBranch(git)])
  const base = options.base === undefined ? trunk?.commit : await resolveCommit(git, options.base)
  if (base === undefined) throw new UsageError("cannot tell the remote's default branch: name a base with --base")

  const [source, lookup] = await Promise.all([
    mergeBase(git, base, head).then((forkPoint) => gitChangeSource(git, { base: forkPoint, head })),
    findSettings(git, {
      file: options.config,
      commits: [...new Set([trunk?.commit ?? base, base])],
      branch: options.branch ?? (options.base === undefined ? trunk?.name : undefined),
    }),
  ])
  if ('problems' in lookup) {
    stderr.write(`${lookup.problems.join('\n')}\nerror: the config is not valid, so nothing was checked\n`)
    return EXIT.no
  }

  const { settings } = lookup
  if (!settings) stderr.write('The config turns compatibility checks off.\n')
  const report = settings ? await checkCompatibility(source, settings) : NOTHING
  const { render } = await REPORT_FORMATS[options.format]()
  stdout.write(
    await render(report, { source, useColour: stdout.isTTY === true && !env.NO_COLOR && env.TERM !== 'dumb' }),
  )

  const isBreaking = report.findings.some(({ severity }) => severity === 'breaking')
  return isBreaking || (settings && settings.enforce && report.skipped.length > 0) ? EXIT.no : EXIT.ok
}
