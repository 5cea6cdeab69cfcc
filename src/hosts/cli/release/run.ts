import { UsageError } from '../../../core/errors.js'
import { oneLine } from '../../../core/text.js'
import { verdictOn } from '../../../features/release/blockers.js'
import { impliedPackage, packageCalled, packagesOf } from '../../../features/release/packages.js'
import { misfitOf, propose } from '../../../features/release/proposal.js'
import { draftLine, objections, releaseAsJson, releaseAsMarkdown } from '../../../features/release/report.js'
import { type SavedDraft, saveDraft } from '../../../features/release/save-draft.js'
import { inspect } from '../../../policy/check.js'
import { readConfigFile, validConfig } from '../config-file.js'
import { EXIT, type ExitCode, type Terminal } from '../terminal.js'
import { openTarget } from './target.js'

interface ReleaseFlags {
  readonly C?: string
  readonly from?: string
  readonly to?: string
  readonly package?: string
  readonly pre?: string
  readonly version?: string
  readonly config?: string
  readonly apply?: true
  readonly format: 'markdown' | 'json'
}

export async function run(terminal: Terminal, name: string | undefined, flags: ReleaseFlags): Promise<ExitCode> {
  const { stdout, stderr } = terminal
  if (flags.apply && flags.C !== undefined) throw new UsageError('--apply writes to GitHub: give OWNER/REPO, not -C')
  const { ranges, loadConfig, hosted, ...ends } = await openTarget(name, flags, terminal.env)
  const origin = { env: terminal.env, repository: name, clone: flags.C ?? '.' }
  const loaded = await (flags.config === undefined ? loadConfig() : readConfigFile(flags.config, origin))
  const config = validConfig(loaded, 'error: the config is not valid, so no version was chosen')
  const [packages, tags] = [packagesOf(config), await ranges.tags()]
  const chosen =
    flags.package === undefined
      ? impliedPackage(packages, tags, [flags.from, flags.to])
      : packageCalled(flags.package, packages)

  const request = { ...ends, package: chosen, tags, version: flags.version, pre: flags.pre }
  const proposal = await propose(ranges, request, config, inspect)
  const { next, tag, notes, risks, isTaken, isTooSmall, prefix } = proposal
  if (flags.apply && isTaken) throw new UsageError(`the tag ${tag} already exists, so no draft was written`)
  const products = [prefix.replace(/v$/, ''), chosen?.name ?? '', hosted?.repository.repo.name ?? '']
  const verdict = hosted && (await verdictOn(next, products, hosted.repository, config, new Date()))

  let draft: SavedDraft | undefined
  if (flags.apply && hosted && !isTooSmall && !misfitOf(proposal) && (tag !== null || risks.kind !== 'failed')) {
    const wanted = { branch: ends.branch, package: chosen?.name ?? '', commit: ends.to.commit, notes, tags }
    const isAsked = flags.version !== undefined || flags.pre !== undefined
    draft = await saveDraft({ ...wanted, tag: tag ?? undefined, isAsked }, hosted.repository, hosted.self)
  }

  const report = { ...proposal, verdict, draft }
  stdout.write(flags.format === 'json' ? releaseAsJson(report) : releaseAsMarkdown(report))
  terminal.step?.summarize(releaseAsMarkdown(report))
  const lines = objections(report)
  const remarks = [
    flags.apply && !draft && 'No draft was written.',
    flags.format === 'json' && draft && draftLine(draft),
    flags.format === 'json' && isTaken && `The tag ${tag} already exists.`,
    flags.format === 'json' && report.previous === null && 'No earlier release is tagged.',
  ]
  for (const line of [...lines, ...remarks]) if (line) stderr.write(`${oneLine(line)}\n`)
  return lines.length > 0 ? EXIT.no : EXIT.ok
}
