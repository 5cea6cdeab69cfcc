import { isTemplated } from '../helm.js'
import { isNull, type YamlNode } from '../yaml.js'
import type { Budget } from './budget.js'
import { child, isOpen, isTrue, isUnknown, itemsOf, type Located, textOf } from './located.js'

/** What the schemas on one side of a comparison share. */
export interface Context {
  readonly budget: Budget
  /** Fields that a schema does not list are dropped, as a custom resource's are. */
  readonly prunes?: boolean
  /** Plain JSON Schema: a field is named by its path wherever it is defined, and listed values imply their types. */
  readonly isDocument?: boolean
  /** Whether validators of its draft check `format`. */
  readonly assertsFormats?: boolean
  /** The target of a `$ref`, if it has one. */
  follow(reference: Located): Located | undefined
}

type Sources = [Located, ...Located[]]

export const PRESERVE = 'x-kubernetes-preserve-unknown-fields'

/** Keywords that leave a part with nothing to say of its own. */
const WRAPPING = new Set(['$ref', 'allOf', 'description', 'summary', 'title', 'example', 'examples'])
const UNIONS = ['oneOf', 'anyOf']
/** About what it costs to set a schema up and ask it for every keyword, for each of its parts. */
const STEPS_A_PART = 4

/** A JSON Schema with `$ref` followed and `allOf` merged. It reads its children on demand, so cycles cost nothing. */
export class Schema {
  /** The mappings that all apply. */
  readonly parts: Located[] = []
  /** The first part that says something, which gives the schema its name and place. */
  readonly home: Located
  /** What the first `$ref` that was followed points at. */
  readonly referenceName: string | undefined
  /** A template or a broken reference stands for some of it. */
  readonly isOpaque: boolean = false
  readonly #hasNullBranch: boolean = false
  readonly #isOpen: boolean

  /** A branch takes on the keywords of the `union` that it is in. */
  constructor(
    readonly sources: Readonly<Sources>,
    readonly context: Context,
    readonly union?: Schema,
  ) {
    const seen = new Set<YamlNode>()
    const pending = [...sources]
    for (const part of pending) {
      context.budget.spend(STEPS_A_PART + sizeOf(part))
      if (part.node.kind === 'scalar' && isOpen(part)) this.isOpaque = true
      if (part.node.kind !== 'map' || seen.has(part.node)) continue
      seen.add(part.node)
      const reference = child(part, '$ref')
      const target = reference && context.follow(reference)
      if (reference && !target) this.isOpaque = true
      if (target) pending.push(context.isDocument ? { ...target, name: part.name } : target)
      this.referenceName ??= target?.name
      for (const member of itemsOf(child(part, 'allOf'))) pending.push(member)
      // `anyOf: [X, { type: "null" }]` is how 3.1 spells a nullable X.
      const all = itemsOf(unionIn(part))
      const branches = all.filter((branch) => !isNullType(branch))
      context.budget.spend(all.length)
      if (branches.length < all.length) this.#hasNullBranch = true
      if (branches.length === 1) pending.push(...branches)
      if ([...part.node.entries.keys()].some((keyword) => !WRAPPING.has(keyword))) this.parts.push(part)
    }
    this.home = this.parts[0] ?? sources[0]
    context.budget.spend(STEPS_A_PART * (union?.parts.length ?? 0))
    for (const part of union?.parts ?? []) if (!seen.has(part.node)) this.parts.push(part)
    this.#isOpen = this.parts.some(isOpen)
  }

  /** A keyword's value in each part that has it. */
  all(keyword: string): Located[] {
    const values: Located[] = []
    for (const part of this.parts) {
      const value = child(part, keyword)
      if (!value) continue
      this.context.budget.spend(sizeOf(value))
      values.push(value)
    }
    return values
  }

  first(keyword: string): Located | undefined {
    return this.all(keyword)[0]
  }

  has(flag: string): boolean {
    return this.all(flag).some(isTrue)
  }

