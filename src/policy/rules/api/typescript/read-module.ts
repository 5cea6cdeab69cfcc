import { type ParserPlugin, parse } from '@babel/parser'
import type * as Babel from '@babel/types'
import { FormatError } from '../../../formats/format-error.js'
import { assignModule, readAssignments, readUnknownCode } from './read-assignments.js'
import {
  keyName,
  lineOf,
  readAnnotation,
  readLiteral,
  readMembers,
  readType,
  readTypeParameters,
  type Source,
  tagsOf,
  textOf,
} from './read-types.js'
import { readValue, referenceOf, withoutImplementations } from './read-values.js'
import {
  type Container,
  type Declaration,
  declare,
  type Module,
  namesOf,
  type Reference,
  referencesIn,
} from './summary.js'

export function readModule(text: string, path: string): Module {
  const source = { text, isTyped: /\.[cm]?tsx?$/.test(path) }
  const isAmbient = /\.d\.[cm]?ts$/.test(path)
  const body = statementsOf(text, path, source.isTyped, isAmbient)
  // A declaration file may wrap all that it has in `declare module 'name'`.
  const wrapper = body.some(({ type }) => /^(TS)?Export/.test(type))
    ? undefined
    : body.find((node) => isAmbient && node.type === 'TSModuleDeclaration' && node.id.type === 'StringLiteral')
  const module =
    wrapper?.type === 'TSModuleDeclaration' && wrapper.body?.type === 'TSModuleBlock'
      ? readBlock(wrapper.body.body, source, { isAmbient, exportsAll: true })
      : readBlock(body, source, { isAmbient, exportsAll: false })
  return { ...module, name: path, imports: prune(module) }
}

function statementsOf(text: string, path: string, isTyped: boolean, dts: boolean): Babel.Statement[] {
  const syntax: ParserPlugin[] = isTyped ? [['typescript', { dts }]] : ['flow']
  if (!isTyped || path.endsWith('x')) syntax.push('jsx')
  try {
    return parse(text, {
      sourceType: 'unambiguous',
      // What Babel can recover from is the compiler's to complain of, and hides no name.
      errorRecovery: true,
      allowReturnOutsideFunction: true,
      plugins: [...syntax, 'decorators', 'decoratorAutoAccessors', 'exportDefaultFrom', 'deprecatedImportAssert'],
    }).program.body
  } catch (error) {
    if (!(error instanceof SyntaxError) || !('loc' in error)) throw error
    throw new FormatError(error.message.replace(/ \(\d+:\d+\)$/, ''), (error.loc as { line: number }).line)
  }
}

/** Drops what no export leads to, and returns what the rest takes from other modules. */
function prune({ locals, exports, stars }: Container): Reference[] {
  const [used, references] = [new Set<string>(), referencesIn([exports, stars])]
  for (const { names, from } of references) {
    const [name = ''] = names
    if (from === undefined && used.size < used.add(name).size) referencesIn(locals.get(name), references)
  }
  for (const name of locals.keys()) if (!used.has(name)) locals.delete(name)
  return references.filter(({ from }) => from !== undefined)
}

interface Context {
  readonly isAmbient: boolean
  readonly exportsAll: boolean
}

function readBlock(statements: readonly Babel.Statement[], source: Source, context: Context): Container {
  const block: Container = { kind: 'module', name: '', line: 1, locals: new Map(), exports: new Map(), stars: [] }
  const hasList = statements.some(
    (node) => node.type === 'TSExportAssignment' || (node.type === 'ExportNamedDeclaration' && !node.declaration),
  )
  const add = (node: Babel.Node, statement: Babel.Node, isExported: boolean): void => {
    for (const declaration of readDeclarations(node, statement, block, source, context)) {
      const { name, line } = declaration
      declare(block.locals, declaration)
      if (isExported && !block.exports.has(name))
        declare(block.exports, { kind: 'alias', name, line, target: { names: [name] } })
    }
  }

  // Functions are hoisted, so code above one may add to it.
  const isLater = ({ type }: Babel.Node): number => Number(type !== 'FunctionDeclaration')
  for (const node of withoutImplementations(statements).sort((a, b) => isLater(a) - isLater(b))) {
    const common = { line: lineOf(node), ...tagsOf(node) }
    if (node.type === 'ImportDeclaration') {
      for (const each of node.specifiers) declare(block.locals, readImport(each, node))
    } else if (node.type === 'ExportAllDeclaration') {
      const from = node.source.value
      block.stars.push({
        kind: 'alias',
        ...common,
        name: from,
        target: { from, names: [] },
        isTypeOnly: node.exportKind === 'type',
      })
    } else if (node.type === 'ExportNamedDeclaration') {
      if (node.declaration) add(node.declaration, node, true)
      for (const each of node.specifiers)
        declare(block.exports, { kind: 'alias', ...common, ...readExport(each, node) })
    } else if (node.type === 'ExportDefaultDeclaration') {
      const name =
        'id' in node.declaration && !node.declaration.type.endsWith('Expression') && node.declaration.id?.name
      if (name) add(node.declaration, node, false)
      if (name) block.exports.set('default', [{ kind: 'alias', ...common, name: 'default', target: { names: [name] } }])
      else declare(block.exports, readValue(node.declaration, { ...common, name: 'default' }, source))
    } else if (node.type === 'TSExportAssignment') {
      assignModule(readValue(node.expression, { ...common, name: 'default' }, source), block)
    } else if (node.type === 'ExpressionStatement' && node.expression.type === 'AssignmentExpression') {
      readAssignments(node.expression, node, block, source)
    } else if (node.type.endsWith('Statement')) readUnknownCode(node, block, source)
    else if (node.type === 'TSImportEqualsDeclaration') add(node, node, node.isExport)
    else add(node, node, context.exportsAll && !hasList)
  }
  return block
}

