import { code } from '../../../../core/text.js'
import type { Mismatch } from '../model.js'
import { best, objectMismatch, worst } from './object-mismatch.js'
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

/** Globals that are known well enough to tell apart, each with the others that it serves as. */
const GLOBALS = new Map<string, string[]>([
  ...['Array', 'Set', 'Map'].flatMap((name): [string, string[]][] => [
    [name, [`Readonly${name}`, 'Iterable']],
    [`Readonly${name}`, ['Iterable']],
  ]),
  ['Promise', ['PromiseLike']],
  ...'PromiseLike Iterable AsyncIterable Date RegExp Error URL Uint8Array Request Response Boolean Number String'
    .split(' ')
    .map((name): [string, string[]] => [name, []]),
])

/** What has been found for a pair of named types. A pair that is still being compared counts as alike. */
const verdicts = new WeakMap<Entity, Map<Entity, Mismatch | undefined>>()

export function mismatch(wanted: ApiType, given: ApiType): Mismatch | undefined {
  if (wanted.hasMembers && given.hasMembers) return undefined
  const { side } = given.scope.program
  const found = new Assignment().check(typeIn(wanted.node, wanted), typeIn(given.node, given))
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

  /** Two versions of a type that is not exported. */
  #declared(wanted: Type, given: Type): Mismatch | undefined {
    const [a, b] = [entityOf(wanted), entityOf(given)]
    if (!a || !b) return undefined
    const known = verdicts.get(a) ?? new Map<Entity, Mismatch | undefined>()
    if (known.has(b)) return known.get(b)
    verdicts.set(a, known.set(b, undefined))
    const base = isHead(given) ? a : b
    const { direction } = Usage.of(base.scope.program).roleOf(base)
    const [inner, innerGiven] = [aliased(wanted), aliased(given)]
    const found = inner || innerGiven ? this.check(inner ?? wanted, innerGiven ?? given) : this.#leaf(wanted, given)
    const verdict =
      found && (direction === 'out') === isHead(given)
        ? { ...found, place: found.place ?? placeOfEntity(isHead(given) ? b : a) }
        : undefined
    if (partsOf(wanted).length + partsOf(given).length > 0) known.delete(b)
    else known.set(b, verdict)
    return verdict
  }

  #typeArguments(wanted: Type, given: Type): Mismatch | undefined {
    const [expected, actual, entity] = [partsOf(wanted), partsOf(given), entityOf(given)]
    if (expected.length !== actual.length) return undefined
    const name = globalName(entity) ?? ''
    const [shape, shapeGiven] = name ? [shapeOf(wanted), shapeOf(given)] : []
    if (shape && shapeGiven && /Pick|Omit|Record|Partial/.test(name) && !this.#hasExportedFirst(wanted, given, name)) {
      return objectMismatch(shape, shapeGiven, isHead(given), true, this.check)
    }
    const isCovariant = GLOBALS.has(name) || /^(Partial|Readonly|Required)$/.test(name)
    if (!isCovariant && !entity?.declarations.length) return undefined
    return worst(
      expected.map((each, at) => {
        const other = actual[at]
        const found = other && this.check(each, other)
        // Which way another generic type uses its argument is not known, so both must fail.
        return found && other && !isCovariant ? best([found, this.check(other, each)]) : found
      }),
    )
  }

  /** `Omit<Options, 'a'>` on both sides changes only as `Options` does, which has its own finding. */
  #hasExportedFirst(wanted: Type, given: Type, name: string): boolean {
    const [[first, keys], [firstGiven, keysGiven]] = [partsOf(wanted), partsOf(given)]
    const entity = firstGiven && entityOf(firstGiven)
    return (
      name !== 'Record' &&
      !!first &&
      !!entity?.declarations.length &&
      isSame(entityOf(first), entity) &&
      keys?.node.text === keysGiven?.node.text
    )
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

/** A type that both sides export under one name has its own findings, and a foreign one has none. */
function isSame(a: Entity | undefined, b: Entity): boolean {
  if (!a) return false
  if (a.declarations.length === 0 && b.declarations.length === 0) return a.name === b.name
  const names = Usage.of(a.scope.program).namesOf(a)
  return Usage.of(b.scope.program)
    .namesOf(b)
    .some((name) => names.includes(name))
}

/** A keyword, a known global, `tuple` or `shape`. Undefined for what cannot be judged. */
function sortOf(type: Type): string | undefined {
  const { node } = type
  if (node.kind === 'keyword' || node.kind === 'literal') return node.name
  if (node.kind === 'tuple') return 'tuple'
  const name = globalName(entityOf(type))
  if (name && GLOBALS.has(name)) return name
  const shape = shapeOf(type)
  return shape && !(node.kind === 'intersection' && shape.unresolved.length > 0) ? 'shape' : undefined
}
