import { groupBy } from '../../../../core/grouping.js'
import { type Expression, type Marks, UNKNOWN } from '../../../formats/go/expressions.js'
import type { Declaration, GoHeader } from '../../../formats/go/file.js'
import type { Place } from '../model.js'
import { type GoPackage, instantiate, nameOf, pointee, type Scope } from './scope.js'
import { BASIC } from './standard.js'

const MAX_EMBEDDED = 50

export interface Member {
  readonly kind: 'field' | 'method' | 'interface method'
  readonly name: string
  readonly type: Expression
  /** Undefined in a type that has no name. */
  readonly file: GoHeader | undefined
  readonly line: number
  readonly marks: Marks | undefined
  /** A value of the type lacks it: only a pointer has it. */
  readonly needsPointer: boolean
  /** The embedded fields that promote it, outermost first. */
  readonly through: readonly (Place & { readonly name: string })[]
}

export interface Members {
  readonly byName: ReadonlyMap<string, Member>
  /** Embedded types whose own members are not known. */
  readonly unresolved: readonly string[]
}

interface Holder {
  readonly type: Expression
  readonly file: GoHeader | undefined
  readonly isPointer: boolean
  readonly through: Member['through']
}

/** What a selector finds on a type: at each name the shallowest member, unless two are equally shallow. */
export function membersOf(scope: Scope, type: Expression): Members {
  const [byName, taken, seen] = [new Map<string, Member>(), new Set<string>(), new Set<string>()]
  const unresolved: string[] = []
  let level: Holder[] = [{ type, file: undefined, isPointer: false, through: [] }]
  while (level.length > 0) {
    const next: Holder[] = []
    const found = level.flatMap((holder) => {
      const resolved = scope.resolve(holder.type)
      const key = resolved.form === 'name' ? scope.keyOf(resolved) : resolved.text
      if (seen.has(key)) return []
      if (seen.add(key).size <= MAX_EMBEDDED) return ownMembers(scope, holder, next, unresolved)
      unresolved.push(key)
      return []
    })
    for (const [name, [first, ...others]] of groupBy(found, ({ name }) => name)) {
      // Interfaces may overlap.
      if (!taken.has(name) && (others.length === 0 || first.kind === 'interface method')) byName.set(name, first)
      taken.add(name)
    }
    level = next
  }
  return { byName, unresolved }
}

function ownMembers(scope: Scope, holder: Holder, embedded: Holder[], unresolved: string[]): Member[] {
  const { isPointer, through } = holder
  const type = scope.resolve(holder.type)
  const declaration = scope.find(type)
  const members = (declaration ? methodsOf(scope, declaration) : []).map((method): Member => {
    const needsPointer = method.isOnPointer === true && !isPointer
    const { name, file, line, marks } = method
    return {
      name,
      file,
      line,
      marks,
      kind: 'method',
      type: instantiate(method.type ?? UNKNOWN, type.parts),
      needsPointer,
      through,
    }
  })
  const underlying = scope.underlying(type)
  const file = fileOf(scope, holder.type) ?? holder.file
  if (underlying.form === 'unknown') unresolved.push(holder.type.text)
  if (underlying.form === 'name' && !BASIC.test(underlying.name ?? '')) unresolved.push(underlying.text)
  if (!/^(struct|interface)$/.test(underlying.form)) return members

  for (const { form, name = '', line = 1, marks, parts } of underlying.parts) {
    const [memberType = UNKNOWN] = parts
    if (form === 'method' || underlying.form === 'struct') {
      const kind = form === 'method' ? 'interface method' : 'field'
      members.push({ kind, name, type: memberType, file, line, marks, needsPointer: false, through })
    }
    if (form !== 'embedded') continue
    const step = { name: underlying.form === 'struct' ? name : '', path: file?.path ?? '', line }
    const isBehindPointer = isPointer || memberType.form === '*'
    embedded.push({ type: pointee(memberType), file, isPointer: isBehindPointer, through: [...through, step] })
  }
  return members
}

/** Where the struct or interface is written out, which may be some names away. */
function fileOf(scope: Scope, type: Expression): GoHeader | undefined {
  const seen = new Set<Declaration>()
  for (let found = scope.find(type); found && !seen.has(found); found = scope.find(found.type ?? UNKNOWN))
    seen.add(found)
  return [...seen].at(-1)?.file
}

const methodTables = new WeakMap<GoPackage, Map<string, Declaration[]>>()

/** A receiver may be spelled with an alias, and a method declared once for each platform. */
function methodsOf(scope: Scope, declaration: Declaration): Declaration[] {
  const owner = scope.packageAt(scope.homeOf(nameOf(declaration)))
  if (!owner) return []
  const table =
    methodTables.get(owner) ??
    groupBy([...owner.methods.values()].flat(), ({ receiver }) => scope.resolve(receiver ?? UNKNOWN).name ?? '')
  methodTables.set(owner, table)
  return Array.from(groupBy(table.get(declaration.name) ?? [], ({ name }) => name).values(), ([first]) => first)
}

/** Whether `==` works on it. Undefined if that depends on a type that is not known. */
export function isComparable(scope: Scope, type: Expression, budget = { steps: 1000 }): boolean | undefined {
  const { form, name = '', parts } = scope.underlying(type)
  if (budget.steps-- <= 0) return undefined
  if (/^(\[\]|map|func)$/.test(form)) return false
  if (/^(\*|interface)$|chan/.test(form) || (form === 'name' && BASIC.test(name))) return true
  if (!/^(struct|array|field|embedded)$/.test(form)) return undefined
  const verdicts = parts.map((part) => isComparable(scope, part, budget))
  return verdicts.includes(false) ? false : verdicts.includes(undefined) ? undefined : true
}
