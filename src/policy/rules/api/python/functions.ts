import type { Node } from 'web-tree-sitter'
import type { Parameter, WrittenType } from '../model.js'
import type { Callable, Property } from './declarations.js'
import { marksOf } from './marks.js'
import { childrenOf, docstringOf, field, lineOf } from './syntax.js'

/** Decorators that are known to leave a signature alone. */
const TRANSPARENT =
  /^(\w+\.)*(staticmethod|classmethod|abstract\w+|overload|override|final|no_type_check|(lru_)?cache|deprecated|(async)?contextmanager|runtime_checkable|total_ordering|unique|dataclass_transform|experimental|beta)(\(|$)/
/** Decorators after which a framework calls the function, and users do not. */
const REGISTERS = /^[\w.]*\b(command|group|option|argument|callback|route|fixture|hookimpl|\w*validator|register)(\(|$)/
/** Comparing two signatures takes quadratic time. */
const MAX_PARAMETERS = 500
const AWAITABLE = /Await|Corout|Future|Task|Async|Deferred|ContextManager/

const NONE: readonly string[] = []
const MAX_RECENT = 2000
const recent = new Map<string, Callable['signatures']>()

export function unknownDecorators(decorators: readonly string[]): readonly string[] {
  const unknown = decorators.filter((decorator) => !TRANSPARENT.test(decorator))
  return unknown.length > 0 ? unknown : NONE
}

/** A file's two sides have mostly the same signatures, which are the bulk of what is kept. */
function shared(parameters: readonly Parameter<WrittenType>[]): Callable['signatures'] {
  const key = JSON.stringify([{ parameters }])
  if (recent.size >= MAX_RECENT) recent.clear()
  // Parsed again, since a name that is cut from a file keeps all of its text alive.
  const signatures = recent.get(key) ?? (JSON.parse(key) as Callable['signatures'])
  if (key.length <= MAX_RECENT) recent.set(key, signatures)
  return signatures
}

/** Undefined if they say nothing of users' calls. */
export function signaturesOf({ decorators, signatures }: Callable): Callable['signatures'] | undefined {
  const isTooLong = signatures.flatMap(({ parameters }) => parameters).length > MAX_PARAMETERS
  return isTooLong || decorators.some((decorator) => REGISTERS.test(decorator)) ? undefined : signatures
}

export function functionOf(node: Node, decorators: readonly string[], isMethod: boolean): Callable | Property {
  const has = (pattern: RegExp): boolean => decorators.some((decorator) => pattern.test(decorator.split('(')[0] ?? ''))
  const [name, body] = [field(node, 'name')?.text ?? '', field(node, 'body')]
  const [line, isAbstract] = [lineOf(node), has(/\babstract(\w*method|property)$/)]
  const { isDeprecated, isExperimental, isInternal } = marksOf(docstringOf(body), decorators, body?.text)
  if (isMethod && has(/(property|\.(setter|getter|deleter)|\breify|cached_attribute)$/i)) {
    return {
      kind: 'property',
      line,
      isAbstract,
      isDeprecated,
      isExperimental,
      isInternal,
      isWritable: has(/cached|reify/) ? undefined : has(/\.setter$/),
    }
  }

  const isStatic = has(/staticmethod$/) && name !== '__new__'
  const all = parametersOf(field(node, 'parameters'))
  const parameters = isMethod && !isStatic && !all[0]?.isRest ? all.slice(1) : all
  // The interpreter passes an operator's arguments by position.
  const isOperator = isMethod && /^__(?!(init|new|call)__)\w+__$/.test(name)
  const isAsync = node.firstChild?.type === 'async'
  return {
    kind: 'function',
    line,
    isAbstract,
    isDeprecated,
    isExperimental,
    isInternal,
    signatures: shared(withoutPrivate(isOperator ? parameters.map(byPosition) : parameters)),
    isAsync: isAsync || (AWAITABLE.test(field(node, 'return_type')?.text ?? '') ? undefined : false),
    decorators: unknownDecorators(decorators),
    needsInstance: isMethod && !isStatic && !has(/classmethod$/),
    isOverload: has(/\boverload$/),
  }
}

function parametersOf(list: Node | undefined): Parameter<WrittenType>[] {
  let parameters: Parameter<WrittenType>[] = []
  let passedBy: 'either' | 'name' = 'either'
  for (const node of childrenOf(list)) {
    const isOptional = node.type.endsWith('default_parameter')
    const name =
      (isOptional ? field(node, 'name') : node.type === 'typed_parameter' ? node.firstChild : node)?.text ?? ''
    if (name === '/') parameters = parameters.map(byPosition)
    else if (name.startsWith('**')) parameters.push({ name, passedBy: 'name', isRest: true })
    else if (name.startsWith('*')) {
      if (name !== '*') parameters.push({ name, passedBy: 'position', isRest: true })
      passedBy = 'name'
    } else parameters.push({ name, passedBy, isOptional })
  }
  return parameters
}

function byPosition(parameter: Parameter<WrittenType>): Parameter<WrittenType> {
  return parameter.passedBy === 'either' ? { ...parameter, passedBy: 'position' } : parameter
}

/** `__x` is the old spelling of a positional-only parameter, and an optional `_x` is the library's own. */
export function withoutPrivate(parameters: readonly Parameter<WrittenType>[]): Parameter<WrittenType>[] {
  const isOwn = ({ name, isOptional }: Parameter<WrittenType>): boolean => Boolean(isOptional) && /^_(?!_)/.test(name)
  const last = parameters.findLastIndex((each) => !isOwn(each) && each.passedBy !== 'name')
  return parameters
    .filter((each, at) => at < last || !isOwn(each))
    .map((each) => (/^_(?!_\w+__$)/.test(each.name) ? byPosition(each) : each))
}
