import type { Consequence } from '../model.js'
import type { Entity } from './program.js'
import type { Declaration } from './summary.js'
import { declarationOf } from './types.js'
import type { Role } from './usage.js'

type Consequences = ReadonlyMap<string, Consequence>

export const TYPES: Declaration['kind'][] = ['class', 'enum', 'interface', 'type']
const VALUES: Declaration['kind'][] = [
  'class',
  'enum',
  'function',
  'variable',
  'object',
  'method',
  'property',
  'enum member',
]
const NONE: Consequences = new Map()
const VALUE: Consequences = new Map([['value', { text: 'is now exported only as a type' }]])
const TYPE: Consequences = new Map([['type', { text: 'is no longer a type' }]])
const UNCHECKED_TYPE: Consequences = new Map([['type', { text: 'is no longer a type', isNotice: true }]])

export function dutyOf(
  { kind, isAbstract }: Declaration,
  { direction, isMixed, isWritten }: Role,
): Consequence | undefined {
  if (kind === 'class') return isAbstract ? { text: "which users' subclasses lack" } : undefined
  if ((kind !== 'type' && kind !== 'interface') || (direction === 'out' && !isMixed)) return undefined
  return { text: "which users' values lack", isNotice: !isWritten }
}

export function traitsOf(entity: Entity, isTypeOnly: boolean): Consequences | undefined {
  if (declarationOf(entity, 'module', 'namespace') && !declarationOf(entity, ...TYPES, ...VALUES)) return undefined
  const value = declarationOf(entity, ...VALUES)
  const asValue = !isTypeOnly && value && !value.isTypeOnly ? VALUE : NONE
  if (!declarationOf(entity, ...TYPES)) return asValue
  const asType = /tsx?$/.test(entity.scope.path) ? TYPE : UNCHECKED_TYPE
  return asValue === NONE ? asType : new Map([...asValue, ...asType])
}

export function requirementsOf(declarations: readonly Declaration[]): Consequences {
  const requirements = new Map<string, Consequence>()
  const [first] = declarations
  const constructor = first?.kind === 'class' ? first.members?.find(({ kind }) => kind === 'constructor') : undefined
  if (first?.kind === 'class' && (first.isAbstract || constructor?.isProtected)) {
    requirements.set('new', { text: 'can now be made only through a subclass' })
  }
  if (first?.isProtected) requirements.set('protected', { text: 'is now `protected`' })
  if (declarations.every((each) => each.isReadonly))
    requirements.set('readonly', { text: 'is now read-only', isNotice: true })
  return requirements.size > 0 ? requirements : NONE
}
