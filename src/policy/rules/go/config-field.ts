import { code } from '../../../core/text.js'
import type { Change, Draft } from '../../rule.js'
import { codeList } from '../../wording.js'
import { fewOrOne, type Group, groupBy } from './grouping.js'
import { GoSources, packageOf } from './sources.js'
import { isWrittenByUsers, type LostKey, lostKeys, USERS_DIRECTORY, USERS_NAME, vanished } from './struct-losses.js'
import { type Struct, StructPool } from './struct-pool.js'

const SHOWN = 8
const TAG = /(json|yaml|toml|mapstructure):\\?"/
const STRUCT = /^(?:type|[ \t]+)[ \t]*(\w+)(?:\[.{0,200}\])?[ \t]+struct\b/gm
const TYPE = /^(?:type[ \t]+|\t)([A-Z]\w*)/gm
const API_VERSION = /(^|\/)v\d+((alpha|beta)\d+)?$/

/** Keys that are gone from the structs that users write. */
export async function check(change: Change): Promise<Draft[]> {
  const sources = await GoSources.of(change)
  const atRisk = new Set(sources.texts.flatMap(({ base = '', basePath }) => usersStructs(base, basePath)))
  if (atRisk.size === 0) return []
  // A struct may move to any file of the change, and lose its tags or become an alias on the way.
  const { files, isComplete } = await sources.parse(
    (text) => TAG.test(text) || [...text.matchAll(TYPE)].some(([, name = '']) => atRisk.has(name)),
  )
  const [base, head] = [new StructPool(files, 'base'), new StructPool(files, 'head')]
  const structs = base.all.filter(isWrittenByUsers)

  // A key is told once for all the API versions that lose it, and beside the others that those same versions lose.
  const losses = structs.flatMap((struct) => lostKeys(struct, head)).sort((a, b) => rank(a.was) - rank(b.was))
  const copies = groupBy(losses, ({ was, name, heir }) => JSON.stringify([was.name, name, heir !== undefined]))
  const alike = groupBy(copies.values(), (lost) => JSON.stringify([lost[0].was.name, lost[0].heir, places(lost)]))
  const keys = [...alike.values()].flatMap((group) =>
    group[0][0].heir === undefined ? fewOrOne(group).map(removed) : [handedOver(group)],
  )

  const gone = vanished(structs, base, head).sort((a, b) => rank(a) - rank(b))
  const byFile = groupBy(groupBy(gone, ({ name }) => name).values(), ([{ file }]) => file.path)
  return [...keys, ...Array.from(byFile.values(), (group) => structsGone(group, isComplete))]
}

/** A cheap guess, which may name too many. */
function usersStructs(text: string, path: string): string[] {
  const names = TAG.test(text) ? Array.from(text.matchAll(STRUCT), ([, name = '']) => name) : []
  return USERS_DIRECTORY.test(packageOf(path)) ? names : names.filter((name) => USERS_NAME.test(name))
}

function removed(group: Group<Group<LostKey>>): Draft {
  const [[{ now, line, renamedTo }]] = group
  const them = group.length === 1 ? 'it' : 'them'
  const fate = group.length === 1 && renamedTo !== undefined ? `renamed to ${code(renamedTo, 100)}` : 'removed'
  return {
    key: ['removed', ...identity(group)],
    parts: group.flat().map(({ was, name }) => [was.directory, was.name, name]),
    severity: 'breaking',
    path: now.file.path,
    line,
    message: `${subject(group)} ${fate}. Files that still set ${them} will be rejected, or lose the setting without a word.`,
    advice: `Keep accepting ${them} as deprecated for at least a release, or announce the change in the release notes.`,
  }
}

function handedOver(group: Group<Group<LostKey>>): Draft {
  const [[{ now, line, heir = '' }]] = group
  const them = group.length === 1 ? 'it' : 'them'
  return {
    key: ['left', ...identity(group)],
    severity: 'notice',
    path: now.file.path,
    line,
    message: `${subject(group)} now left to ${code(heir, 100)}. Files that set ${them} keep working only if that type takes ${them} in the same place.`,
    advice: 'Load a file written for the last release, and check that no setting is lost.',
  }
}

function structsGone(group: Group<Group<Struct>>, isComplete: boolean): Draft {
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
      `The ${noun} ${codeList(names, SHOWN)} ${verb} gone from ${codeList(directories, 3)}${isComplete ? '' : ', unless now in a skipped file'}. ` +
      `Users are hurt if their files still set ${their} keys.`,
    advice: 'If a release has read those keys, say in the release notes what replaces them.',
  }
}

function subject(group: Group<Group<LostKey>>): string {
  const [copies] = group
  const names = group.map(([{ name }]) => name)
  const where = copies.length > 1 ? `, in ${codeList(places(copies), 4)},` : ''
  const [noun, verb] = names.length === 1 ? ['key', 'is'] : ['keys', 'are']
  return `The ${noun} ${codeList(names, SHOWN)} of ${code(copies[0].was.name, 100)}${where} ${verb}`
}

function identity(group: Group<Group<LostKey>>): string[] {
  const [copies] = group
  return [copies[0].was.name, ...group.map(([{ name }]) => name).sort(), ...places(copies)]
}

function places(copies: readonly LostKey[]): string[] {
  return [...new Set(copies.map(({ was }) => was.directory || '.'))].sort()
}

/** Users write a versioned type, not its internal twin, so that is where a finding belongs. */
function rank({ directory }: Struct): number {
  return API_VERSION.test(directory) ? 0 : 1
}
