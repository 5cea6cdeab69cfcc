import { groupBy } from '../../core/grouping.js'
import { code } from '../../core/text.js'
import { type Declaration, type Declarations, parseDeclarations } from '../formats/graphql.js'
import type { Change, RuleFinding, Versions } from '../rule.js'
import { baseLines } from './base-lines.js'
import { possibleCopies, unlessMalformed } from './copies.js'
import { likelyName, MAX_CANDIDATES } from './likely-name.js'
import { isUnreadable, peekAll } from './schemas/schema-files.js'

export const title = 'A GraphQL schema changed'
export const page = 'graphql'

const GRAPHQL_FILE = /\.(graphqls?|gql)$/

/** A repository may hold several schemas, so a declaration is sought in its own file first, and then where it is new. */
export async function check(change: Change): Promise<RuleFinding[]> {
  const [files, texts] = await Promise.all([change.versions(change.files, parseDeclarations), peekAll(change)])
  const left = files.flatMap(({ base, head }) =>
    [...(base?.values() ?? [])].filter((was) => !head?.has(was.coordinate)),
  )
  const arrived = files.flatMap(({ base, head }) =>
    [...(head?.values() ?? [])].filter((is) => !base?.has(is.coordinate)),
  )
  const [departures, arrivals] = [byCoordinate(left), byCoordinate(arrived)]
  const edits = files.flatMap(({ base, head }) =>
    [...(head?.values() ?? [])].flatMap((is) => {
      const was = base?.get(is.coordinate) ?? departures.get(is.coordinate)
      if (!was && isNewToOwner(is, base, departures, arrivals)) return addition(change, is)
      const isRedefined =
        is.owner !== undefined && base?.has(is.owner) && base.get(is.owner)?.type !== head?.get(is.owner)?.type
      return was && !isRedefined ? edit(was, is) : []
    }),
  )
  const judged = new Set(files.map(({ path }) => path))
  // A file that was skipped may hold what moved.
  const skipped = texts.filter(({ file }) => !judged.has(file.path)).map(({ head }) => head)
  const words = new Set(skipped.flatMap((text) => (typeof text === 'string' ? (text.match(/@?\w+/g) ?? []) : [])))
  if (skipped.some(isUnreadable)) return edits
  const isKept = ({ coordinate, name }: Declaration): boolean => arrivals.has(coordinate) || words.has(name)
  return [...edits, ...(await removals(change, files, isKept, arrived))]
}

/** A type's definition speaks for it before its extensions do. */
function byCoordinate(declarations: readonly Declaration[]): Declarations {
  const sorted = declarations.toSorted((a, b) => Number(b.isExtension ?? false) - Number(a.isExtension ?? false))
  return new Map(sorted.map((declaration) => [declaration.coordinate, declaration]))
}

/** Whether it joins something that clients could already use. */
function isNewToOwner(
  { owner }: Declaration,
  base: Declarations | undefined,
  departures: Declarations,
  arrivals: Declarations,
): boolean {
  return owner === undefined || base?.has(owner) || departures.has(owner) || arrivals.get(owner)?.isExtension === true
}

