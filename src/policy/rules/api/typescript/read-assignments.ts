import type * as Babel from '@babel/types'
import { dottedName, lineOf, type Source, tagsOf, textOf } from './read-types.js'
import { readStar, readValue } from './read-values.js'
import { type Container, type Declaration, declare, namesOf } from './summary.js'

/** The object that code may add to: `a[name] =`, `a.b =`, or the first argument of a call such as `Object.assign`. */
const EXTENDED =
  /(?<![\w$.])([\w$]{1,80})(?:\.prototype)?(?:\[[^\]\n]{1,80}\]|\.[\w$]+)\s*=[^=]|\(\s*([\w$]+)(?:\.prototype)?\s*,/g

/** `module.exports = value`, or `export = value`. */
export function assignModule(value: Declaration, module: Container): void {
  const kind = value.target ? 'assignment' : value.kind
  module.stars.push({ ...value, kind, name: value.target || kind === 'variable' ? value.name : 'default' })
  const isCollection = kind === 'object' || (value.target?.from !== undefined && value.target.names.length === 0)
  if (!isCollection) module.exports.set('default', [{ ...value, kind, name: 'default' }])
}

/** Reads `exports.a = b.c = value` and its like, and returns the value. `local` is a variable that takes it too. */
export function readAssignments(
  node: Babel.Node | null | undefined,
  statement: Babel.Node,
  container: Container,
  source: Source,
  local?: string,
): Babel.Node | null | undefined {
  if (node?.type !== 'AssignmentExpression' || node.operator !== '=') return node
  const value = readAssignments(node.right, statement, container, source, local)
  const written = dottedName(node.left)
  if (!written) readUnknownCode(node, container, source)
  if (!written || !value) return value

  const isModule = written[0] === 'module' && written[1] === 'exports'
  const [owner = '', ...path] = isModule ? written.slice(1) : written
  const named = { name: path.at(-1) ?? readStar(value, source).name, line: lineOf(node), ...tagsOf(statement) }
  const read = (): Declaration =>
    local ? { ...named, kind: 'alias', target: { names: [local] } } : readValue(value, named, source)

  if (owner === 'exports' && path.length === 0 && isModule) assignModule(read(), container)
  else if (owner === 'exports' && path.length === 1) container.exports.set(named.name, [read()])
  else if (path.length > 0) {
    const [names, name, rest] =
      owner === 'exports' ? [container.exports, path[0] ?? '', path.slice(1)] : [container.locals, owner, path]
    if (names.has(name)) declare(names, { kind: 'object', name, line: named.line, ...addition(rest, read()) })
  }
  return value
}

function addition(path: readonly string[], value: Declaration): Partial<Declaration> {
  if (path[0] !== 'prototype') return path.length === 1 ? { exports: namesOf([value]) } : {}
  if (path.length === 1 && (value.kind !== 'object' || value.stars?.length))
    return { stars: [{ ...value, name: 'prototype' }] }
  const members = path.length === 1 ? [...(value.exports?.values() ?? [])].flat() : path.length === 2 ? [value] : []
  return {
    members: members.map(({ name, line, signature, isHidden, isDeprecated, isExperimental }) => ({
      kind: signature ? 'method' : 'property',
      name,
      line,
      signature,
      isHidden,
      isDeprecated,
      isExperimental,
    })),
  }
}

/** A loop, a call or a wrapper may define any name on what it touches. */
export function readUnknownCode(node: Babel.Node, container: Container, source: Source): void {
  const text = textOf(node, source)
  const [star, line] = [{ ...readStar(node, source), target: undefined }, lineOf(node)]
  if (/\bexports\b/.test(text) && !text.includes('__esModule')) container.stars.push(star)
  for (const name of new Set(Array.from(text.matchAll(EXTENDED), (match) => match[1] ?? match[2] ?? ''))) {
    if (container.locals.has(name)) declare(container.locals, { kind: 'object', name, line, stars: [star] })
  }
}
