import { type Entity, type Program } from './program.js'
import { isHidden, type Member, ownShape } from './shapes.js'
import type { Declaration, TypeNode } from './summary.js'
import { bind, type Context, declarationOf, entityOf, globalName, type Type, typeIn } from './types.js'

/** `unclear` is under a computed or generic type, which may do anything with it. */
type Flow = 'in' | 'out' | 'unclear'

const OPPOSITE = { in: 'out', out: 'in', unclear: 'unclear' } as const
const CONTAINERS =
  /^(Readonly)?(Array|Set|Map)?$|^(Promise(Like)?|Record|Required|(Async)?(Iterable|Iterator|IterableIterator|Generator))$/
const OPTIONS =
  /^(?!.*(Resolved|Normalized|Internal|Parsed|Serialized|Defaulted)).*(Options|Opts|Config|Configuration|Settings|Params|Props|Init|Input)$/

/** What users do with values of a type. */
export interface Role {
  /** Whether they mostly give them or receive them. */
  readonly direction: 'in' | 'out'
  /** They may do the opposite too. */
  readonly isMixed: boolean
  /** They write such values out, and so must supply each required member. */
  readonly isWritten: boolean
}

const usages = new WeakMap<Program, Usage>()

/** The names under which a program's entities are exported, and which way their values flow. */
export class Usage {
  readonly #names = new Map<Entity, string[]>()
  readonly #flows = new Map<Entity, Set<Flow>>()
  readonly #visited = new Map<Flow, Set<TypeNode>>()
  readonly #queue: [Type, Flow][] = []
  /** Options that are handed back are still their user's own, so they are followed only if nobody gives them. */
  readonly #handedBack: Entity[] = []

  static of(program: Program): Usage {
    const usage = usages.get(program) ?? new Usage(program)
    usages.set(program, usage)
    return usage
  }

  private constructor(private readonly program: Program) {}

  /** Called once, with what users import by name. */
  trace(roots: ReadonlyMap<string, Entity>): void {
    const queue = [...roots]
    for (const [name, entity] of queue) {
      if (this.#names.get(entity)?.push(name)) continue
      this.#names.set(entity, [name])
      for (const member of this.program.exportsOf(entity).byName.keys()) {
        const found = this.program.member(entity, member)
        if (found) queue.push([`${name} ${member}`, found.entity])
      }
    }

    const isType = ({ kind }: Declaration): boolean => kind === 'type' || kind === 'interface'
    for (const { declarations, scope } of this.#names.keys()) {
      for (const each of declarations) if (!isType(each)) this.#declaration(each, { scope }, 'out')
    }
    this.#drain()
    // A type that no export uses is there for users to write. What it holds may still be handed to them.
    const unused = [...this.#names.keys()].filter((entity) => !this.#flows.has(entity))
    for (const { declarations, scope, name } of unused) {
      for (const each of declarations.filter(isType))
        this.#declaration(each, { scope }, this.program.modules.built.has(name) ? 'unclear' : 'in')
    }
    this.#drain()
  }

  namesOf(entity: Entity): readonly string[] {
    return this.#names.get(entity) ?? []
  }

  roleOf(entity: Entity): Role {
    if (declarationOf(entity, 'class', 'object')) return { direction: 'out', isMixed: false, isWritten: false }
    const flows = this.#flows.get(entity) ?? new Set()
    const [isGiven, isReceived, isOptions] = [flows.has('in'), flows.has('out'), OPTIONS.test(entity.name)]
    const { built, extent } = this.program.modules
    const isBuilt = built.has(entity.name) || extent === 'change' || (extent === 'exports' && !isGiven)
    if (isReceived && !isGiven && !(flows.has('unclear') && isOptions))
      return { direction: 'out', isMixed: false, isWritten: false }
    if (!isReceived && !isBuilt && (isGiven || flows.size === 0))
      return { direction: 'in', isMixed: !isGiven, isWritten: true }
    // What the library both makes and takes is mostly passed back as it came, unless it is a set of options.
    if (isOptions) return { direction: 'in', isMixed: !isGiven, isWritten: isGiven && !(isReceived && isBuilt) }
    const isHandle = [...(ownShape(entity)?.members.values() ?? [])].some(({ isOptional }) => !isOptional)
    return { direction: isHandle ? 'out' : 'in', isMixed: isHandle || !isGiven, isWritten: false }
  }

  #drain(): void {
    while (this.#queue.length + this.#handedBack.length > 0) {
      const next = this.#queue.pop()
      const options = next ? undefined : this.#handedBack.pop()
      if (next) this.#visit(...next)
      if (options && !this.#flows.get(options)?.has('in')) this.#entity(options, 'out')
    }
  }

  #entity({ declarations, scope }: Entity, flow: Flow): void {
    for (const each of declarations) this.#declaration(each, { scope }, each.kind === 'class' ? 'out' : flow)
  }

  #push(node: TypeNode | undefined, context: Context, flow: Flow): void {
    if (node && node.kind !== 'keyword' && add(this.#visited, flow, node))
      this.#queue.push([typeIn(node, context), flow])
  }

  #visit(type: Type, flow: Flow): void {
    const { node } = type
    if (node.kind === 'parameter') this.#push(node.constraint, type, flow)
    if (node.kind === 'object') for (const member of node.members) this.#declaration(member, type, flow)
    if (!('parts' in node)) return
    const entity = entityOf(type)
    const isPlain = node.kind === 'reference' ? CONTAINERS.test(globalName(entity) ?? '?') : node.kind !== 'computed'
    for (const part of node.parts) this.#push(part, type, isPlain ? flow : 'unclear')
    if (!entity?.declarations.length || !add(this.#flows, entity, flow)) return
    if (flow === 'out' && OPTIONS.test(entity.name)) this.#handedBack.push(entity)
    else this.#entity(entity, flow)
  }

  #declaration(declaration: Declaration, outer: Context, flow: Flow): void {
    const { type, signature, members = [], typeParameters = signature?.typeParameters } = declaration
    const context = bind(typeParameters, outer)
    for (const node of [type, signature?.result, ...(declaration.extends ?? []), ...(declaration.implements ?? [])]) {
      this.#push(node, context, flow)
    }
    for (const parameter of signature?.parameters ?? []) this.#push(parameter.type, context, OPPOSITE[flow])
    for (const parameter of typeParameters ?? []) this.#push(parameter.default, context, 'unclear')
    for (const member of members) {
      if (!isHidden(member.name, [member])) this.#declaration(member, context, member.isAbstract ? 'in' : flow)
    }
  }
}

/** Whether it is inherited from a type that the library makes, whose values users spread into their own. */
export function isPassedOn({ owner }: Member): boolean {
  if (!owner) return false
  const usage = Usage.of(owner.scope.program)
  return usage.namesOf(owner).length > 0 && usage.roleOf(owner).direction === 'out'
}

/** Whether the value is new to its key. */
function add<Key, Value>(sets: Map<Key, Set<Value>>, key: Key, value: Value): boolean {
  const values = sets.get(key) ?? new Set()
  sets.set(key, values)
  return values.size < values.add(value).size
}
