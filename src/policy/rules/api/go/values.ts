import { code } from '../../../../core/text.js'
import { type Expression, UNKNOWN } from '../../../formats/go/expressions.js'
import type { Declaration } from '../../../formats/go/file.js'
import type { ApiDifference, ApiSymbol, Consequence, Signature } from '../model.js'
import { splitDifferences } from './identity.js'
import type { Member } from './members.js'
import type { GoType } from './mismatch.js'
import type { Scope } from './scope.js'

export interface GoSymbol extends ApiSymbol<GoType> {
  /** What only Go has to compare with the head's symbol. */
  readonly differences?: (head: GoSymbol) => Iterable<ApiDifference>
  readonly declaration?: Declaration
}

type Trait = readonly [key: string, text: string, isNotice?: boolean]

export function consequences(...all: readonly (Trait | false | undefined)[]): Map<string, Consequence> {
  return new Map(all.flatMap((each) => (each ? [[each[0], { text: each[1], isNotice: each[2] }] as const] : [])))
}

export function goType(scope: Scope, expression: Expression, use: GoType['use']): GoType {
  const { form, name, text } = expression
  return { text: form === 'untyped' ? `untyped ${name}` : text, expression, scope, use }
}

/** A function, variable or constant. */
export function valueSymbol(scope: Scope, declaration: Declaration): GoSymbol {
  const { kind, file, line, typeParameters = [] } = declaration
  const found = scope.typeOf(declaration)
  // A variable takes an untyped constant's default type.
  const type =
    found.form === 'untyped' && kind === 'variable' ? { ...found, form: 'name', text: found.name ?? '' } : found
  const isInferred = (at: number, { form, name, parts }: Expression): boolean =>
    (form === 'parameter' && name === String(at)) || parts.some((part) => isInferred(at, part))
  return {
    kind,
    declaration,
    place: { path: file.path, line },
    ...(kind === 'function' ? callable(scope, type, false) : { type: goType(scope, type, 'exact') }),
    typeParameters: typeParameters.map((constraint, at) => ({
      name: constraint.label ?? '',
      constraint: goType(scope, constraint, 'constraint'),
      isOptional: [type.parts[0] ?? UNKNOWN, ...typeParameters].some((each) => isInferred(at, each)),
    })),
    traits: consequences(
      ['value', 'is now a type'],
      kind === 'variable' && ['variable', 'is no longer a variable'],
      kind === 'constant' && ['constant', 'is no longer a constant'],
    ),
    differences: (head) => [...valueDifferences(scope, declaration, head), ...variadicDifferences(type, head)],
    // `var Old = other.New` may keep a function that moved, though not a generic one.
    ...(kind === 'variable' && { typeParameters: undefined }),
  }
}

interface Owner {
  readonly isImplemented: boolean
  /** Most of its methods need a pointer already, so hardly anyone holds it by value. */
  readonly isUsedByPointer: boolean
}

export function memberSymbol(scope: Scope, member: Member, { isImplemented, isUsedByPointer }: Owner): GoSymbol {
  const { kind, type, file, line, needsPointer, through } = member
  const place = { path: file?.path ?? '', line }
  if (kind === 'field') {
    const traits = consequences(
      ['field', 'is now a method'],
      through.length === 0 && ['literal', 'can no longer be set in a struct literal'],
    )
    return { kind, place, type: goType(scope, type, 'exact'), traits }
  }
  return {
    kind: 'method',
    place,
    ...callable(scope, type, isImplemented),
    traits: consequences(
      ['method', 'is now a field'],
      !needsPointer && ['value', 'now needs a pointer receiver', isUsedByPointer],
    ),
    differences: (head) => (isImplemented ? [] : variadicDifferences(type, head)),
  }
}

function callable(scope: Scope, type: Expression, isImplemented: boolean): Partial<GoSymbol> {
  const [parameters, results] = type.parts
  if (type.form !== 'func' || !parameters || !results) return {}
  const use = isImplemented ? 'exact' : 'passed'
  const signature: Signature<GoType> = {
    parameters: parameters.parts.map((each) => ({
      name: each.label && each.label !== '_' ? each.label : each.text,
      isRest: each.form === '...',
      type: goType(scope, each.form === '...' ? (each.parts[0] ?? UNKNOWN) : each, use),
    })),
    result: goType(scope, results, use),
  }
  return { signatures: [signature], isImplemented }
}

function variadicDifferences(type: Expression, head: GoSymbol): ApiDifference[] {
  const [was, is] = [type.parts[0]?.parts ?? [], head.signatures?.[0]?.parameters ?? []]
  const last = is.at(-1)
  if (type.form !== 'func' || !last?.isRest || was.at(-1)?.form === '...') return []
  const isAdded = is.length > was.length
  const text = isAdded ? `gains the variadic parameter ${code(last.name)}` : `makes ${code(last.name)} variadic`
  return [{ key: 'variadic', text, isNotice: isAdded }]
}

function* valueDifferences(scope: Scope, base: Declaration, { declaration }: GoSymbol): Generator<ApiDifference> {
  if (base.kind === 'function' && declaration?.kind === 'constant') yield { key: 'call', text: 'is now a constant' }
  if (base.kind === 'variable' && declaration) yield* splitDifferences(scope, base.type, declaration.type)
  if (base.kind !== 'constant' || declaration?.kind !== 'constant' || /version/i.test(base.name)) return
  const [was, is] = [literalOf(base), literalOf(declaration)]
  if (was === undefined || is === undefined || was === is || scope.typeOf(base).form === 'unknown') return
  yield { key: 'value', text: `changes its value from ${code(was, 60)} to ${code(is, 60)}`, isNotice: true }
}

function literalOf({ value, iota }: Declaration): string | undefined {
  if (iota !== undefined) return value?.text.replace(/\biota\b/g, String(iota))
  return value && (value.form === 'untyped' || /^-\d+$/.test(value.text)) ? value.text : undefined
}
