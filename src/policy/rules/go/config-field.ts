import { fewOrOne, type Group, groupBy } from '../../../core/grouping.js'
import { code } from '../../../core/text.js'
import type { Change, RuleFinding } from '../../rule.js'
import { codeList } from '../../wording.js'
import { GoSources, type GoVersions, packageOf } from './sources.js'
import { textsAbout } from './struct-files.js'
import { isVersioned, isWrittenByUsers, type LostKey, StructLosses } from './struct-losses.js'
import { type Struct, StructPool } from './struct-pool.js'

export const title = 'A serialized field was removed'
export const page = 'go'

const SHOWN = 8
const MAX_EMBEDDING_DEPTH = 4
const TAG = /(json|yaml|toml|mapstructure):\\?"/
const STRUCT = /^(?:type)?[ \t]+(\w+)(?:\[.{0,200}\])?[ \t]+struct\b/gm
const DECLARED = /^(?:type[ \t]+|\t)(\w+)(?:\[.{0,200}\])?[ \t]+(?:struct\b|=|[\w.]+\r?$)/gm
const TYPE = /^(?:type[ \t]+|\t)([A-Z]\w*)/gm

/** Keys that are gone from the structs that users write. */
export async function check(change: Change): Promise<RuleFinding[]> {
  const sources = await GoSources.of(change)
  const atRisk = new Set(sources.texts.flatMap(({ base = '', basePath }) => usersStructs(base, basePath)))
  if (atRisk.size === 0) return []
  const names = change.settings.onlyNames?.['config-field']
  const relevant = names && textsAbout(names, sources.texts)
  // A struct may move to any file of the change, and lose its tags or become an alias on the way.
  const { files, isComplete } = await sources.parse(
    (text) =>
      (relevant?.has(text) ?? true) &&
      (TAG.test(text) || [...text.matchAll(TYPE)].some(([, name = '']) => atRisk.has(name))),
  )
  const { base, comparison } = await withEmbeddedTypes(sources, files, isComplete)
  // Users write a versioned type, not its internal twin, so that is where a finding belongs.
  const structs = base.all.filter(isWrittenByUsers).sort((a, b) => Number(isVersioned(b)) - Number(isVersioned(a)))

  // A key is told once for all the API versions that lose it, and beside the others that those same versions lose.
  const losses = structs.flatMap((struct) => comparison.lostKeys(struct))
  const copies = groupBy(losses, ({ was, name, heir }) => JSON.stringify([was.name, name, heir !== undefined]))
  const alike = [
    ...groupBy(copies.values(), (lost) => JSON.stringify([lost[0].was.name, lost[0].heir, places(lost)])).values(),
  ]
  const certain = alike.filter(([[{ heir }]]) => heir === undefined)
  const doubtful = groupBy(
    alike.filter(([[{ heir }]]) => heir !== undefined),
    ([[{ now }]]) => now.file.path,
  )

  const gone = groupBy(
    structs.filter((struct) => comparison.hasVanished(struct)),
    ({ name }) => name,
  )
  return [
    ...certain.flatMap(fewOrOne).map(removed),
    ...[...doubtful.values()].flatMap(fewOrOne).map(handedOver),
    ...Array.from(groupBy(gone.values(), ([{ file }]) => file.path).values(), (group) =>
      structsGone(group, isComplete),
    ),
  ]
}

/** A key may live on in an embedded type, or go with one. Its file is read only when a verdict depends on it. */
async function withEmbeddedTypes(
  sources: GoSources,
  files: readonly GoVersions[],
  isComplete: boolean,
  depth = 0,
): Promise<{ base: StructPool; comparison: StructLosses }> {
  const base = new StructPool(files, 'base')
  const comparison = new StructLosses(base, new StructPool(files, 'head'), isComplete)
  const structs = depth < MAX_EMBEDDING_DEPTH ? base.all.filter(isWrittenByUsers) : []
  const known = new Set(files.map(({ path }) => path))
  const unseen = structs.flatMap((struct) => comparison.unseenTypes(struct))
  const found = await sources.untouched(unseen, (text) => Array.from(text.matchAll(DECLARED), ([, name = '']) => name))
  const more = found.filter(({ path }) => !known.has(path))
  return more.length > 0 ? withEmbeddedTypes(sources, [...files, ...more], isComplete, depth + 1) : { base, comparison }
}

