import type { Parameter, WrittenType } from '../model.js'
import type { Callable, Class } from './declarations.js'
import { withoutPrivate } from './functions.js'
import type { Names, Source, Target } from './names.js'

const MAX_ANCESTORS = 50
/** Bases that give a class nothing which users see. */
export const EMPTY_BASE = /^(object|Generic|Protocol|ABC)$/
export const ENUM_BASE = /(Enum|Flag)$/
/** Bases whose members are all among `WELL_KNOWN_MEMBER`. */
const WELL_KNOWN_BASE =
  /^(\w*(Error|Exception|Warning)|(Int|Str)?(Enum|Flag)|TypedDict|NamedTuple|BaseModel|(Ordered|default|User)?[dD]ict|[lL]ist|[tT]uple|(frozen)?[sS]et|(Mutable)?(Mapping|Sequence|Set)|(Async)?Itera(ble|tor))$/
export const WELL_KNOWN_MEMBER =
  /^(__\w+__|model_\w+|args|errno|strerror|filename|msg|name|value|add|append|clear|copy|count|dict|discard|extend|fromkeys|get|index|insert|items|json|keys|pop|popitem|remove|reverse|setdefault|sort|update|values|(symmetric_)?difference(_update)?|intersection(_update)?|union|is(subset|superset|disjoint))$/
const DATACLASS = /^(\w+\.)*(dataclass|define|frozen|mutable|attrs|s)(\(|$)/

export interface Declared {
  readonly source: Source
  readonly name: string
  readonly binding: Class
}

/** A class that was read, the last name of a foreign one, or undefined for one that cannot be told. */
export type Ancestor = Declared | string | undefined

export function ancestorOf(target: Target | undefined): Ancestor {
  if (target?.kind === 'foreign') return target.name.split('.').at(-1)
  return target?.kind === 'binding' && target.binding.kind === 'class'
    ? { ...target, binding: target.binding }
    : undefined
}

export function basesOf({ source, name, binding }: Declared, names: Names): Ancestor[] {
  // In `class A(A)`, the base is whatever the name meant before.
  return binding.bases.map((base) =>
    /^[\w.]+$/.test(base) && base !== name ? ancestorOf(names.lookUp(source, base)) : undefined,
  )
}

/** A class, then its ancestors. A shared one comes after all that derive from it, as in Python's own order. */
export function lineageOf(start: Declared, names: Names): Ancestor[] {
  const all: Ancestor[] = []
  const pending: Ancestor[] = [start]
  while (pending.length > 0 && all.length < MAX_ANCESTORS) {
    const next = pending.pop()
    all.push(next)
    if (typeof next === 'object') pending.push(...basesOf(next, names).slice(0, MAX_ANCESTORS).reverse())
  }
  const identities = all.map((each) => (typeof each === 'object' ? each.binding : each))
  const lineage = all.filter((each, at) => !each || identities.lastIndexOf(identities[at]) === at)
  return pending.length > 0 ? [start, ...lineage, undefined] : lineage
}

export function isWellKnown(base: string): boolean {
  return EMPTY_BASE.test(base) || WELL_KNOWN_BASE.test(base)
}

export function otherDecorators({ decorators }: Class): string[] {
  return decorators.filter((decorator) => !DATACLASS.test(decorator))
}

export function isFrozen({ decorators }: Class): boolean {
  return decorators.some((decorator) => DATACLASS.test(decorator) && /frozen(?!=False)/.test(decorator))
}

/** What a call of the class runs, and the class that declares it. Undefined if that cannot be told. */
export function constructorOf(lineage: readonly Ancestor[]): { owner: Declared; binding: Callable } | undefined {
  const classes = lineage.filter((each) => typeof each === 'object')
  const made = (owner: Declared, parameters: Parameter<WrittenType>[]): { owner: Declared; binding: Callable } => ({
    owner,
    binding: {
      kind: 'function',
      line: owner.binding.line,
      signatures: [{ parameters }],
      decorators: otherDecorators(owner.binding),
      isAsync: false,
      needsInstance: true,
      isAbstract: false,
      isOverload: false,
    },
  })
  for (const [at, owner] of lineage.entries()) {
    if (typeof owner === 'string' && EMPTY_BASE.test(owner)) continue
    if (typeof owner !== 'object') return undefined
    const written = owner.binding.members.get('__init__') ?? owner.binding.members.get('__new__')
    if (written?.kind === 'function') {
      return { owner, binding: { ...written, decorators: [...written.decorators, ...otherDecorators(owner.binding)] } }
    }
    if (written) return undefined
    if (generatorOf(owner.binding)) {
      const rest = lineage.slice(at)
      const isWhole = rest.every((each) => typeof each === 'object' || (each && isWellKnown(each)))
      return isWhole ? made(owner, fieldsOf(rest.filter((each) => typeof each === 'object'))) : undefined
    }
    // A decorator or a metaclass may write one.
    if (owner.binding.decorators.length > 0 || !/^$|ABCMeta$/.test(owner.binding.metaclass ?? '')) return undefined
  }
  return classes[0] && made(classes[0], [])
}

/** The decorator or base that writes a constructor from the fields. */
function generatorOf({ decorators, bases }: Class): string | undefined {
  return (
    decorators.find((decorator) => DATACLASS.test(decorator) && !decorator.includes('init=False')) ??
    bases.find((base) => base.endsWith('NamedTuple'))
  )
}

function fieldsOf(classes: readonly Declared[]): Parameter<WrittenType>[] {
  const fields = new Map<string, Parameter<WrittenType>>()
  for (const { binding } of classes.toReversed()) {
    const generator = generatorOf(binding)
    for (const [key, member] of generator ? binding.members : []) {
      if (member.kind !== 'value' || !member.parameter) continue
      const { isOptional, isKeywordOnly, alias } = member.parameter
      // attrs drops a field's underscore.
      const name = alias ?? (generator?.includes('dataclass') ? key : key.replace(/^_+/, ''))
      fields.set(key, {
        name,
        isOptional,
        passedBy: isKeywordOnly || generator?.includes('kw_only=True') ? 'name' : 'either',
      })
    }
  }
  return withoutPrivate([...fields.values()])
}
