import type { Node } from 'web-tree-sitter'
import type { ExportList, Module } from './declarations.js'
import { marksOf } from './marks.js'
import { Scope } from './scope.js'
import { childrenOf, docstringOf, field, lineOf, quotedNames, withSyntax } from './syntax.js'

const WRITES_GLOBALS =
  /\b(globals|locals|vars)\(\)(\[[^\]\n]{0,200}\]\s*=[^=]|\.(update|setdefault)\()|\bsys\.modules\[__name__\](\s*=[^=]|\.__class__|,)|^exec\(|^\w+ = (globals\(\)|sys\.modules\[__name__\])$/m

export function parseModule(text: string, path: string): Module {
  return withSyntax(text, (root) => {
    const scope = new Scope(root)
    const { bindings, stars } = scope
    const source = root.text
    const getattr = scope.functions.findLast((each) => field(each, 'name')?.text === '__getattr__')
    const values = new Map(scope.expressions.map((each) => [field(each, 'left')?.text, field(each, 'right')]))
    if (path.endsWith('__init__.py') && !bindings.has('__all__')) markUsedImports(root, scope)

    const served = getattr && servedNames(getattr, values)
    const line = getattr ? lineOf(getattr) : 1
    const isDeprecated = /deprecat/i.test(getattr?.text ?? '')
    for (const name of served ?? []) {
      if (!bindings.has(name)) bindings.set(name, { kind: 'import', module: '', isExplicit: true, line, isDeprecated })
    }
    for (const [, names = ''] of source.matchAll(/^[ \t]+global ([\w, ]+)/gm)) {
      for (const name of names.split(/[, ]+/)) {
        if (!bindings.has(name)) bindings.set(name, { kind: 'value', line: 1, isInternal: true })
      }
    }

    const hasGetattr = bindings.has('__getattr__')
    // A `__getattr__` writes to the globals only to remember what it served.
    const writes = WRITES_GLOBALS.test(getattr ? source.replace(getattr.text, '') : source)
    const isHandedOver = scope.expressions.some(({ text }) => /^[\w.]+\([^#]{0,200}\bglobals\(\)/.test(text))
    const dynamic = writes || isHandedOver ? 'globals()' : hasGetattr && !served ? '__getattr__' : undefined
    return {
      ...marksOf(docstringOf(root)),
      bindings,
      stars,
      all: exportList(scope.expressions, values),
      quoted: hasGetattr || dynamic ? new Set(quotedNames(source)) : undefined,
      dynamic,
    }
  })
}

type Values = ReadonlyMap<string | undefined, Node | undefined>

/** What a package's own code uses, it may have imported only for that. */
function markUsedImports(root: Node, { bindings }: Scope): void {
  const definitions = childrenOf(root).filter(({ type }) => type.endsWith('_definition'))
  for (const word of new Set(definitions.flatMap(({ text }) => text.match(/\w+/g) ?? []))) {
    const binding = bindings.get(word)
    if (binding?.kind === 'import') bindings.set(word, { ...binding, isUsed: true })
  }
}

/** The names that a module's `__getattr__` tests for. Undefined if it may serve others. */
function servedNames(getattr: Node, values: Values): string[] | undefined {
  const [name = ''] = /\w+/.exec(field(getattr, 'parameters')?.text ?? '') ?? []
  const statements = childrenOf(field(getattr, 'body'))
  const forwards = new RegExp(`[(,]\\s*${name}\\s*[,)]`)
  const isGuarded = statements.some(({ text }) => text.startsWith(`if ${name} not in`))
  const mayForward = statements.some(({ type, text }) => /^(return|try|for)_/.test(type) && forwards.test(text))
  if (!getattr.text.includes('AttributeError') || (mayForward && !isGuarded)) return undefined

  const tables = getattr.descendantsOfType(['comparison_operator', 'subscript', 'call']).flatMap((node) => {
    const [first, second] = childrenOf(node)
    if (node.type === 'comparison_operator') return first?.text === name ? [second] : []
    if (node.type === 'subscript') return second?.text === name && first?.type !== 'call' ? [first] : []
    return field(first, 'attribute')?.text === 'get' && second?.firstNamedChild?.text === name
      ? [field(first, 'object')]
      : []
  })
  const keys = tables.flatMap((node) => {
    const table = node?.type === 'identifier' ? values.get(node.text) : node
    const items = /^(list|tuple|set|dictionary)$/.test(table?.type ?? '') ? childrenOf(table) : [table]
    return items.map((item) => field(item, 'key') ?? item)
  })
  if (keys.length === 0 || keys.some((key) => key?.type !== 'string')) return undefined
  return keys.flatMap((key) => quotedNames(key?.text ?? ''))
}

function exportList(expressions: readonly Node[], values: Values): ExportList | undefined {
  const [names, modules, followed] = [new Map<string, number>(), [] as string[], new Set(['__all__'])]
  let [isStated, isPartial] = [false, false]
  for (const expression of expressions) {
    const left = field(expression, 'left')?.text ?? field(expression, 'function')?.text ?? ''
    if (!/^__all__(\.(extend|append|remove))?$/.test(left)) continue
    isStated = true
    const parts = [field(expression, 'right') ?? field(expression, 'arguments')]
    for (const part of parts) {
      if (!part) continue
      const { type, text } = part
      if (type === 'string') {
        for (const name of quotedNames(text)) {
          if (left.endsWith('remove')) names.delete(name)
          else names.set(name, lineOf(part))
        }
      } else if (/^(list|tuple|set|list_splat|binary_operator|parenthesized_expression|\w+_list)$/.test(type)) {
        for (const child of childrenOf(part)) parts.push(child)
      } else if (/^(list|tuple|sorted)\(/.test(text)) parts.push(field(part, 'arguments'))
      else if (/^[\w.]+\.__all__$/.test(text)) modules.push(text.slice(0, -'.__all__'.length))
      else if (values.has(text) && !followed.has(text)) {
        followed.add(text)
        parts.push(values.get(text))
      } else isPartial ||= text !== '__all__'
    }
  }
  return isStated ? { names, modules, isPartial } : undefined
}
