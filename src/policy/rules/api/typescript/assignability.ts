import { code } from '../../../../core/text.js'
import type { Mismatch } from '../model.js'
import { worst } from '../signatures.js'
import { GLOBALS, isSame, sortOf, withOwnParameters } from './identity.js'
import { best, objectMismatch } from './object-mismatch.js'
import { type Entity, placeOfEntity } from './program.js'
import { shapeOf } from './shapes.js'
import {
  type ApiType,
  aliased,
  alternativesOf,
  entityOf,
  globalName,
  partsOf,
  type Type,
  textOf,
  typeIn,
} from './types.js'
import { Usage } from './usage.js'

const MAX_STEPS = 20_000
const MAX_DEPTH = 60
/** What a step costs beside copying one member. */
const STEP = 5
/** In a longer union, the part that differs is named. */
const MAX_SHOWN_PARTS = 4
const [CERTAIN, DOUBTFUL]: [Mismatch, Mismatch] = [{}, { isNotice: true }]

/** What has been found for a pair of named types. A pair that is still being compared counts as alike. */
const verdicts = new WeakMap<Entity, Map<Entity, Mismatch | undefined>>()

export function mismatch(wanted: ApiType, given: ApiType): Mismatch | undefined {
  if (wanted.hasMembers && given.hasMembers) return undefined
  const { side } = given.scope.program
  // That a property becomes optional is for the sake of those who write it.
  const node = (wanted.seldomFrom === 'base' && given.ifPresent) || given.node
  const found = new Assignment().check(typeIn(wanted.node, wanted), typeIn(node, given))
  return found && (wanted.seldomFrom ?? given.seldomFrom) === side ? { ...found, isNotice: true } : found
}

const isHead = ({ scope }: Pick<Type, 'scope'>): boolean => scope.program.side === 'head'
const keywordOf = ({ node }: Type): string => (node.kind === 'keyword' ? node.name : '')

/** Whether a value of one type serves as another. What cannot be told is taken to serve. */
class Assignment {
  readonly #alternatives = new Map<Type, ReturnType<typeof alternativesOf> & { readonly values: ReadonlySet<string> }>()
  #steps = 0
  #depth = 0

