import { createHash } from 'node:crypto'
import { messageOf } from '../core/errors.js'
import { code, count, oneLine } from '../core/text.js'
import { SourceFailure } from './batched-source.js'
import { FileReader } from './file-reader.js'
import type { Finding, Report } from './report.js'
import type { Change, Draft, RuleEntry } from './rule.js'
import { RULES } from './rules/registry.js'
import { Scope } from './scope.js'
import { clusterMinors, type Settings } from './settings.js'
import type { ChangeSource } from './source.js'
import { withJobs } from './wording.js'

/** Reports what a change would break. Rejects only if `source.read` does, or if the settings are not valid. */
export function checkCompatibility(source: ChangeSource, settings: Settings = {}): Promise<Report> {
  return runRules(RULES, source, settings)
}

export async function runRules(
  entries: Readonly<Record<string, RuleEntry>>,
  source: ChangeSource,
  settings: Settings,
): Promise<Report> {
  const ceilings = settings.rules ?? {}
  const scope = new Scope(source.files, settings)
  const reader = new FileReader(source)
  const shared: Omit<Change, 'files'> = {
    allFiles: scope.shipped,
    touchedPaths: new Set(source.files.flatMap(({ path, previousPath = path }) => [path, previousPath])),
    settings,
    clusters: clusterMinors(settings.kubernetes),
    versions: (files, parse) => reader.versions(files, parse),
    read: (request, parse) => reader.read(request, parse),
    peek: (request) => reader.peek(request),
    skip: (path, reason) => reader.skip(path, reason),
  }
  const applying = Object.entries(entries)
    .filter(([rule]) => ceilings[rule] !== 'off')
    .map(([rule, entry]) => ({ rule, entry, files: scope.filesFor(entry) }))
    .filter(({ files }) => files.length > 0)

  // No rule starts until all have loaded, so that their first reads share a round.
  // They load in turn, since Jest's loader fails when two imports at once reach the same module.
  const loaded = []
  for (const run of applying) {
    const loading = run.entry.load()
    await Promise.allSettled([loading])
    loaded.push({ ...run, loading })
  }
  const runs = loaded.map(async ({ rule, entry, files, loading }) => {
    try {
      const drafts = await (await loading).check({ ...shared, files })
      const isCapped = ceilings[rule] === 'notice' || Boolean(source.unlisted && entry.followsMoves)
      return drafts.map((draft) => finding(rule, draft, isCapped, settings.jobs))
    } catch (error) {
      if (error instanceof SourceFailure) throw error.cause
      for (const { path } of files) reader.skip(path, `The ${code(rule)} rule failed: ${code(messageOf(error))}.`)
      return []
    }
  })
  const findings = (await Promise.all(runs)).flat().sort(byUrgency)

  if (source.unlisted) reader.skip('*', `${count(source.unlisted, 'more changed file')} could not be listed.`)
  return {
    findings: firstOfEachId(findings),
    skipped: reader.skipped.sort(byPath),
    examined: applying.map(({ rule, files }) => ({ rule, files: files.length })),
  }
}

function finding(rule: string, draft: Draft, isCapped: boolean, jobs: Settings['jobs']): Finding {
  const severity = isCapped ? 'notice' : draft.severity
  return {
    rule,
    // Acceptances are recorded by id, so this formula and the rules' keys must not change.
    id: `${rule}-${createHash('sha256').update(JSON.stringify(draft.key)).digest('hex').slice(0, 20)}`,
    severity,
    path: draft.path,
    line: draft.line,
    message: oneLine(draft.message),
    advice: oneLine(severity === 'breaking' ? withJobs(draft.advice, jobs) : draft.advice),
  }
}

function firstOfEachId(findings: readonly Finding[]): Finding[] {
  const seen = new Set<string>()
  return findings.filter(({ id }) => !seen.has(id) && seen.add(id))
}

function byUrgency(a: Finding, b: Finding): number {
  return Number(b.severity === 'breaking') - Number(a.severity === 'breaking') || byPath(a, b) || a.line - b.line
}

function byPath(a: { readonly path: string }, b: { readonly path: string }): number {
  return Number(a.path > b.path) - Number(a.path < b.path)
}
