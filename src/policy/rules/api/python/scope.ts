import type { Node } from 'web-tree-sitter'
import { FormatError } from '../../../formats/format-error.js'
import type { Binding, Class, Import, Value } from './declarations.js'
import { functionOf, unknownDecorators } from './functions.js'
import { marksOf } from './marks.js'
import { childrenOf, docstringOf, dottedName, field, lineOf, quotedNames, targetsOf } from './syntax.js'

const MAX_DEPTH = 60
const MAX_OVERLOADS = 50
const LITERAL = /^(integer|float|true|false|(concatenated_)?string|list|tuple|set|dictionary)$/
/** Values that a module makes for its own use. */
const PLUMBING = /^(\w+\.)*(TypeVar|ParamSpec|TypeVarTuple|get_?[lL]ogger)\(/
const FIELD_CALL = /^(\w+\.)*(field|ib|attrib)\(/

interface Context {
  readonly depth: number
  readonly isConditional?: boolean
  /** In a loop or a `with`, whose variables are mostly temporary. */
  readonly isScratch?: boolean
  readonly isTypeOnly?: boolean
}

/** The names that the statements of a module or a class bind. */
export class Scope {
  readonly bindings = new Map<string, Binding>()
  readonly stars: Import[] = []
  /** Every definition of a function, and every expression or assignment, in any branch. */
  readonly functions: Node[] = []
  readonly expressions: Node[] = []
  #isKeywordOnly = false

  constructor(
    body: Node | undefined,
    private readonly isClass = false,
    depth = 0,
  ) {
    for (const statement of childrenOf(body)) this.#read(statement, { depth })
  }

  #read(node: Node, context: Context, decorators: readonly string[] = []): void {
    if (context.depth > MAX_DEPTH) throw new FormatError('its blocks are nested too deeply', lineOf(node))
    const { type } = node
    const inner = { ...context, depth: context.depth + 1, isConditional: true }
    if (type === 'decorated_definition') {
      const parts = childrenOf(node)
      const written = parts.slice(0, -1).map((each) => each.firstNamedChild?.text.replace(/\s+|,\s*(?=\))/g, '') ?? '')
      for (const definition of parts.slice(-1)) this.#read(definition, context, written)
    } else if (type === 'function_definition') {
      this.functions.push(node)
      this.#bind(field(node, 'name')?.text, functionOf(node, decorators, this.isClass), context)
    } else if (type === 'class_definition') {
      this.#bind(field(node, 'name')?.text, classOf(node, decorators, inner.depth), context)
    } else if (type === 'import_statement' || type === 'import_from_statement') this.#import(node, context)
    else if (type === 'expression_statement') for (const each of childrenOf(node)) this.#assign(each, context)
    else if (type === 'type_alias_statement') {
      this.#bind(field(node, 'left')?.text.split('[')[0]?.trim(), { kind: 'value', line: lineOf(node) }, context)
    } else if (type === 'delete_statement' && !context.isConditional) {
      for (const { text } of targetsOf(childrenOf(node)[0])) this.bindings.delete(text)
    } else if (type === 'if_statement') this.#branch(node, inner)
    else if (/^(block|(try|with|for|while|match)_statement|(elif|else|except|finally|case)_clause)$/.test(type)) {
      const isScratch = context.isScratch || /^(with|for|while)_/.test(type)
      for (const child of childrenOf(node)) this.#read(child, { ...inner, isScratch })
    }
  }

  #branch(node: Node, context: Context): void {
    const condition = field(node, 'condition')?.text ?? ''
    const isTypeOnly = context.isTypeOnly || /^(\w+\.)?(TYPE_CHECKING|MYPY)$/.test(condition)
    const consequence = field(node, 'consequence')
    if (consequence && !/^__name__\s*==/.test(condition)) this.#read(consequence, { ...context, isTypeOnly })
    for (const alternative of node.childrenForFieldName('alternative')) this.#read(alternative, context)
  }

  #import(node: Node, context: Context): void {
    const from = field(node, 'module_name')?.text.replace(/\s/g, '')
    if (from && node.lastChild?.type === 'wildcard_import') {
      this.stars.push({ kind: 'import', module: from, line: lineOf(node) })
    }
    for (const each of node.childrenForFieldName('name')) {
      const [name, alias] = [(field(each, 'name') ?? each).text, field(each, 'alias')?.text]
      const bound = alias ?? name.split('.')[0] ?? name
      const source = from ? { module: from, name } : { module: alias ? name : bound }
      this.#bind(bound, { kind: 'import', ...source, isExplicit: alias === name, line: lineOf(each) }, context)
    }
  }

  #assign(node: Node, context: Context): void {
    if (node.type !== 'string') this.expressions.push(node)
    const targets: Node[] = []
    let right: Node | undefined = node
    for (; right?.type === 'assignment'; right = field(right, 'right')) {
      for (const target of targetsOf(field(right, 'left'))) targets.push(target)
    }
    if (targets.length === 0) return
    const [annotation, text] = [field(node, 'type')?.text, right?.text ?? '']
    if (annotation?.endsWith('KW_ONLY')) this.#isKeywordOnly = true
    const isField = this.isClass && (annotation ? !/\b(ClassVar|KW_ONLY)\b/.test(annotation) : FIELD_CALL.test(text))
    const isUnpacked = field(node, 'left')?.type !== 'identifier'
    const value: Value = {
      kind: 'value',
      line: lineOf(node),
      isInternal: context.isScratch || PLUMBING.test(text) || annotation?.includes('InitVar'),
      ...(right && !isUnpacked && contentsOf(right)),
      parameter: isField ? parameterOf(text, this.#isKeywordOnly) : undefined,
    }
    for (const { type, text: name } of targets) if (type === 'identifier') this.#bind(name, value, context)
  }

  #bind(name: string | undefined, binding: Binding, { isConditional, isTypeOnly }: Context): void {
    if (!name) return
    const before = this.bindings.get(name)
    const kept = before ? rebound(before, binding, Boolean(isConditional)) : binding
    const staysTypeOnly = isTypeOnly && (!before || before.isTypeOnly)
    this.bindings.set(name, staysTypeOnly || kept.isTypeOnly ? { ...kept, isTypeOnly: staysTypeOnly } : kept)
  }
}

