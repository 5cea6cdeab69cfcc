import { fewOrOne, type Group, groupBy } from '../../../core/grouping.js'
import { code } from '../../../core/text.js'
import { ABOUT_FLAGS } from '../../formats/go/flags.js'
import type { Change, RuleFinding } from '../../rule.js'
import { codeList } from '../../wording.js'
import { type Downgrade, downgrades } from './flag-downgrades.js'
import { type Flag, FlagPool } from './flag-pool.js'
import { type Removal, removals } from './flag-removals.js'
import { type GoName, GoSources, type GoVersions, packageOf } from './sources.js'

export const title = 'A command-line flag was removed or deprecated'
export const page = 'go'

const SHOWN = 8
const CONSTANT = /\b(?!const |var )(\w+)(?: +[\w.]+)? *= *["`]([^"`\n]*)/g

/** Command-line flags that are gone, or newly deprecated. */
export async function check(change: Change): Promise<RuleFinding[]> {
  const sources = await GoSources.of(change)
  const users = await sources.untouched(sources.texts.flatMap(editedNames), (text) =>
    ABOUT_FLAGS.test(text) ? (text.match(/\w+/g) ?? []) : [],
  )
  if (users.length === 0 && !sources.texts.some(({ base }) => base !== undefined && ABOUT_FLAGS.test(base))) return []
  const nearby = await sources.parse((text) => ABOUT_FLAGS.test(text))
  const known = [...nearby.files, ...users]
  const wanted = namesInDoubt(new FlagPool(known, 'base'), new FlagPool(known, 'head'))
  const declaresOne = (text: string): boolean =>
    wanted.size > 0 &&
    [...text.matchAll(CONSTANT)].some(([, name = '', value = '']) => wanted.has(name) || wanted.has(value))
  const { files, isComplete } = await sources.parse((text) => ABOUT_FLAGS.test(text) || declaresOne(text))

  const [base, head] = [new FlagPool([...files, ...users], 'base'), new FlagPool([...files, ...users], 'head')]
  const downgradeFor = downgrades(files, sources.texts, isComplete)
  const gone = removals(base, head).map((removal) => {
    // Of a flag's copies, one that nothing downgrades is the one to show.
    const flag = removal.copies.find(({ file }) => !downgradeFor(file)) ?? removal.copies[0]
    return { ...removal, flag }
  })
  // The files of a deleted program share one finding.
  const placeOf = ({ file }: Flag): string => (!file.head && downgradeFor(file)?.message) || file.path
  // Flags from wrappers stand apart, since a finding's id is made of its names and code scanning stores it.
  const byPlace = groupBy(gone, ({ flag }) => `${placeOf(flag)} ${flag.isWrapped}`)
  const removed = [...byPlace.values()].flatMap((group) => {
    const { file } = group[0].flag
    const downgrade = downgradeFor(file)
    return downgrade
      ? [downgraded(group, downgrade)]
      : (file.head ? fewOrOne(group) : [group]).map((some) => breaking(some, base))
  })
  const goneNames = new Set(gone.map(({ flag }) => flag.name))
  const marked = [...head.deprecated.values()]
    .map(([flag]) => flag)
    .filter(({ name, kind }) => kind !== 'computed' && !base.deprecated.has(name) && !goneNames.has(name))
  return [...removed, ...Array.from(groupBy(marked, ({ file }) => file.path).values(), deprecated)]
}

type Gone = Removal & { readonly flag: Flag }

/** Constants that seem to name a flag and get a new value, which renames it in files that the change leaves alone. */
function editedNames({ path, base = '', head = '' }: GoVersions<string>): GoName[] {
  const valuesIn = (text: string): Map<string, string> =>
    new Map(Array.from(text.matchAll(CONSTANT), ([, name = '', value = '']) => [name, value]))
  const [was, is] = [valuesIn(base), valuesIn(head)]
  return [...was]
    .filter(([name, value]) => (is.get(name) ?? value) !== value && /^[a-z][\w.-]*$/i.test(value))
    .filter(([name]) => /flag|opt|arg/i.test(`${name} ${path}`))
    .map(([name]) => ({ name, directories: [packageOf(path)] }))
}

/** Constants and names that a file which never speaks of flags may account for. */
function namesInDoubt(base: FlagPool, head: FlagPool): Set<string> {
  const constants = [...base.defined.values(), ...head.defined.values()].filter(([{ kind }]) => kind === 'constant')
  const missing = [...base.defined.keys()].filter((name) => !head.defined.has(name))
  return new Set([...constants.map(([{ name }]) => name.replace(/^\w+\./, '')), ...missing])
}

function breaking(group: Group<Gone>, base: FlagPool): RuleFinding {
  const [{ flag, successor }] = group
  const flags = group.map((each) => each.flag)
  const them = flags.length === 1 ? 'it' : 'them'
  const replacement =
    flags.length === 1 && successor ? `, and ${code(`--${successor.name}`, 100)} seems to replace it` : ''
  return {
    key: ['removed', ...sortedNames(flags)],
    parts: group.flatMap(({ copies }) => copies.map(({ name, file }) => [name, file.path])),
    severity: 'breaking',
    path: flag.file.path,
    line: successor?.file === flag.file ? successor.line : lineAtHead(flag),
    message: `${subject(flags)} removed${replacement}. Scripts and manifests that still pass ${them} will stop the program at start.`,
    advice: flags.every(({ name }) => base.deprecated.has(name))
      ? 'Check that the deprecation has run its full period, and announce the removal in the release notes.'
      : `Keep ${them} defined and deprecated for at least a release, or announce the removal in the release notes.`,
  }
}

function downgraded(group: Group<Gone>, { line, message, advice }: Downgrade): RuleFinding {
  const [{ flag }] = group
  const flags = group.map((each) => each.flag)
  return {
    key: ['left', ...sortedNames(flags)],
    severity: 'notice',
    path: flag.file.path,
    line: line ?? lineAtHead(flag),
    message: `${subject(flags)} no longer defined here${message}`,
    advice,
  }
}

function deprecated(flags: Group<Flag>): RuleFinding {
  return {
    key: ['deprecated', ...sortedNames(flags)],
    severity: 'notice',
    path: flags[0].file.path,
    line: flags[0].line,
    message: `${subject(flags)} now deprecated. Those who pass ${flags.length === 1 ? 'it' : 'them'} get a warning, and must move on before the removal.`,
    advice: 'Say in the release notes what to use instead.',
  }
}

/** Where the flag would be: at the first definition after it that the file still has, else at the last before it. */
function lineAtHead({ file, line }: Flag): number {
  const lines = new Map(file.head?.flags.defined.map((use) => [JSON.stringify(use.name), use.line]))
  const kept = (file.base?.flags.defined ?? []).flatMap((use) => {
    const now = lines.get(JSON.stringify(use.name))
    return now === undefined ? [] : [{ was: use.line, now }]
  })
  return (kept.find(({ was }) => was > line) ?? kept.at(-1))?.now ?? file.head?.flags.defined[0]?.line ?? 1
}

function subject(flags: readonly Flag[]): string {
  const names = codeList(
    flags.map(({ name, kind }) => (kind === 'literal' ? `--${name}` : name)),
    SHOWN,
  )
  if (flags.length > 1) return `The flags ${names} are`
  return `The flag ${flags[0]?.kind === 'constant' ? 'named by ' : ''}${names} is`
}

function sortedNames(flags: readonly Flag[]): string[] {
  return flags.map(({ name }) => name).sort()
}