  readonly check = (wanted: Type, given: Type): Mismatch | undefined => {
    if (this.#steps++ > MAX_STEPS || this.#depth > MAX_DEPTH) return undefined
    given.scope.program.spend(STEP)
    this.#depth++
    const found = this.#compare(wanted, given)
    this.#depth--
    return found
  }

  #compare(wanted: Type, given: Type): Mismatch | undefined {
    const { leaves, aliases, values } = this.#alternativesOf(wanted)
    const { node } = given
    if (node.kind === 'literal' && values.has(node.value)) return undefined
    if (node.kind === 'union') return this.#union(wanted, partsOf(given))

    // `A & B` on both sides changes only as `A` or `B` does.
    const [parts, partsGiven] = [partsOf(wanted), partsOf(given)]
    const areAlike =
      node.kind === 'intersection' && wanted.node.kind === node.kind && parts.length === partsGiven.length
    if (areAlike && !worst(pairs(parts, partsGiven, this.check))) return undefined

    const entity = entityOf(given)
    const named = entity ? [...aliases, ...leaves].filter((each) => each.node.kind === 'reference') : []
    const same = named.filter((each) => entity && isSame(entityOf(each), entity))
    if (same.length > 0) return best(same.map((each) => this.#typeArguments(each, given)))
    const namesake = named.find((each) => entityOf(each)?.name === entity?.name)
    if (namesake && !this.#declared(namesake, given)) return undefined

    const inner = aliased(given)
    if (namesake) return leaves.length > 1 && inner ? this.check(wanted, inner) : this.#declared(namesake, given)
    if (inner) return this.check(wanted, inner)
    const found = best(leaves.map((leaf) => this.#leaf(leaf, given)))
    return leaves.length > 1 && found ? { isNotice: found.isNotice } : found
  }

  #union(wanted: Type, parts: readonly Type[]): Mismatch | undefined {
    const found = parts.map((part) => this.check(wanted, part))
    // One more kind of event or code seldom hurts those who receive it, as a new `undefined` does.
    const isNewCase = (part: Type, at: number): boolean => isHead(part) && !keywordOf(part) && !found[at]?.detail
    const hasOldCase = parts.some((part, at) => !found[at] && !['undefined', 'null'].includes(keywordOf(part)))
    return worst(
      parts.map((part, at) => {
        const each = found[at]
        if (!each) return undefined
        const text = code(textOf(part.node), 60)
        const which = isHead(part) ? `it may now be ${text}` : `it may no longer be ${text}`
        const detail = each.detail ?? (parts.length > MAX_SHOWN_PARTS ? which : undefined)
        return { ...each, detail, isNotice: each.isNotice || (hasOldCase && isNewCase(part, at)) }
      }),
    )
  }

  /** Two versions of a type that is not exported. They are compared once, whatever their type arguments. */
  #declared(wanted: Type, given: Type): Mismatch | undefined {
    const [a, b] = [entityOf(wanted), entityOf(given)]
    if (!a || !b) return undefined
    const known = verdicts.get(a) ?? new Map<Entity, Mismatch | undefined>()
    if (!known.has(b)) {
      verdicts.set(a, known.set(b, undefined))
      const [base, head] = isHead(given) ? [a, b] : [b, a]
      const isUsual = (Usage.of(base.scope.program).roleOf(base).direction === 'out') === isHead(given)
      const [generic, genericGiven] = [withOwnParameters(wanted, a), withOwnParameters(given, b)]
      const [inner, innerGiven] = [aliased(generic), aliased(genericGiven)]
      const compare = inner || innerGiven ? this.check : this.#leaf.bind(this)
      const found = isUsual ? compare(inner ?? generic, innerGiven ?? genericGiven) : undefined
      known.set(b, found && { ...found, place: found.place ?? placeOfEntity(head) })
    }
    return known.get(b) ?? this.#typeArguments(wanted, given)
  }

  #typeArguments(wanted: Type, given: Type): Mismatch | undefined {
    const [expected, actual, entity] = [partsOf(wanted), partsOf(given), entityOf(given)]
    const name = globalName(entity) ?? ''
    const isUtility = /^(Pick|Omit|Record|Partial|Required|Readonly)$/.test(name)
    if (expected.length !== actual.length || !(isUtility || GLOBALS.has(name) || entity?.declarations.length))
      return undefined
    const forward = pairs(expected, actual, this.check)
    if (GLOBALS.has(name)) return worst(forward)
    if (!isUtility) {
      // Which way a generic type uses its argument is not known, so both must fail.
      return worst(
        pairs(actual, expected, (other, each, at) => forward[at] && best([forward[at], this.check(other, each)])),
      )
    }
    // `Omit<Options, 'a'>` on both sides changes only as `Options` does, which has its own finding.
    if (
      !worst(forward) &&
      !pairs(actual, expected, (other, each, at) =>
        at === Number(name !== 'Record') ? this.check(other, each) : undefined,
      ).some(Boolean)
    )
      return undefined
    const [shape, shapeGiven] = [shapeOf(wanted), shapeOf(given)]
    return shape && shapeGiven && objectMismatch(shape, shapeGiven, isHead(given), true, this.check)
  }

  #leaf(wanted: Type, given: Type): Mismatch | undefined {
    if (this.#steps++ > MAX_STEPS) return undefined
    given.scope.program.spend(1)
    const [want, give] = [keywordOf(wanted), keywordOf(given)]
    if (want === 'any') return give === 'unknown' && isHead(given) ? DOUBTFUL : undefined
    if (want === 'unknown' || want === 'void' || give === 'never') return undefined
    if (give === 'any') return isHead(given) ? undefined : DOUBTFUL
    if (wanted.node.kind === 'parameter' || given.node.kind === 'parameter') return this.#parameter(wanted, given)

    const [a, b] = [sortOf(wanted), sortOf(given)]
    if (!a || !b)
      return !a && (give === 'undefined' || give === 'null') && wanted.node.kind === 'reference' ? DOUBTFUL : undefined
    if (wanted.node.kind === 'literal')
      return given.node.kind === 'literal' && given.node.value === wanted.node.value ? undefined : CERTAIN
    if (want)
      return want === b ||
        (want === 'object' && !give && given.node.kind !== 'literal') ||
        (want === 'undefined' && give === 'void')
        ? undefined
        : CERTAIN
    if (a === 'tuple' || b === 'tuple') return this.#tuple(wanted, given, a, b)
    if (GLOBALS.has(a)) {
      if (b === 'shape') return /Iterable|Like|Error/.test(a) || shapeOf(given)?.unresolved.length ? undefined : CERTAIN
      if (a.toLowerCase() === b || (a === 'Iterable' && /string|Array$/.test(b) && !partsOf(given)[0])) return undefined
      return GLOBALS.get(b)?.includes(a) ? this.#typeArguments(wanted, given) : CERTAIN
    }
    const [shape, shapeGiven] = [shapeOf(wanted), shapeOf(given)]
    if (!shape) return undefined
    if (!shapeGiven) {
      const accepts = shape.members.size === 0 && !['null', 'undefined', 'void', 'unknown'].includes(give)
      return accepts ? undefined : GLOBALS.has(b) && b !== 'Promise' && !isHead(given) ? DOUBTFUL : CERTAIN
    }
    const [entity, entityGiven] = [entityOf(wanted), entityOf(given)]
    const found = objectMismatch(shape, shapeGiven, isHead(given), entity?.name === entityGiven?.name, this.check)
    // Users pass on what the library made, which has changed along with it.
    const isPassedOn =
      !isHead(given) &&
      entityGiven?.declarations.length &&
      Usage.of(given.scope.program).roleOf(entityGiven).direction === 'out'
    return found && isPassedOn ? { ...found, isNotice: true } : found
  }

  /** Users' code holds for any value of the base's type parameters. The head's are inferred to fit it. */
  #parameter(wanted: Type, given: Type): Mismatch | undefined {
    const [base, head] = isHead(given) ? [wanted, given] : [given, wanted]
    if (head.node.kind === 'parameter' || base.node.kind !== 'parameter' || !sortOf(head)) return undefined
    if (base === given && base.node.constraint) return this.check(wanted, typeIn(base.node.constraint, base))
    return head.node.kind === 'intersection' || shapeOf(head) ? DOUBTFUL : CERTAIN
  }

  #tuple(wanted: Type, given: Type, a: string, b: string): Mismatch | undefined {
    const [expected, actual] = [partsOf(wanted), partsOf(given)]
    if (a === 'shape' || b === 'shape') return DOUBTFUL
    if (b !== 'tuple' || (a === 'tuple' ? expected.length !== actual.length : !/Array|^Iterable/.test(a)))
      return CERTAIN
    return worst(actual.map((part, at) => this.check(expected[a === 'tuple' ? at : 0] ?? part, part)))
  }

  #alternativesOf(type: Type): ReturnType<typeof alternativesOf> & { readonly values: ReadonlySet<string> } {
    const known = this.#alternatives.get(type)
    if (known) return known
    const all = alternativesOf(type)
    const found = {
      ...all,
      values: new Set(all.leaves.flatMap(({ node }) => (node.kind === 'literal' ? [node.value] : []))),
    }
    this.#steps += all.leaves.length / 10
    this.#alternatives.set(type, found)
    return found
  }
}

function pairs(
  first: readonly Type[],
  second: readonly Type[],
  compare: (a: Type, b: Type, at: number) => Mismatch | undefined,
): (Mismatch | undefined)[] {
  return first.map((each, at) => second[at] && compare(each, second[at], at))
}
