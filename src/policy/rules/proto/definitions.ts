import type { Extension, Message, Payload, Service } from '../../formats/proto-model.js'
import type { Difference } from './difference.js'
import { fieldDifferences, oneofDifferences } from './fields.js'
import { deprecation, memberDifferences } from './members.js'
import type { Defined } from './symbols.js'
import { TypeComparer, type TypeContext } from './type-comparer.js'

/** What changed in a definition that both sides have. */
export function* definitionDifferences(base: Defined, head: Defined, context: TypeContext): Generator<Difference> {
  const types = new TypeComparer(context, { base: base.file, head: head.file })
  const [was, now, { name }] = [base.definition, head.definition, head]
  yield* deprecation(name, was, now)
  if (was.kind === 'enum' && now.kind === 'enum') yield* memberDifferences(name, was, now)
  if (was.kind === 'message' && now.kind === 'message') yield* messageDifferences(name, was, now, types)
  if (was.kind === 'service' && now.kind === 'service') yield* serviceDifferences(name, was, now, types)
  if (was.kind === 'extension' && now.kind === 'extension') {
    if (was.name !== now.name) yield { kind: 'renamed', subject: base.name, line: now.line, to: now.name }
    yield* extensionDifferences(name, was, now, types)
  }
}

function* messageDifferences(name: string, base: Message, head: Message, types: TypeComparer): Generator<Difference> {
  yield* memberDifferences(name, base, head)
  const oldFields = new Map(base.members.map((field) => [field.number, field]))
  const kept = head.members.flatMap((field) => {
    const old = oldFields.get(field.number)
    return old ? [[old, field] as const] : []
  })
  for (const [old, field] of kept) {
    for (const difference of fieldDifferences(`${name}.${field.name}`, old, field, types)) {
      const isReused = difference.kind === 'type changed' && old.name !== field.name
      if (!isReused) yield difference
      else yield { ...difference, from: `${difference.from} ${old.name}`, to: `${difference.to} ${field.name}` }
    }
  }
  yield* oneofDifferences(name, kept, new Set(base.members.map(({ oneof }) => oneof)))
}

function* extensionDifferences(
  subject: string,
  base: Extension,
  head: Extension,
  types: TypeComparer,
): Generator<Difference> {
  const [from, to, { line }] = [base.field.number, head.field.number, head]
  if (types.fit(base.extendee, head.extendee) !== 'same') {
    yield { kind: 'deleted', subject, line }
    yield { kind: 'added', subject, line }
  } else if (from === to) yield* fieldDifferences(subject, base.field, head.field, types)
  else yield { kind: 'renumbered', subject, line, from, to }
}

function* serviceDifferences(name: string, base: Service, head: Service, types: TypeComparer): Generator<Difference> {
  const left = new Map(base.rpcs.map((rpc) => [rpc.name, rpc]))
  for (const rpc of head.rpcs) {
    const [old, at] = [left.get(rpc.name), { subject: `${name}.${rpc.name}`, line: rpc.line }]
    if (!old) {
      yield { ...at, kind: 'added' }
      continue
    }
    left.delete(rpc.name)
    yield* deprecation(at.subject, old, rpc)
    for (const part of ['request', 'response'] as const) {
      if (old[part].isStream === rpc[part].isStream && types.fit(old[part].type, rpc[part].type) === 'same') continue
      const written = (side: 'base' | 'head', { isStream, type }: Payload): string =>
        `${part === 'response' ? 'returns ' : ''}(${isStream ? 'stream ' : ''}${types.nameOf(side, type)})`
      yield { ...at, kind: 'call changed', from: written('base', old[part]), to: written('head', rpc[part]) }
    }
  }
  for (const rpc of left.keys()) yield { kind: 'call removed', subject: `${name}.${rpc}`, line: head.line }
}
