import { messageOf } from '../core/errors.js'
import { mayAnnounce } from '../core/messages.js'
import type { ChangedFile, ChangeSource } from '../core/source.js'
import { code, count } from '../core/text.js'
import { SourceFailure } from './batched-source.js'
import { FileReader, sidesOf } from './file-reader.js'
import { byPath, type FindingWithParts, merged, withId } from './findings.js'
import { PAST_LIMITS } from './limits.js'
import { listing } from './listing.js'
import type { Inspection, Report } from './report.js'
import type { Change, RuleEntry } from './rule.js'
import { RULES } from './rules/registry.js'
import { Scope } from './scope.js'
import { clusterMinors, type InspectionSettings, type Settings } from './settings.js'
import { sparingUnreleased } from './unreleased.js'

/** Reports what a change would break. Rejects only if the source does, or if the settings are not valid. */
export async function checkCompatibility(source: ChangeSource, settings: Settings = {}): Promise<Report> {
  const { findings, skipped, examined } = await sparingUnreleased(inspect)(source, settings)
  return { findings, skipped, examined }
}

export async function inspect(source: ChangeSource, settings: InspectionSettings): Promise<Inspection> {
  if (!settings.findsAdditions) return runRules(RULES, source, settings)
  const additions = new Set<string>()
  const inspection = await runRules(RULES, source, settings, (name) => void additions.add(name))
  return { ...inspection, additions: [...additions].sort() }
}

/** For a change that the rules could not finish: every file that one of them wants is skipped. It reads nothing. */
export function uninspected(source: ChangeSource, settings: Settings): Inspection {
  const applicable = applicableRules(source, settings)
  const reader = new FileReader(source)
  for (const { path } of applicable.flatMap(({ files }) => files))
    reader.skip(path, `It was not checked: ${PAST_LIMITS}.`)
  return inspectionOf([], applicable, reader, source)
}

interface ApplicableRule {
  readonly rule: string
  readonly entry: RuleEntry
  readonly files: ChangedFile[]
}

/** The rules that are on, and want at least one of the changed files. */
export function applicableRules(
  source: ChangeSource,
  settings: InspectionSettings,
  entries: Readonly<Record<string, RuleEntry>> = RULES,
  scope = new Scope(source.files, settings),
): ApplicableRule[] {
  const mayBeAnnounced = source.messages?.some(({ title, body = '' }) => mayAnnounce(`${title}\n${body}`))
  const only = new Map(Object.entries(settings.onlyPaths ?? {}).map(([rule, paths]) => [rule, new Set(paths)]))
  return Object.entries(entries)
    .filter(([rule, { readsMessages }]) => settings.rules?.[rule] !== 'off' && (mayBeAnnounced || !readsMessages))
    .map(([rule, entry]) => ({
      rule,
      entry,
      files: scope.filesFor(entry).filter(({ path }) => only.get(rule)?.has(path) ?? true),
    }))
    .filter(({ files }) => files.length > 0)
}

export async function runRules(
  entries: Readonly<Record<string, RuleEntry>>,
  source: ChangeSource,
  settings: Settings,
  noteAddition?: Change['noteAddition'],
): Promise<Inspection> {
  const ceilings = settings.rules ?? {}
  const scope = new Scope(source.files, settings)
  const reader = new FileReader(source)
  const shared: Omit<Change, 'files'> = {
    allFiles: scope.shipped,
    touchedPaths: new Set(source.files.flatMap(({ path, previousPath = path }) => [path, previousPath])),
    messages: source.messages ?? [],
    settings,
    clusters: clusterMinors(settings.kubernetes),
    versions: (files, parse) => reader.versions(files, parse),
    read: (request, parse) => reader.read(request, parse),
    peek: (request) => reader.peek(request),
    ...listing(source, settings),
    noteAddition,
    skip: (path, reason) => reader.skip(path, reason),
  }
  const applicable = applicableRules(source, settings, entries, scope)

  // No rule starts until all have loaded, so that their first reads share a round. A glance is such a read.
  const loaded = applicable.map((run) => ({ ...run, loading: run.entry.glance ? undefined : run.entry.load() }))
  await Promise.allSettled(loaded.flatMap(({ loading }) => loading ?? []))
  const runs = loaded.map(async ({ rule, entry, files, loading }) => {
    try {
      if (entry.glance && !(await passesGlance(files, entry.glance, reader))) return []
      const findings = await (await (loading ?? entry.load())).check({ ...shared, files })
      const isCapped = ceilings[rule] === 'notice' || Boolean(source.unlisted && entry.followsMoves)
      return findings.map((stated) => withId(rule, stated, isCapped, settings.jobs))
    } catch (error) {
      if (error instanceof SourceFailure) throw error.cause
      for (const { path } of files) reader.skip(path, `The ${code(rule)} rule failed: ${code(messageOf(error))}.`)
      return []
    }
  })
  return inspectionOf((await Promise.all(runs)).flat(), applicable, reader, source)
}

async function passesGlance(
  files: readonly ChangedFile[],
  glance: NonNullable<RuleEntry['glance']>,
  reader: FileReader,
): Promise<boolean> {
  const passes = files.flatMap(sidesOf).map(async (request) => {
    const content = await reader.peek(request)
    return typeof content === 'string' ? glance(content, request.path) : content !== null
  })
  return (await Promise.all(passes)).includes(true)
}

function inspectionOf(
  found: FindingWithParts[],
  applicable: ApplicableRule[],
  reader: FileReader,
  source: ChangeSource,
): Inspection {
  if (source.unlisted) reader.skip('*', `${count(source.unlisted, 'more changed file')} could not be listed.`)
  return {
    ...merged(found),
    skipped: reader.skipped.sort(byPath),
    examined: applicable.map(({ rule, files }) => ({ rule, files: files.length })),
  }
}
