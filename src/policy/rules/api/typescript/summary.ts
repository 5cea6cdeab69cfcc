/** What is kept of a file once it is parsed. A file that a change leaves alone has one summary for both sides. */

/** A dotted name, in scope or in the module `from`. With no names, it is that module. */
export interface Reference {
  readonly names: readonly string[]
  readonly from?: string
}

export type TypeNode = { readonly text: string } & (
  | { readonly kind: 'keyword'; readonly name: string }
  | { readonly kind: 'literal'; readonly name: string; readonly value: string }
  | { readonly kind: 'reference'; readonly target: Reference; readonly parts: readonly TypeNode[] }
  | { readonly kind: 'object'; readonly members: readonly Declaration[] }
  | { readonly kind: 'parameter'; readonly constraint: TypeNode | undefined }
  // Only a compiler can work out a computed type: a conditional or mapped one, `keyof`, `typeof`.
  | { readonly kind: 'union' | 'intersection' | 'tuple' | 'computed'; readonly parts: readonly TypeNode[] }
)

export interface TypeParameterNode {
  readonly name: string
  readonly constraint: TypeNode | undefined
  readonly default: TypeNode | undefined
}

export interface ParameterNode {
  readonly name: string
  readonly isOptional: boolean
  readonly isRest: boolean
  readonly type?: TypeNode
  /** In JavaScript, it may take an argument but promises nothing: it is never used, or it is `arguments`. */
  readonly isIdle?: boolean
}

export interface SignatureNode {
  readonly typeParameters: readonly TypeParameterNode[]
  readonly parameters: readonly ParameterNode[]
  readonly result: TypeNode | undefined
}

export interface Tags {
  readonly isHidden?: boolean
  readonly isExperimental?: boolean
  readonly isDeprecated?: boolean
}

/** Overloads and merged declarations share a name. */
export type Names = Map<string, Declaration[]>

/** The names of the members that have none. */
export const [CALL, CONSTRUCT, INDEX] = ['()', 'new()', '[key]']

/** Anything with a name: a module, an import, a class, one of its members. */
export interface Declaration extends Tags {
  /** In the words of a finding. An `alias` is an import or a re-export; an `assignment` is `module.exports =`. */
  readonly kind:
    | ('module' | 'namespace' | 'object' | 'enum' | 'class' | 'interface' | 'type' | 'function' | 'variable')
    | ('alias' | 'assignment' | 'method' | 'property' | 'enum member' | 'constructor')
  readonly name: string
  readonly line: number
  /** What it is only another name for. */
  readonly target?: Reference
  readonly type?: TypeNode
  readonly typeParameters?: readonly TypeParameterNode[]
  readonly signature?: SignatureNode
  /** Those of its instances. */
  readonly members?: readonly Declaration[]
  readonly extends?: readonly TypeNode[]
  readonly implements?: readonly TypeNode[]
  readonly locals?: Names
  /** What follows its name and a dot: exports, static members, an object's properties. */
  readonly exports?: Names
  /** Whose exports it has too: `export *`, a spread, a base class, or code that cannot be followed. */
  readonly stars?: Declaration[]
  readonly isTypeOnly?: boolean
  readonly isOptional?: boolean
  readonly isProtected?: boolean
  readonly isAbstract?: boolean
  readonly isReadonly?: boolean
  readonly isOverride?: boolean
}

export interface Container extends Declaration {
  readonly locals: Names
  readonly exports: Names
  readonly stars: Declaration[]
}

export interface Module extends Container {
  /** What its exports need from other modules. */
  readonly imports: readonly Reference[]
}

export function declare(names: Names, declaration: Declaration): void {
  if (!names.get(declaration.name)?.push(declaration)) names.set(declaration.name, [declaration])
}

export function namesOf(declarations: Iterable<Declaration>): Names {
  const names: Names = new Map()
  for (const declaration of declarations) declare(names, declaration)
  return names
}

const keywords = new Map<string, TypeNode>()

export function keyword(name: string): TypeNode {
  const node = keywords.get(name) ?? { kind: 'keyword', name, text: name }
  keywords.set(name, node)
  return node
}

export function referencesIn(part: unknown, found: Reference[] = []): Reference[] {
  if (typeof part !== 'object' || part === null) return found
  if ('names' in part) found.push(part as Reference)
  else for (const each of part instanceof Map ? part.values() : Object.values(part)) referencesIn(each, found)
  return found
}