  /** False where a template decides one of these keywords. */
  knows(...keywords: readonly string[]): boolean {
    if (this.#isOpen) return !keywords.some((keyword) => this.parts.some((part) => isUnknown(part, keyword)))
    return !keywords.some((keyword) => this.all(keyword).some(isOpen))
  }

  /** Sorted, and without null. Undefined is any type. */
  types(): string[] | undefined {
    if (this.has('x-kubernetes-int-or-string')) return ['integer', 'string']
    const listed = this.#listed()?.map(typeOf)
    if (listed) return [...new Set(listed)].filter((type) => type !== 'null').sort()
    // Swagger 2's `file` is a string in 3.0.
    const stated = this.all('type').map((type) => this.#values(type).map((name) => (name === 'file' ? 'string' : name)))
    const types = common(stated)?.filter((type) => type !== 'null')
    if (types) return types.sort()
    if (this.first('properties')) return ['object']
    return this.first('items') ? ['array'] : undefined
  }

  isNullable(): boolean {
    const hasNullType = this.all('type').some((type) => itemsOf(type).some((item) => textOf(item) === 'null'))
    const listed = this.#listed()
    if (listed && !this.#hasNullBranch && !this.union)
      return listed.some(isNull) && (hasNullType || !this.first('type'))
    const isFlagged = this.has('nullable') || this.has('x-nullable')
    return isFlagged || hasNullType || this.#hasNullBranch || (this.union?.isNullable() ?? false)
  }

  allowedValues(): string[] | undefined {
    const constants = this.all('const').map(({ node }) => [this.context.budget.canonical(node)])
    return common([...this.all('enum').map((list) => this.#values(list)), ...constants])
  }

  /** What declares each property, in every part. */
  properties(omits?: (name: string) => boolean): Map<string, Sources> {
    const sources = new Map<string, Sources>()
    for (const { node, path, name: parent } of this.all('properties')) {
      for (const [name, { value, line }] of node.kind === 'map' ? node.entries : []) {
        if (isTemplated(this.context.budget.read(name)) || omits?.(name)) continue
        const source = { node: value, path, line, name: fieldName(parent, name) }
        if (!sources.get(name)?.push(source)) sources.set(name, [source])
      }
    }
    return sources
  }

  /** Each required name, with the item that lists it. */
  required(): Map<string, Located> {
    const items = this.all('required').flatMap(itemsOf)
    return new Map(items.map((item) => [this.context.budget.read(textOf(item) ?? ''), item]))
  }

  /** The schema under a keyword such as `items`. One that allows anything counts as absent. */
  nested(keyword: string, suffix: string): Schema | undefined {
    const [first, ...rest] = this.all(keyword).map((value) => ({ ...value, name: value.name + suffix }))
    const schema = first && new Schema([first, ...rest], this.context)
    return schema?.isOpaque || schema?.parts.length ? schema : undefined
  }

  /** Its `oneOf` or `anyOf`, if that offers a choice. */
  choice(): Located | undefined {
    // A branch may inherit from its own union, and must not be split by it again.
    const isTaken = (list: Located): boolean => this.union !== undefined && this.union.#offers(list.node)
    const lists = UNIONS.flatMap((keyword) => this.all(keyword))
    return lists.find((list) => itemsOf(list).filter((branch) => !isNullType(branch)).length > 1 && !isTaken(list))
  }

  /** The branches of its choice, with nested choices laid flat; with no choice, itself. */
  branches(): Schema[] {
    const choice = this.choice()
    if (!choice) return [this]
    const sources = itemsOf(choice).filter((branch) => !isNullType(branch))
    return sources.flatMap((source) => new Schema([source], this.context, this).branches())
  }

  #listed(): YamlNode[] | undefined {
    if (!this.context.isDocument) return undefined
    const [constant, list] = [this.first('const'), this.first('enum')]
    return constant ? [constant.node] : list && itemsOf(list).map(({ node }) => node)
  }

  #offers(list: YamlNode): boolean {
    return UNIONS.some((keyword) => this.all(keyword).some(({ node }) => node === list))
  }

  #values({ node }: Located): string[] {
    const values = node.kind === 'list' ? node.items : [node]
    return values.filter((value) => !isNull(value)).map((value) => this.context.budget.canonical(value))
  }
}

export function bothKnow(base: Schema, head: Schema, ...keywords: readonly string[]): boolean {
  return base.knows(...keywords) && head.knows(...keywords)
}

export function fieldName(parent: string, name: string): string {
  return parent ? `${parent}.${name}` : name
}

/** The JSON type of a value. */
export function typeOf(node: YamlNode): string {
  if (node.kind !== 'scalar') return node.kind === 'map' ? 'object' : 'array'
  if (!node.isPlain) return 'string'
  if (isNull(node)) return 'null'
  if (/^(true|false)$/i.test(node.text)) return 'boolean'
  if (Number.isNaN(Number(node.text))) return 'string'
  return Number.isInteger(Number(node.text)) ? 'integer' : 'number'
}

function unionIn(part: Located): Located | undefined {
  return child(part, 'oneOf') ?? child(part, 'anyOf')
}

function isNullType(branch: Located): boolean {
  const type = branch.node.kind === 'map' ? branch.node.entries.get('type')?.value : undefined
  return type?.kind === 'scalar' && type.text === 'null'
}

function sizeOf({ node }: Located): number {
  if (node.kind === 'scalar') return node.text.length / 256
  return (node.kind === 'map' ? node.entries.size : node.items.length) / 4
}

/** What every list holds. Undefined with no list. */
function common([first, ...rest]: readonly string[][]): string[] | undefined {
  const sets = rest.map((list) => new Set(list))
  return first && [...new Set(first)].filter((value) => sets.every((set) => set.has(value)))
}
