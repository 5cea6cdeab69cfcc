import { code } from '../../../../core/text.js'
import type { Mismatch } from '../model.js'
import { worst } from '../signatures.js'
import { isHidden, type Member, memberType, placeOf, type Shape, signaturesOf } from './shapes.js'
import { CALL, CONSTRUCT, INDEX, type SignatureNode } from './summary.js'
import { bind, type Context, orUndefined, type Type, typeIn } from './types.js'
import { isPassedOn } from './usage.js'

type Check = (wanted: Type, given: Type) => Mismatch | undefined

/** Undefined if any serves, or else the mildest. */
export function best(all: readonly (Mismatch | undefined)[]): Mismatch | undefined {
  return all.includes(undefined) ? undefined : (all.find((each) => each?.isNotice) ?? all[0])
}

/** `isReceived`: the head gives the value to users. `isSameType`: these are two versions of one type. */
export function objectMismatch(
  wanted: Shape,
  given: Shape,
  isReceived: boolean,
  isSameType: boolean,
  check: Check,
): Mismatch | undefined {
  const [base, head] = isReceived ? [wanted, given] : [given, wanted]
  const isUnsure = (shape: Shape, other: Shape): boolean =>
    shape.isOpen || shape.members.has(INDEX) || shape.unresolved.some((each) => !other.unresolved.includes(each))
  const found: (Mismatch | undefined)[] = []

  for (const [name, was] of base.members) {
    if (isHidden(name, was.declarations) || name === 'constructor' || was.declarations[0]?.isProtected) continue
    const is = head.members.get(name)
    const isExperimental = was.declarations.some((each) => each.isExperimental)
    if (is) {
      const inner = isReceived ? memberMismatch(name, was, is, check) : memberMismatch(name, is, was, check)
      const isRequired = !isReceived && was.isOptional && !is.isOptional
      const detail = isRequired
        ? `${code(name)} is now required`
        : (inner?.detail ?? (name === CALL ? undefined : `${code(name)} changes its type`))
      if (inner)
        found.push({
          detail,
          place: inner.place ?? placeOf(is),
          isNotice: inner.isNotice || isExperimental || (isReceived && isHook(was)),
        })
    } else if (name !== INDEX && !isUnsure(head, base)) {
      // An option that is gone fails to compile, or is ignored. A wider type in place of another asks for less.
      if (isReceived || isSameType || was.isOptional) {
        const isNotice = isExperimental || (!isSameType && was.isOptional)
        found.push({ detail: name === CALL ? 'it can no longer be called' : `${code(name)} is removed`, isNotice })
      }
    }
  }
  for (const [name, is] of isReceived || isUnsure(base, head) ? [] : head.members) {
    if (is.isOptional || base.members.has(name) || name === 'constructor' || isPassedOn(is)) continue
    found.push({ detail: name === CALL ? undefined : `${code(name)} is now required`, place: placeOf(is) })
  }
  return worst(found)
}

/** Users write an optional function, and seldom call it. */
function isHook({ isOptional, declarations: [first] }: Member): boolean {
  return isOptional && (first?.signature !== undefined || first?.type?.text.startsWith('(') === true)
}

function memberMismatch(name: string, wanted: Member, given: Member, check: Check): Mismatch | undefined {
  if (name !== CALL && name !== CONSTRUCT) {
    const [expected, actual] = [memberType(wanted), memberType(given)]
    return expected && actual && check(typeIn(expected, wanted), typeIn(actual, given))
  }
  const overloads = signaturesOf(given)
  const found = worst(
    signaturesOf(wanted).map((signature, at) => {
      const compare = (other: SignatureNode): Mismatch | undefined =>
        callMismatch(signature, bind(signature.typeParameters, wanted), other, bind(other.typeParameters, given), check)
      const opposite = overloads[at]
      return opposite && !compare(opposite) ? undefined : best(overloads.map(compare))
    }),
  )
  // Several overloads together may cover what none does alone.
  return found && overloads.length > 1 ? { ...found, isNotice: true } : found
}

function callMismatch(
  wanted: SignatureNode,
  outer: Context,
  given: SignatureNode,
  inner: Context,
  check: Check,
): Mismatch | undefined {
  const isReceived = inner.scope.program.side === 'head'
  const [base, head] = isReceived ? [wanted.parameters, given.parameters] : [given.parameters, wanted.parameters]
  if (![...base, ...head].some(({ isRest }) => isRest)) {
    const lost = base[head.length]
    if (lost) return { detail: `the parameter ${code(lost.name)} is removed` }
    const needed = isReceived && head.find(({ isOptional }, at) => !isOptional && base[at]?.isOptional !== false)
    if (needed) return { detail: `the parameter ${code(needed.name)} is now required` }
  }
  const parameters = wanted.parameters.map((passed, at) => {
    const taken = given.parameters[at]
    if (!passed.type || !taken?.type || passed.isRest !== taken.isRest) return undefined
    return check(
      typeIn(orUndefined(taken.type, taken.isOptional), inner),
      typeIn(orUndefined(passed.type, passed.isOptional), outer),
    )
  })
  return worst([
    ...parameters,
    wanted.result && given.result && check(typeIn(wanted.result, outer), typeIn(given.result, inner)),
  ])
}