async function removals(
  change: Change,
  files: readonly Versions<Declarations>[],
  isKept: (was: Declaration) => boolean,
  arrived: readonly Declaration[],
): Promise<RuleFinding[]> {
  const missing = files.map(({ path, base, head }) => {
    const lost = [...(base?.values() ?? [])].filter(
      (was) => !head?.has(was.coordinate) && !was.isExtension && !isKept(was),
    )
    return { path, base, head, lost }
  })
  const deleted = missing.filter(({ lost, head }) => lost.some(({ owner }) => !owner || !head)).map(({ path }) => path)
  const copies = deleted.length > 0 ? await untouchedCoordinates(change, deleted) : new Set<string>()
  const hasSchema = copies.size > 0 || files.some(({ head }) => head?.size)
  // What leaves with its type or its file may have been a copy. A field that leaves by itself was not.
  const isCopy = ({ coordinate }: Declaration, head: Declarations | undefined): boolean =>
    copies.has(coordinate) && !head?.has(coordinate.split(/[ .(]/)[0] ?? '')
  const goneTypes = new Set(
    missing.flatMap(({ lost, head }) => lost.filter((was) => !was.owner && !isCopy(was, head)).map(({ name }) => name)),
  )
  const siblings = groupBy(arrived, ({ kind, owner }) => `${kind} ${owner}`)
  const changed = new Map(change.files.map((file) => [file.path, file]))

  const findings = missing.map(async ({ path, base, head, lost }): Promise<RuleFinding[]> => {
    const file = changed.get(path)
    if (!file || lost.length === 0) return []
    if (!hasSchema) return [lastFile(path)]
    const gone = new Set(lost.filter((was) => !isCopy(was, head)).map(({ coordinate }) => coordinate))
    const isTold = ({ kind, name, owner }: Declaration): boolean => {
      if ((kind === 'member' || kind === 'interface') && goneTypes.has(name)) return true
      if (owner === undefined) return false
      const isRedefined =
        !base?.get(owner)?.owner && head?.has(owner) && head.get(owner)?.type !== base?.get(owner)?.type
      return gone.has(owner) || goneTypes.has(owner) || isRedefined === true
    }
    const atHead = await baseLines(change, file)
    return lost
      .filter((was) => gone.has(was.coordinate) && !isTold(was))
      .map((was) => {
        const others = siblings.get(`${was.kind} ${was.owner}`) ?? []
        return removal(
          was,
          path,
          atHead(was.line),
          likelyName(
            was.name,
            others.slice(0, MAX_CANDIDATES + 1).map(({ name }) => name),
          ),
        )
      })
  })
  return (await Promise.all(findings)).flat()
}

async function untouchedCoordinates(change: Change, deleted: readonly string[]): Promise<Set<string>> {
  const coordinates = new Set<string>()
  for await (const { path, text } of possibleCopies(change, { deleted, format: GRAPHQL_FILE })) {
    for (const { coordinate, isExtension } of unlessMalformed(() => parseDeclarations(text, path))?.values() ?? [])
      if (!isExtension) coordinates.add(coordinate)
  }
  return coordinates
}

function lastFile(path: string): RuleFinding {
  return {
    key: ['gone'],
    severity: 'notice',
    path,
    line: 1,
    message: 'No GraphQL schema file is left, so what clients lose cannot be told.',
    advice: 'If the schema is now built from code, check that it offers all that this file did.',
  }
}

function removal(was: Declaration, path: string, line: number, successor: string | undefined): RuleFinding {
  const { kind, coordinate, name, owner = '', isDeprecated } = was
  const what = coordinate.includes(' ') ? `${code(name)} from ${code(owner)}` : code(coordinate)
  return {
    key: [coordinate, 'removed'],
    severity: 'breaking',
    path,
    line,
    message: `The GraphQL schema removes the ${isDeprecated ? 'deprecated ' : ''}${kind} ${what}. Operations that use it are rejected.`,
    advice: `${successor ? `It seems to be ${code(successor)} now. ` : ''}${isDeprecated ? 'Check that no client still uses it.' : 'Deprecate it, and keep it until no client uses it.'}`,
  }
}

function addition(change: Change, is: Declaration): RuleFinding[] {
  if (!is.isExtension && !is.coordinate.includes(' ')) change.noteAddition?.(code(is.coordinate))
  return isRequired(is) ? [requirement(is)] : []
}

function edit(was: Declaration, is: Declaration): RuleFinding[] {
  const { kind, coordinate, path, line, type = '' } = is
  const old = was.type ?? ''
  if (was.kind !== kind) return []
  if (isInput(is) && type === `${old}!` && isRequired(is)) return [requirement(is)]
  if (!(isInput(is) ? isWithin(old, type) : isWithin(type, old))) {
    const message = `The GraphQL schema changes the ${kind} ${code(coordinate)} from ${code(old)} to ${code(type)}. Clients that rely on what it was may fail.`
    return [
      {
        key: [coordinate, 'type'],
        severity: 'breaking',
        path,
        line,
        message,
        advice: 'Add one with a new name, and deprecate this one.',
      },
    ]
  }
  if (isRequired(is) && !isRequired(was)) return [requirement(is)]
  if (was.default === undefined || was.default === is.default) return []
  const message = `The GraphQL schema changes the default of ${code(coordinate)} from ${code(was.default)} to ${is.default ? code(is.default) : 'none'}. Operations that leave it out may get other results.`
  return [
    { key: [coordinate, 'default'], severity: 'notice', path, line, message, advice: 'Say so in the release notes.' },
  ]
}

function requirement({ kind, coordinate, path, line }: Declaration): RuleFinding {
  return {
    key: [coordinate, 'required'],
    severity: 'breaking',
    path,
    line,
    message: `The GraphQL schema now requires the ${kind} ${code(coordinate)}. Operations that leave it out are rejected.`,
    advice: 'Make it nullable.',
  }
}

function isInput({ kind }: Declaration): boolean {
  return kind === 'argument' || kind === 'input field'
}

function isRequired(declaration: Declaration): boolean {
  return isInput(declaration) && declaration.type?.endsWith('!') === true && declaration.default === undefined
}

/** Whether every value of one type is one of another: it is the same, but for more `!`. */
function isWithin(narrow: string, wide: string): boolean {
  let at = 0
  for (const character of narrow) {
    if (character === wide[at]) at++
    else if (character !== '!') return false
  }
  return at === wide.length
}