function readImport(
  node: Babel.ImportDeclaration['specifiers'][number],
  statement: Babel.ImportDeclaration,
): Declaration {
  const imported = node.type === 'ImportSpecifier' ? (keyName(node.imported) ?? '') : 'default'
  return {
    kind: 'alias',
    name: node.local.name,
    line: lineOf(node),
    target: { from: statement.source.value, names: node.type === 'ImportNamespaceSpecifier' ? [] : [imported] },
    isTypeOnly: statement.importKind === 'type' || (node.type === 'ImportSpecifier' && node.importKind === 'type'),
  }
}

function readExport(
  node: Babel.ExportNamedDeclaration['specifiers'][number],
  statement: Babel.ExportNamedDeclaration,
): Omit<Declaration, 'kind'> {
  const local = node.type === 'ExportSpecifier' ? (keyName(node.local) ?? '') : 'default'
  return {
    name: keyName(node.exported) ?? '',
    line: lineOf(node),
    ...tagsOf(node),
    target: { from: statement.source?.value, names: node.type === 'ExportNamespaceSpecifier' ? [] : [local] },
    isTypeOnly: statement.exportKind === 'type' || (node.type === 'ExportSpecifier' && node.exportKind === 'type'),
  }
}

function readDeclarations(
  node: Babel.Node,
  statement: Babel.Node,
  block: Container,
  source: Source,
  context: Context,
): Declaration[] {
  const tags = tagsOf(statement)
  if (node.type === 'VariableDeclaration') {
    return node.declarations.flatMap(({ id, init }) => {
      if (id.type !== 'Identifier') return readPattern(id, referenceOf(init)).map((each) => ({ ...each, ...tags }))
      const named = { name: id.name, line: lineOf(id), ...tags }
      const value = readAssignments(init, statement, block, source, id.name)
      if (value && /^(module\.)?exports$/.test(textOf(value, source))) readUnknownCode(node, block, source)
      const type = readAnnotation(id.typeAnnotation, source)
      return [type ? { kind: 'variable', ...named, type } : readValue(value, named, source)]
    })
  }
  if (!('id' in node) || node.id?.type !== 'Identifier') return []
  const named = { name: node.id.name, line: lineOf(node.id), ...tags }
  switch (node.type) {
    case 'TSInterfaceDeclaration': {
      const [members, bases] = [
        readMembers(node.body.body, source),
        node.extends?.map((each) => readType(each, source)),
      ]
      return [
        {
          kind: 'interface',
          ...named,
          typeParameters: readTypeParameters(node.typeParameters, source),
          members,
          extends: bases,
        },
      ]
    }
    case 'TSTypeAliasDeclaration': {
      const [type, typeParameters] = [
        readType(node.typeAnnotation, source),
        readTypeParameters(node.typeParameters, source),
      ]
      return [{ kind: 'type', ...named, typeParameters, type }]
    }
    case 'TSEnumDeclaration': {
      const members = node.members.map(
        (each): Declaration => ({
          kind: 'enum member',
          name: keyName(each.id) ?? '',
          line: lineOf(each),
          ...tagsOf(each),
          type: readLiteral(each.initializer, source),
        }),
      )
      return [{ kind: 'enum', ...named, exports: namesOf(members) }]
    }
    case 'TSModuleDeclaration': {
      if (node.kind === 'global' || !node.body) return []
      const isAmbient = context.isAmbient || node.declare === true
      const isDotted = node.body.type !== 'TSModuleBlock'
      const body = node.body.type === 'TSModuleBlock' ? node.body.body : [node.body]
      return [
        { ...readBlock(body, source, { isAmbient, exportsAll: isAmbient || isDotted }), ...named, kind: 'namespace' },
      ]
    }
    case 'ClassDeclaration':
      // In a source file, `declare class` makes no value.
      return [readValue(node, { ...named, isTypeOnly: node.declare === true && !context.isAmbient }, source)]
    case 'TSImportEqualsDeclaration':
      return [{ kind: 'alias', ...named, target: importedBy(node.moduleReference) }]
    default:
      return [readValue(node, named, source)]
  }
}

function importedBy(node: Babel.TSImportEqualsDeclaration['moduleReference']): Reference {
  if (node.type === 'TSExternalModuleReference') return { from: node.expression.value, names: [] }
  return { names: node.type === 'Identifier' ? [node.name] : [...importedBy(node.left).names, node.right.name] }
}

/** The variables of `const { a, b: [c] } = value`. */
function readPattern(node: Babel.Node | null, target?: Reference): Declaration[] {
  if (node?.type === 'Identifier')
    return [{ kind: target ? 'alias' : 'variable', name: node.name, line: lineOf(node), target }]
  if (node?.type === 'AssignmentPattern') return readPattern(node.left)
  if (node?.type === 'RestElement') return readPattern(node.argument)
  if (node?.type === 'ArrayPattern') return node.elements.flatMap((each) => readPattern(each))
  if (node?.type !== 'ObjectPattern') return []
  return node.properties.flatMap((each) => {
    if (each.type === 'RestElement') return readPattern(each)
    const name = keyName(each.key, each.computed)
    return readPattern(
      each.value,
      target && name !== undefined ? { ...target, names: [...target.names, name] } : undefined,
    )
  })
}
