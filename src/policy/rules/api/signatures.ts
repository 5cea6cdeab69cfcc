import { code } from '../../../core/text.js'
import type { ApiDifference, Language, Mismatch, Parameter, Signature, TypeParameter, WrittenType } from './model.js'

/** Hardly any call passes an optional argument by position after this many others. */
const USUAL_POSITIONS = 3

type Mismatcher<Type extends WrittenType> = Pick<Language<Type>, 'mismatch'>

/** What goes wrong for calls that fit one of the base's signatures. */
export function callDifferences<Type extends WrittenType>(
  base: readonly Signature<Type>[],
  head: readonly Signature<Type>[],
  language: Mismatcher<Type>,
): ApiDifference[] {
  if (base.length > 0 && head.length === 0) return [{ key: 'call', text: 'can no longer be called' }]
  return base.flatMap((was) => {
    const [closest = []] = head.map((is) => signatureDifferences(was, is, language)).sort((a, b) => a.length - b.length)
    // Several overloads together may cover what none does alone.
    return head.length > 1 ? closest.map((difference) => ({ ...difference, isNotice: true })) : closest
  })
}

function signatureDifferences<Type extends WrittenType>(
  base: Signature<Type>,
  head: Signature<Type>,
  language: Mismatcher<Type>,
): ApiDifference[] {
  const hasNames = [...base.parameters, ...head.parameters].some(byName)
  const shape = [...(hasNames ? namedDifferences : positionalDifferences)(base.parameters, head.parameters)]
  // Once parameters have shifted, their types would be compared with their neighbours'.
  const types = (shape.length > 0 ? [] : positions(base.parameters)).flatMap(({ name, type }, at) => {
    const now = positions(head.parameters)[at] ?? restOf(head.parameters, byPosition)
    return typeDifference(
      `type of ${at}`,
      `changes the type of ${code(now?.name ?? name)}`,
      type,
      now?.type,
      'in',
      language,
    )
  })
  const [rest, restNow] = [restOf(base.parameters, byPosition), restOf(head.parameters, byPosition)]
  return [
    ...shape,
    ...types,
    ...typeDifference(
      'type of rest',
      `changes the type of ${code(restNow?.name ?? '')}`,
      rest?.type,
      restNow?.type,
      'in',
      language,
    ),
    ...typeDifference('result', 'changes its result', base.result, head.result, 'out', language),
  ]
}

function* positionalDifferences<Type extends WrittenType>(
  base: readonly Parameter<Type>[],
  head: readonly Parameter<Type>[],
): Generator<ApiDifference> {
  const [was, is] = [positions(base), positions(head)]
  const [rest, restNow] = [restOf(base, byPosition), restOf(head, byPosition)]
  if (was.length > is.length && !restNow) yield* lackedBy(is, was, was.length - is.length).map(removed)
  if (rest && !restNow) yield removed(rest)

  const [needed, neededNow] = [was, is].map((all) => all.findLastIndex(({ isOptional }) => !isOptional) + 1)
  const required = is.slice(0, neededNow)
  if (required.length > (needed ?? 0)) {
    yield* lackedBy(was.slice(0, needed), required, required.length - (needed ?? 0)).map(newlyRequired)
  }
}

/** Which `amount` of `more` are missing from `fewer`: by name where the names tell, else the last. */
function lackedBy<Each extends { readonly name: string }>(
  fewer: readonly Each[],
  more: readonly Each[],
  amount: number,
): Each[] {
  const lacked = more.filter(({ name }) => !fewer.some((other) => other.name === name))
  return (lacked.length >= amount ? lacked : more).slice(-amount)
}