function rebound(before: Binding, now: Binding, isConditional: boolean): Binding {
  if (before.kind === 'property' && now.kind === 'property') {
    return { ...before, isWritable: before.isWritable || now.isWritable }
  }
  if (before.kind === 'function' && now.kind === 'function') {
    if (before.isOverload ? !now.isOverload : !isConditional) return now
    const isKnown = before.signatures.some((each) => JSON.stringify([each]) === JSON.stringify(now.signatures))
    return isKnown ? before : { ...before, signatures: [...before.signatures, ...now.signatures].slice(-MAX_OVERLOADS) }
  }
  if (!isConditional) return now
  // Of several branches, a definition that stands in for an import is only a fallback.
  if (before.kind === 'import') return before
  return now.kind === 'import' || (before.kind === 'value' && now.kind !== 'value') ? now : before
}

function contentsOf(node: Node): Pick<Value, 'alias' | 'isLiteral'> {
  if (!LITERAL.test(node.type)) return { alias: node.type === 'subscript' ? undefined : dottedName(node) }
  return { isLiteral: true }
}

function parameterOf(value: string, isKeywordOnly: boolean): Value['parameter'] {
  if (!FIELD_CALL.test(value)) return { isOptional: value !== '', isKeywordOnly }
  if (/\binit\s*=\s*False/.test(value)) return undefined
  return {
    isOptional: /\b(default|default_factory|factory)\s*=|^[\w.]+\(\s*(?!\w+\s*=)[^\s)]/.test(value),
    isKeywordOnly: isKeywordOnly || /\bkw_only\s*=\s*True/.test(value),
    alias: /\balias\s*=\s*["'](\w+)/.exec(value)?.[1],
  }
}

function classOf(node: Node, decorators: readonly string[], depth: number): Class {
  const body = field(node, 'body')
  const [text, { bindings: members, functions, expressions }] = [body?.text ?? '', new Scope(body, true, depth)]
  for (const method of functions) {
    if (!/^__(init|post_init|attrs_post_init)__$/.test(field(method, 'name')?.text ?? '')) continue
    const self = `${/\w+/.exec(field(method, 'parameters')?.text ?? '')?.[0]}.`
    for (const target of method.descendantsOfType('assignment').flatMap((each) => targetsOf(field(each, 'left')))) {
      const name = target.text.startsWith(self) ? target.text.slice(self.length) : ''
      if (/^\w+$/.test(name) && !members.has(name)) members.set(name, { kind: 'value', line: lineOf(target) })
    }
  }
  // attrs lets a method supply a field's default.
  for (const [, name = ''] of text.matchAll(/@(\w+)\.default\b/g)) {
    const value = members.get(name)
    if (value?.kind === 'value' && value.parameter) {
      members.set(name, { ...value, parameter: { ...value.parameter, isOptional: true } })
    }
  }
  const slots = expressions.filter((each) => field(each, 'left')?.text === '__slots__')
  const heritage = childrenOf(field(node, 'superclasses'))
  const metaclass = heritage.find((each) => field(each, 'name')?.text === 'metaclass')
  const { isDeprecated, isExperimental, isInternal } = marksOf(docstringOf(body), decorators)
  return {
    kind: 'class',
    line: lineOf(node),
    isDeprecated,
    isExperimental,
    isInternal,
    bases: heritage.filter(({ type }) => type !== 'keyword_argument').map((base) => dottedName(base) ?? base.text),
    metaclass: field(metaclass, 'value')?.text,
    decorators: unknownDecorators(decorators),
    members,
    mentioned: Array.from(
      new Set([
        ...Array.from(text.matchAll(/\b(?:self|cls)\.([a-zA-Z]\w*)/g), ([, name = '']) => name),
        ...Array.from(text.matchAll(/setattr(?:__)?\(\s*(?:\w+,\s*)?["'](\w+)/g), ([, name = '']) => name),
        ...slots.flatMap((each) => quotedNames(each.text)),
      ]),
      // A copy has no spare room, which adds up over a library's classes.
    ).slice(),
    makes: madeAtRunTime(functions, members, text),
  }
}

function madeAtRunTime(functions: readonly Node[], members: Class['members'], text: string): Class['makes'] {
  if (members.has('__getattribute__') || /\bsetattr\((self|cls),\s*[^\s"']|\blocals\(\)\[/.test(text)) return 'any'
  if (!members.has('__getattr__')) return undefined
  const body = field(
    functions.findLast((each) => field(each, 'name')?.text === '__getattr__'),
    'body',
  )
  const looksUp = (node: Node): boolean =>
    /^return( (\w+|self[\w.]*(\[[^\]]*\])+|self[\w.]*\.get\(.*\)))?$/.test(node.text)
  const isLookUp = body?.descendantsOfType('return_statement').every(looksUp)
  return isLookUp && !/getattr|\b(def|lambda|partial|warn)\b/.test(body?.text ?? '') ? 'values' : 'any'
}
