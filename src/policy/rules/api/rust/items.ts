import { type Attributes, readAttributes } from './attributes.js'
import { ALWAYS, both, type Cfg, parseCfg, UNKNOWN } from './cfg.js'
import { type Details, readDetails, readImports } from './details.js'
import { childrenOf, type Node, RustSyntax, wordsOf } from './syntax.js'

/** All that is kept of a declaration. */
export interface Item extends Attributes, Details {
  /** As a message names it, or `impl`, `use`, `glob`, or `call` for a macro's use and for what could not be parsed. */
  readonly kind: string
  readonly name: string
  readonly line: number
  readonly visibility?: 'public' | 'restricted'
  /** Only its name is known. */
  readonly isOpaque?: boolean
  /** Its fields, variants or members, or an inline module's items. */
  readonly items?: readonly Item[]
  /** Those in a macro's input or definition: it may declare any of them. */
  readonly words?: readonly string[]
  /** The `cfg` that a macro puts on the items that it is given. */
  readonly wrapsIn?: Cfg
}

const KINDS = new Map(
  Object.entries({
    ModItem: 'module',
    StructItem: 'struct',
    EnumItem: 'enum',
    UnionItem: 'union',
    TraitItem: 'trait',
    ImplItem: 'impl',
    FunctionItem: 'function',
    ConstItem: 'constant',
    StaticItem: 'static',
    TypeItem: 'type alias',
    AssociatedType: 'type alias',
    EnumVariant: 'variant',
    FieldDeclaration: 'field',
    MacroDefinition: 'macro',
    DeclarativeMacroItem: 'macro',
  }),
)
const MAX_MACRO_DEPTH = 8
/** Macros that pass on the items that they are given. */
const WRAPPER = /^(cfg_\w+|if_\w+|feature|pin_project)$/
const DECLARATION = /\b(pub(\([^)]*\))? +)?(struct|enum|trait|mod|use|fn|impl|type|static|const)\b/

/** A file as a module without a name. */
export function parseRust(text: string): Item {
  const syntax = new RustSyntax(text.replace(/^\uFEFF/, ''))
  const items = itemsIn(syntax.root, syntax, 0)
  return { kind: 'module', name: '', line: 1, items, ...attributesOf([], syntax.root, '', syntax) }
}

function attributesOf(outer: readonly Node[], body: Node | null, docs: string, syntax: RustSyntax): Attributes {
  const inner = body?.getChildren('InnerAttribute') ?? []
  const texts = [...outer, ...inner].map((node) => syntax.text(node.getChild('MetaItem')))
  const opening = body === syntax.root ? /^(\/\/!.*\s*){1,5}/.exec(syntax.source)?.[0] : ''
  return readAttributes(texts, docs + (opening ?? ''))
}

function itemsIn(list: Node | null, syntax: RustSyntax, depth: number): Item[] {
  const items: Item[] = []
  let before: Node[] = []
  let [end, position] = [list === syntax.root ? 0 : (list?.from ?? 0), 0]
  for (const node of childrenOf(list).flatMap((each) => (each.name === 'AttributeItem' ? childrenOf(each) : [each]))) {
    if (node.name === 'Attribute' || node.name === 'Vis') before.push(node)
    else if (!/^([{}(),]|InnerAttribute|EmptyStatement)$/.test(node.name)) {
      const docs = syntax.source.slice(end, node.from).replace(/\/\/!.*/g, '')
      const outer = [...before, ...node.getChildren('Attribute')].filter(({ name }) => name === 'Attribute')
      const attributes = attributesOf(outer, node.getChild('DeclarationList'), docs, syntax)
      const written = syntax.text(node.getChild('Vis') ?? before.find(({ name }) => name === 'Vis'))
      const visibility = written === 'pub' ? 'public' : written ? 'restricted' : undefined
      const item: Item = { kind: 'call', name: '', line: syntax.line(node.from), visibility, ...attributes }
      if (attributes.cfg.length > 0) {
        const isPositional = list?.name === 'OrderedFieldDeclarationList'
        const field = isPositional && { ...item, kind: 'field', name: `${position++}` }
        for (const each of field ? [{ ...field, ...readDetails(node, syntax) }] : read(node, item, syntax, depth))
          items.push(each)
      }
      ;[before, end] = [[], node.to]
    }
  }
  return items
}