function* namedDifferences<Type extends WrittenType>(
  base: readonly Parameter<Type>[],
  head: readonly Parameter<Type>[],
): Generator<ApiDifference> {
  const [was, is] = [positions(base), positions(head)]
  const called = (all: readonly Parameter<Type>[], name: string): Parameter<Type> | undefined =>
    all.find((each) => each.name === name && !each.isRest)
  const matched = new Set<Parameter<Type> | undefined>()
  let hasShifted = false

  for (const parameter of base) {
    const { name, isRest, isOptional } = parameter
    if (isRest) {
      if (!restOf(head, byName(parameter) ? byName : byPosition)) yield removed(parameter)
      continue
    }
    const at = was.indexOf(parameter)
    const inItsPlace = is[at] && !called(base, is[at].name) ? is[at] : undefined
    const now = byName(parameter) ? (called(head, name) ?? inItsPlace) : (is[at] ?? called(head, name))
    const keepsName = !byName(parameter) || (now?.name === name && byName(now)) || restOf(head, byName)
    const keepsPosition = at < 0 || (now ? is.indexOf(now) === at : restOf(head, byPosition))
    const isRare = isOptional === true && at >= USUAL_POSITIONS
    matched.add(now)

    if (!now && !keepsName) {
      hasShifted ||= at >= 0
      yield removed(parameter)
    } else if (!now && !byName(parameter) && !keepsPosition) yield removed(parameter)
    else if (!keepsName) {
      const text =
        now?.name === name
          ? `takes ${code(name)} only by position`
          : `renames the parameter ${code(name)} to ${code(now?.name ?? '')}`
      yield { key: `name of ${name}`, text }
    } else if (!keepsPosition && !hasShifted) {
      // One new or lost parameter shifts all that follow it, which is one change.
      hasShifted = true
      const text = !now
        ? `no longer has the parameter ${code(name)}`
        : byPosition(now)
          ? `moves the parameter ${code(name)}`
          : `takes ${code(name)} only by name`
      yield { key: `position of ${name}`, text, isNotice: isRare }
    }
    if (now && isOptional && !now.isOptional) yield newlyRequired(now)
  }
  yield* head.filter((each) => !each.isOptional && !each.isRest && !matched.has(each)).map(newlyRequired)
}

function removed({ name }: { readonly name: string }): ApiDifference {
  return { key: `without ${name}`, text: `no longer takes ${code(name)}` }
}

function newlyRequired({ name }: { readonly name: string }): ApiDifference {
  return { key: `requires ${name}`, text: `now requires ${code(name)}` }
}

const byName = ({ passedBy = 'position' }: Parameter<WrittenType>): boolean => passedBy !== 'position'
const byPosition = ({ passedBy }: Parameter<WrittenType>): boolean => passedBy !== 'name'

function positions<Type extends WrittenType>(all: readonly Parameter<Type>[]): Parameter<Type>[] {
  return all.filter((each) => byPosition(each) && !each.isRest)
}

function restOf<Type extends WrittenType>(
  all: readonly Parameter<Type>[],
  isPassed: typeof byName,
): Parameter<Type> | undefined {
  return all.find((each) => each.isRest && isPassed(each))
}

/** The first that is certain, or else the first. */
export function worst(all: readonly (Mismatch | undefined)[]): Mismatch | undefined {
  return all.find((each) => each && !each.isNotice) ?? all.find(Boolean)
}

/** Users' values must fit what the head takes in, and what the head gives out must fit users' code. */
export function typeDifference<Type extends WrittenType>(
  key: string,
  verb: string,
  base: Type | undefined,
  head: Type | undefined,
  direction: 'in' | 'out' | 'both',
  language: Mismatcher<Type>,
): ApiDifference[] {
  if (!base || !head) return []
  const mismatches = [
    direction === 'out' ? undefined : language.mismatch(head, base),
    direction === 'in' ? undefined : language.mismatch(base, head),
  ]
  const mismatch = worst(mismatches)
  if (!mismatch) return []
  const { isNotice, detail, place } = mismatch
  const [from, to] = [code(base.text, 100), code(head.text, 100)]
  const text =
    base.text === head.text
      ? `${verb} (${from}${detail ? `: ${detail}` : ''})`
      : `${verb} from ${from} to ${to}${detail ? ` (${detail})` : ''}`
  return [{ key, text, isNotice, place }]
}

export function typeParameterDifferences<Type extends WrittenType>(
  base: readonly TypeParameter<Type>[],
  head: readonly TypeParameter<Type>[],
  language: Mismatcher<Type>,
): ApiDifference[] {
  const shape = [...positionalDifferences(base, head)].map(({ key, text }) => ({
    key: `type parameter ${key}`,
    text: text.replace('`', 'the type parameter `'),
    // Callers seldom spell out a type that is inferred.
    isNotice: base.length > head.length && base.every(({ isOptional }) => isOptional),
  }))
  if (shape.length > 0) return shape
  return base.flatMap(({ constraint }, at) => {
    const verb = `narrows the type parameter ${code(head[at]?.name ?? '')}`
    return typeDifference(`constraint of ${at}`, verb, constraint, head[at]?.constraint, 'in', language)
  })
}
