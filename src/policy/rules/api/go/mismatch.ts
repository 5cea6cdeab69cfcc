import { type Expression, UNKNOWN } from '../../../formats/go/expressions.js'
import type { Mismatch, WrittenType } from '../model.js'
import { likeness } from './identity.js'
import { membersOf } from './members.js'
import { pointee, type Scope } from './scope.js'
import { BASIC, WIDENINGS } from './standard.js'

export interface GoType extends WrittenType {
  readonly expression: Expression
  readonly scope: Scope
  /** `passed` is what a call gives or gets, where another type may still serve. `exact` must stay identical. */
  readonly use: 'exact' | 'passed' | 'underlying' | 'constraint'
}

const NOTICE: Mismatch = { isNotice: true }
const MAX_ELEMENTS = 200

export function mismatch(wanted: GoType, given: GoType): Mismatch | undefined {
  const [base, head] = wanted.scope.side === 'base' ? [wanted, given] : [given, wanted]
  if (base.use === 'constraint' && head.use === 'constraint') return narrowing(base, head)
  if (base.use === 'underlying') return underlyingMismatch(base, head)
  const [was, is] = [base.expression, head.expression]
  if (was.form === 'list' && is.form === 'list' && was.parts.length === is.parts.length) {
    const part = ({ expression, ...type }: GoType, at: number): GoType => {
      return { ...type, expression: expression.parts[at] ?? UNKNOWN }
    }
    const all = was.parts.map((_, at) => mismatch(part(wanted, at), part(given, at)))
    return all.find((each) => each && !each.isNotice) ?? all.find(Boolean)
  }
  const verdict = likeness(base.scope, was, is)
  if (verdict === 'same') return undefined
  // Most uses of a constant survive the loss of a basic type, or a change between kinds of number.
  const staysNumber = is.form === 'untyped' && was.form === 'untyped' && ![was.name, is.name].some(isNotNumber)
  const isLoosened = is.form === 'untyped' && was.form === 'name' && was.name === is.name
  if (verdict === 'unsure' || staysNumber || isLoosened) return NOTICE
  if (base.use !== 'passed' || was.form === 'list') return {}
  // Users only call methods on what they cannot name, and those are compared one by one.
  const isOpaque = base.scope.isUnnameable(pointee(was)) && pointee(is).form === 'name'
  return isOpaque || unifies(base.scope, was, is) || mayAssign(wanted, given) ? NOTICE : {}
}

const isNotNumber = (name: string | undefined): boolean => name === 'string' || name === 'bool'

/** Calls still compile, though code that keeps the function as a value does not. */
function mayAssign(wanted: GoType, given: GoType): boolean {
  const [to, from] = [wanted.scope.resolve(wanted.expression), given.scope.resolve(given.expression)]

  const [target, source] = [wanted.scope.underlying(to), given.scope.underlying(from)]
  if (target.form === 'interface') {
    const { byName, unresolved } = membersOf(given.scope, pointee(from))
    const required = [...membersOf(wanted.scope, to).byName.keys()]
    return unresolved.length > 0 || required.every((name) => byName.has(name))
  }
  // By convention, an interface of another module.
  if (target.form === 'name' && /(er|Interface|Object|TB|Conn|FS)$/.test(target.name ?? '')) {
    return from.form === '*' && pointee(from).name !== target.name
  }
  if (source.form === 'chan' && target.form.includes('chan')) return true
  // A named function, map or slice type and its literal are assignable to each other.
  if ((to.form === 'name') === (from.form === 'name') || target.form === 'name') return false
  const [base, head] = wanted.scope.side === 'base' ? [target, source] : [source, target]
  return likeness(wanted.scope.side === 'base' ? wanted.scope : given.scope, base, head) !== 'different'
}

