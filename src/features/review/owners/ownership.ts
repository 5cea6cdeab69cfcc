import { hashOf } from '../../../core/check.js'
import type { FileContent } from '../../../core/source.js'
import { type Aliases, OWNERS_ALIASES, readAliases } from './aliases.js'
import { CODEOWNERS_PATHS, type CodeOwnersFile, findCodeOwners } from './codeowners-file.js'
import type { OwnersProblem } from './fields.js'
import { isOwnersFile, OWNERS, type OwnersFile, type OwnersRule, readOwnersFile } from './owners-file.js'

export interface Owners {
  /** Logins in lower case, with aliases resolved, the nearest file's first. */
  readonly approvers: readonly string[]
  /** Includes `required_reviewers`. */
  readonly reviewers: readonly string[]
  readonly labels: readonly string[]
  /** The approvers and the reviewers, file by file from the nearest. */
  readonly byNearness: readonly (readonly string[])[]
  /** The nearest OWNERS file that gives this path an approver, or else its line of CODEOWNERS. */
  readonly file: string | undefined
  /** The approvers that `file` gives. */
  readonly nearest: readonly string[]
  /** The path has no approver and nothing broken could have named one, or it is the broken file and has none. */
  readonly isWritersToApprove: boolean
  /** Set where CODEOWNERS gives the approvers, who then need write access: its logins and teams that stand for someone. */
  readonly codeOwners?: readonly string[]
  /** Those who may not approve it even as writers. */
  readonly barred?: readonly string[]
}

export interface Ownership {
  /** Throws for a path in a directory that was not loaded, since an answer could only be a guess. */
  of(path: string): Owners
  readonly problems: readonly OwnersProblem[]
  readonly aliases: Aliases
  /** `of` leaves it aside: see `withCodeOwners`. */
  codeOwnersFile(): CodeOwnersFile | undefined
  /** Of the contents of `ownersFilesAbove` its paths. */
  readonly digest: string
  /** The same files, read as if they did not list these logins. */
  without(logins: readonly string[]): Ownership
}

/** Answers in the order asked. */
export type ReadFiles = (paths: readonly string[]) => Promise<FileContent[]>

/** Reads, in one call, the OWNERS files above the paths, OWNERS_ALIASES and CODEOWNERS. */
export async function loadOwnership(paths: readonly string[], read: ReadFiles): Promise<Ownership> {
  const parentsFirst = withParents(directoriesOf(paths))
  const contents = await contentsOf(ownersFilesIn(parentsFirst), read)
  const { aliases, problem } = readAliases(contents.get(OWNERS_ALIASES) ?? null)
  const problems = problem ? [problem] : []

  const chains = new Map<string, readonly OwnersFile[]>()
  for (const directory of parentsFirst) {
    const file = await readOwnersFile(directory + OWNERS, contents.get(directory + OWNERS) ?? null)
    if (file?.problem) problems.push(file.problem)
    const above = chains.get(parentOf(directory)) ?? []
    chains.set(directory, file ? [file, ...above] : above)
  }

  const broken = new Set(problems.map(({ path }) => path))
  const digest = hashOf([...contents.values()])
  const codeOwnersFile = (): CodeOwnersFile | undefined => findCodeOwners((path) => contents.get(path) ?? null)
  function without(logins: readonly string[]): Ownership {
    const listed: Aliases = (name) => aliases(name)?.filter((login) => !logins.includes(login))
    // Thousands of paths share a few answers.
    const answers = new Map<string, Owners>()
    const of = (path: string): Owners => {
      const chain = chains.get(parentOf(path))
      if (!chain) throw new Error(`The OWNERS files above ${path} were not loaded.`)
      const files = chain.map((file) => narrowed(file, path))
      const matched = files.map(({ rules }) => rules.map(({ pattern }) => pattern))
      const key = JSON.stringify([chain[0]?.path, matched, broken.has(path) && path])
      const owners = answers.get(key) ?? ownersFrom(files, logins.length > 0 ? listed : aliases, broken.has(path))
      answers.set(key, owners)
      return owners
    }
    return { of, problems, aliases, codeOwnersFile, digest, without }
  }
  return without([])
}

/**
 * The ownership, with nobody able to approve an OWNERS_ALIASES that adds them to an alias. An alias has rights in
 * directories where the root's approvers, who approve that file, have none.
 */
export function withoutNewMembers(ownership: Ownership, current: FileContent, proposed: FileContent): Ownership {
  // While the current file is broken, its aliases are unknown, and its repair may keep whomever it names anywhere.
  const named =
    typeof current === 'string'
      ? current
          .toLowerCase()
          .replaceAll('\0', '')
          .match(/[\w-]+(\[bot\])?/g)
      : null
  // A proposed file that does not parse fails the gate by itself.
  const barred = [...readAliases(proposed).groups].flatMap(([name, members]) => {
    const before = ownership.aliases(name) ?? named ?? []
    return members.filter((login) => !before.includes(login))
  })
  if (barred.length === 0) return ownership
  const owners = ownership.of(OWNERS_ALIASES)
  const others = (logins: readonly string[]): string[] => logins.filter((login) => !barred.includes(login))
  const rest: Owners = { ...owners, approvers: others(owners.approvers), nearest: others(owners.nearest), barred }
  return { ...ownership, of: (path) => (path === OWNERS_ALIASES ? rest : ownership.of(path)) }
}

