import { code } from '../../../../core/text.js'
import type { ApiDifference, ApiSymbol, Signature, TypeParameter } from '../model.js'
import { typeDifference } from '../signatures.js'
import { mismatch } from './assignability.js'
import { type Member, memberType, shapeOf, signaturesOf } from './shapes.js'
import { CALL, keyword, type SignatureNode, type TypeNode, type TypeParameterNode } from './summary.js'
import { type ApiType, bind, type Context, entityOf, globalName, orUndefined, textOf, typeIn } from './types.js'

type WithDefault = TypeParameter<ApiType> & { readonly default?: ApiType }

export function apiType(node: TypeNode, { scope, bindings }: Context): ApiType {
  return { node, scope, bindings, text: textOf(node) }
}

/** How a function, a method or a value of a function's type is called. Undefined for anything else. */
export function callsOf(member: Member): Pick<ApiSymbol<ApiType>, 'signatures' | 'typeParameters'> | undefined {
  const node = signaturesOf(member).length > 0 ? undefined : memberType({ ...member, isOptional: false })
  const shape = node && shapeOf(typeIn(node, member))
  const callable =
    shape?.members.size === 1 && shape.unresolved.length === 0 ? shape.members.get(CALL) : node ? undefined : member
  const all = callable ? signaturesOf(callable) : []
  const [first] = all
  if (!callable || !first) return undefined
  return {
    signatures: all.map((each) => signatureOf(each, callable)),
    typeParameters: all.length > 1 ? undefined : typeParametersOf(first.typeParameters, callable, true),
  }
}

export function signatureOf({ typeParameters, parameters, result }: SignatureNode, outer: Context): Signature<ApiType> {
  const context = bind(typeParameters, outer)
  return {
    parameters: parameters
      .filter(({ isIdle }) => !isIdle || outer.scope.program.side === 'head')
      .map(({ name, isOptional, isRest, type }) => {
        const isList = type && /^(Readonly)?Array$/.test(globalName(entityOf(typeIn(type, context))) ?? '')
        const node = !isRest ? type : isList && type.kind === 'reference' ? type.parts[0] : undefined
        return {
          name,
          isOptional,
          isRest,
          type: node && { ...apiType(node, context), node: orUndefined(node, isOptional && !isRest) },
        }
      }),
    result: result && apiType(result, context),
  }
}

export function typeParametersOf(
  all: readonly TypeParameterNode[],
  outer: Context,
  areInferred: boolean,
): WithDefault[] {
  const context = bind(all, outer)
  return all.map(({ name, constraint, default: fallback }) => ({
    name,
    constraint: apiType(constraint ?? keyword('unknown'), context),
    isOptional: areInferred || fallback !== undefined,
    default: fallback && !areInferred ? apiType(fallback, context) : undefined,
  }))
}

/** Users who leave out a type argument get its default. */
export function narrowedDefaults(base: ApiSymbol<ApiType>, head: ApiSymbol<ApiType>): ApiDifference[] {
  const [was, is]: (readonly WithDefault[] | undefined)[] = [base.typeParameters, head.typeParameters]
  return (was ?? []).flatMap(({ name, default: before }, at) => {
    if (is?.[at]?.name !== name) return []
    const widest = before?.text === 'any' ? { ...before, node: keyword('unknown') } : before
    const verb = `changes the default of ${code(name)}`
    return typeDifference(`default of ${at}`, verb, widest, is[at].default, 'in', { mismatch })
  })
}