/** Whether the head's type becomes the base's once its type parameters are inferred. */
function unifies(scope: Scope, was: Expression, is: Expression, budget = { steps: MAX_ELEMENTS }): boolean {
  if (is.form === 'parameter' || budget.steps-- <= 0) return true
  if (is.parts.length === 0) return likeness(scope, was, is) !== 'different'
  if (was.form !== is.form || was.parts.length !== is.parts.length) return false
  const isSameName = was.form === 'name' ? scope.keyOf(was) === scope.opposite.keyOf(is) : was.name === is.name
  return isSameName && is.parts.every((part, at) => unifies(scope, was.parts[at] ?? UNKNOWN, part, budget))
}

/** Structs and interfaces are compared by their members. */
function underlyingMismatch(base: GoType, head: GoType): Mismatch | undefined {
  const [was, is] = [base.scope.underlying(base.expression), head.scope.underlying(head.expression)]
  if (was.form === is.form && /^(struct|interface)$/.test(was.form)) return undefined
  const verdict = likeness(
    base.scope,
    was,
    was.form.includes('chan') && is.form === 'chan' ? { ...is, form: was.form } : is,
  )
  const widens = WIDENINGS.some((names) => names.slice(0, names.indexOf(is.name ?? '') + 1).includes(was.name ?? ''))
  if (verdict === 'same' || widens) return undefined
  const isUnknown = [was, is].some(({ form, name = '' }) => form === 'name' && !BASIC.test(name))
  // Users cannot write their own `func(*options)`: they only pass on those that the package makes.
  const isOpaque = was.form === 'func' && was.parts[0]?.parts.some((each) => base.scope.isUnnameable(pointee(each)))
  return verdict === 'unsure' || isUnknown || isOpaque ? NOTICE : {}
}

interface TypeSet {
  readonly methods: Set<string>
  /** A type must be in each. */
  readonly unions: Expression[][]
  readonly unresolved: Set<string>
  isComparable: boolean
}

/** Whether the head's constraint refuses a type that the base's took. */
function narrowing(base: GoType, head: GoType): Mismatch | undefined {
  const [was, is] = [typeSetOf(base), typeSetOf(head)]
  const covers = (wide: Expression, term: Expression): boolean => {
    const inner = term.form === '~' ? (term.parts[0] ?? UNKNOWN) : base.scope.underlying(term)
    const [before, after] = wide.form === '~' ? [inner, wide.parts[0] ?? UNKNOWN] : [term, wide]
    return likeness(base.scope, before, after) !== 'different'
  }
  const isKept = (union: Expression[]): boolean =>
    was.unions.some((terms) => terms.every((term) => union.some((wide) => covers(wide, term))))
  const isNarrower =
    [...is.methods].some((name) => !was.methods.has(name)) ||
    !is.unions.every(isKept) ||
    (is.isComparable && !was.isComparable && was.unions.length === 0)
  const isNewlyUnknown = [...is.unresolved].some((name) => !was.unresolved.has(name))
  if (!isNarrower && !isNewlyUnknown) return undefined
  const wasAny = was.methods.size + was.unions.length + was.unresolved.size === 0
  return wasAny || was.unresolved.size + is.unresolved.size === 0 ? {} : NOTICE
}

function typeSetOf({ scope, expression }: GoType): TypeSet {
  const set: TypeSet = { methods: new Set(), unions: [], unresolved: new Set(), isComparable: false }
  let steps = MAX_ELEMENTS
  const termsOf = (type: Expression): Expression[] => {
    const { form, name = '', parts } = scope.underlying(type)
    if (steps-- <= 0) return [UNKNOWN]
    if (form === 'name' && !BASIC.test(name) && !scope.find(type)) set.unresolved.add(name)
    return /^(union|interface|embedded)$/.test(form) ? parts.flatMap(termsOf) : [type]
  }
  const add = (type: Expression): void => {
    const { form, name = '', parts } = scope.underlying(type)
    if (steps-- <= 0 || form === 'unknown') set.unresolved.add('')
    else if (form === 'interface' || form === 'embedded') parts.forEach(add)
    else if (form === 'method') set.methods.add(name)
    else if (form !== 'name' || BASIC.test(name)) set.unions.push(termsOf(type))
    else if (name === 'comparable') set.isComparable = true
    else set.unresolved.add(name)
  }
  add(expression)
  return set
}