export function directoriesOf(paths: readonly string[]): string[] {
  return [...new Set(paths.map(parentOf))]
}

/** Every file that could apply to these directories, whether or not it exists. */
export function ownersFilesAbove(directories: readonly string[]): string[] {
  return ownersFilesIn(withParents(directories))
}

function ownersFilesIn(directories: readonly string[]): string[] {
  return [
    ...directories.map((directory) => directory + OWNERS).filter(isOwnersFile),
    OWNERS_ALIASES,
    ...CODEOWNERS_PATHS,
  ]
}

/** Sorting puts each directory after its parent. */
function withParents(directories: readonly string[]): string[] {
  const all = new Set([''])
  for (const directory of directories) for (let at = directory; !all.has(at); at = parentOf(at)) all.add(at)
  return [...all].sort()
}

/** What is wrong with those of the paths that are OWNERS files or the root OWNERS_ALIASES. */
export async function problemsInOwnersFiles(
  changedPaths: readonly string[],
  read: ReadFiles,
): Promise<OwnersProblem[]> {
  const paths = [...new Set(changedPaths)].filter((path) => path === OWNERS_ALIASES || isOwnersFile(path))
  if (paths.length === 0) return []
  const problems: OwnersProblem[] = []
  for (const [path, content] of await contentsOf(paths, read)) {
    const file = path === OWNERS_ALIASES ? readAliases(content) : await readOwnersFile(path, content)
    if (file?.problem) problems.push(file.problem)
  }
  return problems
}

async function contentsOf(paths: readonly string[], read: ReadFiles): Promise<Map<string, FileContent>> {
  const contents = await read(paths)
  // A missing answer must not pass for a missing file, which would let writers approve.
  if (contents.length !== paths.length) throw new Error(`Asked for ${paths.length} files, and got ${contents.length}.`)
  return new Map(paths.map((path, index) => [path, contents[index] ?? null]))
}

/** The directory above a file or a directory, with its closing slash. The root is empty. */
function parentOf(path: string): string {
  return path.slice(0, path.slice(0, -1).lastIndexOf('/') + 1)
}

/** The file as it applies to one path. A broken file's parents may always approve its repair. */
function narrowed(file: OwnersFile, path: string): OwnersFile {
  if (file.problem) return file.path === path ? { ...file, noParentOwners: false } : file
  const relative = path.slice(file.path.length - OWNERS.length)
  return { ...file, rules: file.rules.filter((rule) => rule.matches(relative)) }
}

function ownersFrom(files: readonly OwnersFile[], aliases: Aliases, isBroken: boolean): Owners {
  const approvers = collect(files, (rule) => rule.approvers.map(aliases))
  const reviewers = collect(files, (rule) => rule.reviewers.map(aliases))
  const required = collect(files, (rule) => rule.requiredReviewers.map(aliases))
  return {
    approvers: [...approvers.names],
    reviewers: [...new Set([...reviewers.names, ...required.names])],
    labels: [...collect(files, (rule) => [rule.labels]).names],
    byNearness: files.map((_, at) => [
      ...new Set([approvers, reviewers, required].flatMap(({ byFile }) => byFile[at] ?? [])),
    ]),
    file: approvers.nearest?.file,
    nearest: approvers.nearest?.names ?? [],
    isWritersToApprove: approvers.names.size === 0 && (isBroken || approvers.isComplete),
  }
}

interface Collected {
  readonly names: ReadonlySet<string>
  /** The names that each file added. */
  readonly byFile: readonly (readonly string[])[]
  readonly nearest: { readonly file: string; readonly names: readonly string[] } | undefined
  /** Nothing broken on the way could have added a name. */
  readonly isComplete: boolean
}

/** Collects one list from the nearest file upwards. An undefined group is one whose members are unknown. */
function collect(
  files: readonly OwnersFile[],
  groupsOf: (rule: OwnersRule) => (readonly string[] | undefined)[],
): Collected {
  const names = new Set<string>()
  const byFile: string[][] = []
  let nearest: Collected['nearest']
  let [metBrokenFile, metUnknownGroup] = [false, false]
  for (const { path, rules, noParentOwners, problem } of files) {
    const known = names.size
    for (const group of new Set(rules.flatMap(groupsOf))) {
      metUnknownGroup ||= !group
      for (const name of group ?? []) names.add(name)
    }
    byFile.push([...names].slice(known))
    if (!nearest && names.size > 0) nearest = { file: path, names: [...names] }
    metBrokenFile ||= problem !== undefined
    // Prow climbs on while it has nobody. Names lost to a broken file must not have that effect.
    if (noParentOwners && (names.size > 0 || metUnknownGroup || problem)) break
  }
  return { names, byFile, nearest, isComplete: !metBrokenFile && !metUnknownGroup }
}
