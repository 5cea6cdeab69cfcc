import type { Entity } from './program.js'
import { shapeOf } from './shapes.js'
import type { TypeNode } from './summary.js'
import { entityOf, globalName, type Type } from './types.js'
import { Usage } from './usage.js'

/** Globals that are known well enough to tell apart, each with the others that it serves as. */
export const GLOBALS = new Map<string, string[]>([
  ...['Array', 'Set', 'Map'].flatMap((name): [string, string[]][] => [
    [name, [`Readonly${name}`, 'Iterable']],
    [`Readonly${name}`, ['Iterable']],
  ]),
  ['Promise', ['PromiseLike']],
  ...'PromiseLike Iterable AsyncIterable Date RegExp Error URL Uint8Array Request Response Boolean Number String'
    .split(' ')
    .map((name): [string, string[]] => [name, []]),
])

/** A type that both sides export under one name has its own findings, and a foreign one has none. */
export function isSame(a: Entity | undefined, b: Entity): boolean {
  if (!a) return false
  if (a.declarations.length === 0 && b.declarations.length === 0) return a.name === b.name
  const names = Usage.of(a.scope.program).namesOf(a)
  const others = Usage.of(b.scope.program).namesOf(b)
  // Where only its entry point or package is renamed, that is the one finding.
  const isInPlace = names.length > 0 && others.length > 0 && a.name === b.name && a.scope.path === b.scope.path
  return isInPlace || others.some((name) => names.includes(name))
}

/** A keyword, a known global, `tuple` or `shape`. Undefined for what cannot be judged. */
export function sortOf(type: Type): string | undefined {
  const { node } = type
  if (node.kind === 'keyword' || node.kind === 'literal') return node.name
  if (node.kind === 'tuple') return 'tuple'
  const name = globalName(entityOf(type))
  if (name && GLOBALS.has(name)) return name
  const shape = shapeOf(type)
  return shape && !(node.kind === 'intersection' && shape.unresolved.length > 0) ? 'shape' : undefined
}

/** `Box<T>` for `Box<string>`. */
export function withOwnParameters(type: Type, { declarations }: Entity): Type {
  const parameters = declarations.find(({ typeParameters }) => typeParameters)?.typeParameters ?? []
  const parts = parameters.map(({ name }): TypeNode => ({ kind: 'parameter', constraint: undefined, text: name }))
  return type.node.kind === 'reference' ? { ...type, node: { ...type.node, parts } } : type
}