/** Keys of one struct, each with its copies in other packages. */
type Keys = Group<Group<LostKey>>

/** A cheap guess, which may name too many. */
function usersStructs(text: string, path: string): string[] {
  const names = TAG.test(text) ? Array.from(text.matchAll(STRUCT), ([, name = '']) => name) : []
  return names.filter((name) => isWrittenByUsers({ name, directory: packageOf(path) }))
}

function removed(group: Keys): RuleFinding {
  const [[{ now, line, renamedTo }]] = group
  const them = group.length === 1 ? 'it' : 'them'
  const decision = group.length === 1 && renamedTo !== undefined ? `renamed to ${code(renamedTo, 100)}` : 'removed'
  return {
    key: ['removed', ...identity(group)],
    parts: group.flat().map(({ was, name }) => [was.directory, was.name, name]),
    severity: 'breaking',
    path: now.file.path,
    line,
    message: `${subject(group)} ${decision}. Files that still set ${them} will be rejected, or lose the setting without a word.`,
    advice: `Keep accepting ${them} as deprecated for at least a release, or announce the change in the release notes.`,
  }
}

function handedOver(structs: Group<Keys>): RuleFinding {
  const [[[{ now, line, heir = '' }]]] = structs
  const names = structs.map(([[{ was }]]) => was.name)
  const change =
    structs.length === 1
      ? `${subject(structs[0])} now left to ${code(heir, 100)}`
      : `The keys of ${codeList(names, SHOWN)} are now left to other types, such as ${code(heir, 100)}`
  return {
    key: ['left', ...structs.map((keys) => identity(keys).join(' ')).sort()],
    severity: 'notice',
    path: now.file.path,
    line,
    message: `${change}. Users' files keep working only if each key is still read from the same place.`,
    advice: 'Load a file written for the last release, and check that no setting is lost.',
  }
}

function structsGone(group: Group<Group<Struct>>, isComplete: boolean): RuleFinding {
  const [[{ file }]] = group
  const names = group.map(([{ name }]) => name)
  const directories = [...new Set(group.flat().map(({ directory }) => directory || '.'))].sort()
  const [noun, verb, their] = names.length === 1 ? ['struct', 'is', 'its'] : ['structs', 'are', 'their']
  return {
    key: ['gone', ...names.toSorted(), ...directories],
    severity: 'notice',
    path: file.path,
    line: 1,
    message:
      `The ${noun} ${codeList(names, SHOWN)} ${verb} gone${directories.join() === '.' ? '' : ` from ${codeList(directories, 3)}`}${isComplete ? '' : ', unless now in a skipped file'}. ` +
      `Users are hurt if their files still set ${their} keys.`,
    advice: 'If a release has read those keys, say in the release notes what replaces them.',
  }
}

function subject(group: Keys): string {
  const [copies] = group
  const names = group.map(([{ name }]) => name)
  const where = copies.length > 1 ? `, in ${codeList(places(copies), 4)},` : ''
  const [noun, verb] = names.length === 1 ? ['key', 'is'] : ['keys', 'are']
  return `The ${noun} ${codeList(names, SHOWN)} of ${code(copies[0].was.name, 100)}${where} ${verb}`
}

function identity(group: Keys): string[] {
  const [copies] = group
  return [copies[0].was.name, ...group.map(([{ name }]) => name).sort(), ...places(copies)]
}

function places(copies: readonly LostKey[]): string[] {
  return [...new Set(copies.map(({ was }) => was.directory || '.'))].sort()
}
