import { type Expression, UNKNOWN } from '../../../formats/go/expressions.js'
import { isExported } from '../../../formats/go/structs.js'
import type { ApiDifference } from '../model.js'
import type { Scope } from './scope.js'

/** Generic aliases can double a type's size at each step. */
const MAX_STEPS = 2000

export type Likeness = 'same' | 'unsure' | 'different'

/** Whether code that names a type of the base names this type of the head. `scope` is the base's. */
export function likeness(scope: Scope, base: Expression, head: Expression): Likeness {
  const now = scope.opposite
  let steps = MAX_STEPS

  const all = (was: readonly Expression[], is: readonly Expression[]): Likeness => {
    if (was.length !== is.length) return 'different'
    return worst(was.map((part, at) => compare(part, is[at] ?? UNKNOWN)))
  }

  const compare = (written: Expression, rewritten: Expression): Likeness => {
    if (steps-- <= 0) return 'same'
    const bothNames = written.form === 'name' && rewritten.form === 'name'
    // A change to the type itself is reported where it is declared.
    if (bothNames && scope.keyOf(written) === now.keyOf(rewritten) && !scope.isUnnameable(written)) {
      return all(written.parts, rewritten.parts)
    }
    const [was, is] = [scope.resolve(written), now.resolve(rewritten)]
    if (was.form === 'unknown' || is.form === 'unknown') return 'same'
    if (was.form === 'name') {
      // An exported alias lets users name a type that they otherwise could not.
      const isAliased = written.form === 'name' && !scope.isUnnameable(written) && scope.isUnnameable(was)
      return named(isAliased && now.find(written) ? written : was, is)
    }
    if (is.form === 'name') return isUnread(now, is) ? 'unsure' : 'different'
    if (was.form !== is.form) return 'different'
    if (was.form === 'array') return worst([lengths(was, is), all(was.parts, is.parts)])
    if (was.form === 'interface') {
      const verdict = all(sorted(was.parts), sorted(is.parts))
      const embeds = [...was.parts, ...is.parts].some(({ form }) => form === 'embedded')
      return verdict === 'different' && embeds ? 'unsure' : verdict
    }
    const isRenamed = was.name !== is.name && (was.form !== 'embedded' || isExported(was.name ?? ''))
    return isRenamed ? 'different' : all(was.parts, is.parts)
  }

  const named = (was: Expression, is: Expression): Likeness => {
    if (is.form === 'name' && scope.keyOf(was) === now.keyOf(is)) {
      return scope.isUnnameable(was) && was.parts.length !== is.parts.length ? 'same' : all(was.parts, is.parts)
    }
    // The old name may now be an alias of the new type.
    const kept = now.resolve(was)
    if (kept !== was && kept.form !== 'name') return compare(kept, is)
    if (kept !== was && is.form === 'name' && now.keyOf(kept) === now.keyOf(is)) return 'same'
    const [before, after] = [scope.find(was), now.find(is)]
    if (scope.isUnnameable(was)) {
      if (is.form === 'name' && !now.homeOf(is).startsWith('/builtin')) return 'same'
      return before ? compare(scope.underlying(was), is) : 'unsure'
    }
    // A renamed type is one finding, not one more for each use.
    if (before && after && !now.find(was) && !scope.find(is)) return 'same'
    if (isUnread(scope, was) || isUnread(now, is)) return 'unsure'
    return was.name === is.name && mayBeAlias(scope.homeOf(was), now.homeOf(is)) ? 'unsure' : 'different'
  }

  const lengths = (was: Expression, is: Expression): Likeness => {
    const [before, after] = [lengthOf(scope, was), lengthOf(now, is)]
    return before === after ? 'same' : /^\d+ \d+$/.test(`${before} ${after}`) ? 'different' : 'unsure'
  }

  return compare(base, head)
}

/** A type that users cannot name may be renamed, but not become two: they may assign one variable to another. */
export function splitDifferences(scope: Scope, base = UNKNOWN, head = UNKNOWN): ApiDifference[] {
  const [was, is] = [scope.resolve(base), scope.opposite.resolve(head)]
  if (!scope.isUnnameable(was) || is.form !== 'name') return []
  const [before, after] = [scope.keyOf(was), scope.opposite.keyOf(is)]
  if (!scope.successors.has(before)) scope.successors.set(before, after)
  const text = 'no longer has the same type as the other names that shared it'
  return scope.successors.get(before) === after ? [] : [{ key: 'split', text }]
}

function worst(verdicts: readonly Likeness[]): Likeness {
  return verdicts.includes('different') ? 'different' : verdicts.includes('unsure') ? 'unsure' : 'same'
}

function sorted(members: readonly Expression[]): Expression[] {
  return members.toSorted((a, b) => (a.name ?? '').localeCompare(b.name ?? ''))
}

function lengthOf(scope: Scope, array: Expression): string | undefined {
  return scope.find({ ...array, form: 'name' })?.value?.text ?? array.name
}

/** It belongs to the module, or to no import that is known, and its declaration was not found. */
function isUnread(scope: Scope, type: Expression): boolean {
  return type.form === 'name' && !scope.find(type) && !/^\/[^?]/.test(scope.homeOf(type))
}

/** Another module's type may be an alias of its namesake, though not across that module's major or API versions. */
function mayBeAlias(was: string, is: string): boolean {
  const isForeign = (home: string): boolean => /^\/[^/]*\./.test(home)
  const unversioned = (home: string): string => home.replace(/[./]v\d\w*/g, '')
  return (isForeign(was) || isForeign(is)) && unversioned(was) !== unversioned(is)
}
