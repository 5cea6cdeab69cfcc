import type { Config } from '../../../config/schema.js'
import { globMatcher } from '../../../core/glob.js'
import type { OpenRange, Ranges } from '../../../core/range.js'
import type { ChangeMessage } from '../../../core/source.js'
import type { Landed } from './change.js'
import { type ClassifiedChange, classified, needsPaths, withPaths } from './classify.js'
import { withoutDuplicates } from './duplicates.js'
import { landedInClone } from './from-clone.js'
import { landedOnGitHub } from './from-github.js'
import { firstContributions } from './newcomers.js'

export interface Changelog extends Pick<Landed, 'isEmpty' | 'isDescendant' | 'messages'> {
  /** Oldest first, less those that were reverted, and with each backport folded into its original. */
  readonly changes: readonly ClassifiedChange[]
  /** Those of them that are their author's first. */
  readonly newcomers: readonly ClassifiedChange[]
}

export interface GatherOptions {
  readonly config: Config
  /** Globs. Only the changes that touch one count. */
  readonly paths?: readonly string[] | undefined
  /** Whether to look for first-time contributors, as it does by default. */
  readonly thanks?: boolean
}

/** A glob that names a directory matches all that is under it. */
export function pathMatcher(globs: readonly string[]): (path: string) => boolean {
  const all = globs.every((glob) => /^!(?!\()/.test(glob)) ? ['**', ...globs] : globs
  return globMatcher(all.flatMap((glob) => (/^\.?\/?$/.test(glob) ? '**' : [glob, `${glob.replace(/\/$/, '')}/**`])))
}

export function landedIn(ranges: Ranges, ends: OpenRange, config: Config): Promise<Landed> {
  return 'isShallow' in ranges ? landedInClone(ranges, ends, config.labelNames) : landedOnGitHub(ranges, ends, config)
}

/** The paths that each change touched, by its commit. */
export async function pathsTouched(
  ranges: Ranges,
  { parentOf }: Landed,
  changes: Landed['changes'],
  needsAll: boolean,
): Promise<Map<string, readonly string[] | undefined>> {
  const landings = changes.map(({ pull, commit, rebased }) => ({
    pull,
    commit,
    parent: parentOf(rebased?.at(-1) ?? commit),
  }))
  const paths = await ranges.pathsOf(landings, needsAll)
  return new Map(changes.map(({ commit }, at) => [commit, paths[at]]))
}

export async function gatherChangelog(
  ranges: Ranges,
  ends: OpenRange,
  { config, paths, thanks = true }: GatherOptions,
): Promise<Changelog> {
  const landed = await landedIn(ranges, ends, config)
  const all = withoutDuplicates(landed).map((change) => classified(change, config.robots))
  const touched = await pathsTouched(ranges, landed, paths ? all : all.filter(needsPaths), paths !== undefined)
  const matches = paths && pathMatcher(paths)
  const within = ({ commit }: ClassifiedChange): readonly string[] | undefined =>
    matches ? (touched.get(commit) ?? []).filter(matches) : touched.get(commit)
  const isWithin = (change: ClassifiedChange): boolean => within(change)?.length !== 0 || !matches

  const changes = all.filter(isWithin).map((change) => withPaths(change, within(change)))
  const newcomers = thanks ? (await firstContributions(ranges, ends, all, landed)).filter(isWithin) : []
  const { isEmpty, isDescendant } = landed
  const messages = matches ? messagesOf(changes, landed) : landed.messages
  return { isEmpty, isDescendant, messages, changes, newcomers }
}

function messagesOf(changes: readonly ClassifiedChange[], { messages, mergeOf }: Landed): ChangeMessage[] {
  const ids = new Set(changes.flatMap(({ pull, commit, rebased = [] }) => [pull ?? commit, commit, ...rebased]))
  const isOurs = (commit: string | undefined): boolean =>
    commit !== undefined && (ids.has(commit) || isOurs(mergeOf(commit)))
  return messages.filter(({ pull, commit }) => (pull === undefined ? isOurs(commit) : ids.has(pull)))
}