function read(node: Node, item: Item, syntax: RustSyntax, depth: number): Item[] {
  const kind = KINDS.get(node.name)
  const body = childrenOf(node).find(({ name }) => /(Declaration|Variant)List$/.test(name)) ?? null
  const unparsed = (): Item => ({ ...item, words: wordsOf(syntax.raw(node)) })
  const call = node.name === 'ExpressionStatement' ? node.getChild('MacroInvocation') : node
  if (call?.name === 'MacroInvocation') return readCall(call, item, syntax, depth)
  if (node.name === 'ForeignModItem') {
    return within(item, itemsIn(body, syntax, depth)).map((each) => ({
      ...each,
      modifiers: each.modifiers?.includes('safe') ? [] : ['unsafe'],
    }))
  }
  if (/^(Use|ExternCrate)Declaration$/.test(node.name) && !syntax.hasError(node)) {
    return readImports(node, syntax).map((each) => ({ ...item, ...each }))
  }
  if (!kind) return [unparsed()]

  const named = childrenOf(node).find(({ name }) => /^(Bound|Type|Field)?Identifier$/.test(name))
  const name = kind === 'impl' ? '' : item.procMacro || syntax.text(named)
  if (kind === 'macro') {
    const text = syntax.raw(node)
    const conditions = [...text.matchAll(/#\[cfg\(([^\]]*)\)\]/g)].map((match) => parseCfg(match[1] ?? ''))
    const wrapsIn = WRAPPER.test(name) && conditions.length === 1 ? conditions[0] : undefined
    return [{ ...unparsed(), kind, name, wrapsIn, visibility: item.isMacroExport ? 'public' : item.visibility }]
  }
  if (item.procMacro !== undefined) return [{ ...item, kind: 'macro', name }]
  if (kind === 'constant' && node.getChild('_')) {
    const hidden = itemsIn(node.getChild('Block'), syntax, depth)
    return within(item, hidden).filter((each) => /^(impl|call)$/.test(each.kind))
  }
  const hasMembers = body?.name === 'DeclarationList'
  if (syntax.hasError(hasMembers ? { from: node.from, to: body.from } : node)) {
    return [unparsed(), ...(name ? [{ ...item, kind, name, isOpaque: true }] : [])]
  }
  // An array that grew by pushing has room for 17.
  const items = body ? itemsIn(body, syntax, depth).slice() : undefined
  // A spread would give each item a hidden class of its own, which triples a large crate's memory.
  const declared = Object.assign({}, item, { kind, name, items }, readDetails(node, syntax))
  return syntax.hasError(node) ? [declared, unparsed()] : [declared]
}

/** A macro's use, and the items that its input spells out. */
function readCall(node: Node, item: Item, syntax: RustSyntax, depth: number): Item[] {
  const name = syntax.text(node.firstChild).split('::').at(-1) ?? ''
  const tokens = childrenOf(node).find((child) => child.name.endsWith('Tokens'))
  const text = syntax.raw(tokens)
  const call = { ...item, name, words: wordsOf(text) }
  if (!tokens || depth >= MAX_MACRO_DEPTH || !DECLARATION.test(text)) return [call]

  const input = syntax.source.slice(tokens.from + 1, tokens.to - 1)
  // The branches of `cfg_if!` and `cfg_select!` become modules, which the parser knows.
  const branch = /(?:\belse\s+)?\bif\s+#\[cfg\([^\]]*\)\](?=\s*\{)|(?<=\}\s{0,80})else(?=\s*\{)|^[^\n{}]*=>(?=\s*\{)/gm
  const hasBranches = /^cfg_(if|select|match)$/.test(name)
  const source = hasBranches ? input.replace(branch, (head) => `${/#\[[^]*/.exec(head)?.[0] ?? ''} mod branch`) : input
  const inner = parseInput(source, syntax.line(tokens.from))
  if (!inner) return [call]
  const found = itemsIn(inner.root, inner, depth + 1)
  if (!WRAPPER.test(name)) {
    const named = found.filter((each) => each.name && /^(struct|enum|trait|module|function|static)$/.test(each.kind))
    const opaque = named.map((each) => (each.kind === 'module' ? each : { ...each, isOpaque: true, items: undefined }))
    return [call, ...within({ ...item, cfg: both(item.cfg, [[UNKNOWN]]) }, opaque)]
  }
  if (hasBranches) return found.flatMap((each) => within(item, each.items ? within(each, each.items) : [each]))
  const stated = attributesOf([], inner.root, '', inner).cfg
  const cfg = name === 'pin_project' ? ALWAYS : stated === ALWAYS ? [[`${name}!`]] : stated
  return within({ ...item, cfg: both(item.cfg, cfg) }, found)
}

function parseInput(source: string, line: number): RustSyntax | undefined {
  try {
    return new RustSyntax(source, line)
  } catch {
    return undefined
  }
}

function within({ cfg, isHidden }: Attributes, items: readonly Item[]): Item[] {
  return items.map((item) => ({ ...item, cfg: both(cfg, item.cfg), isHidden: isHidden || item.isHidden }))
}
