import type { Extension, Field, Message, Payload, Service } from '../../formats/proto-model.js'
import type { ProtoDifference } from './difference.js'
import { declaration, fieldDifferences, oneofDifferences } from './fields.js'
import { deprecation, memberDifferences } from './members.js'
import type { Defined } from './symbols.js'
import { type Side, TypeComparer, type TypeContext } from './type-comparer.js'

/** What changed in a definition that both sides have. */
export function* definitionDifferences(base: Defined, head: Defined, context: TypeContext): Generator<ProtoDifference> {
  const types = new TypeComparer(context, { base: base.file, head: head.file })
  const [was, now, { name }] = [base.definition, head.definition, head]
  yield* deprecation(name, was, now)
  if (was.kind === 'enum' && now.kind === 'enum') yield* memberDifferences(name, was, now)
  if (was.kind === 'message' && now.kind === 'message') yield* messageDifferences(name, was, now, types)
  if (was.kind === 'service' && now.kind === 'service') yield* serviceDifferences(name, was, now, types)
  if (was.kind === 'extension' && now.kind === 'extension') {
    const differences = [...extensionDifferences(name, was, now, types)]
    const isRenamed = was.name !== now.name && !differences.some(({ kind }) => kind === 'type changed')
    if (isRenamed) yield { kind: 'renamed', subject: base.name, line: now.line, to: now.name }
    yield* differences
  }
}

function* messageDifferences(
  name: string,
  base: Message,
  head: Message,
  types: TypeComparer,
): Generator<ProtoDifference> {
  const members = [...memberDifferences(name, base, head)]
  const moved = new Set(members.filter(({ kind }) => kind === 'renumbered').map(({ subject }) => subject))
  const oldFields = new Map(base.members.map((field) => [field.number, field]))
  const kept: [Field, Field][] = []
  const displaced = new Set<string>()
  for (const field of head.members) {
    const old = oldFields.get(field.number)
    if (!old) continue
    const [was, subject] = [`${name}.${old.name}`, `${name}.${field.name}`]
    // Two fields that merely share a number make one finding, and none beside that of a field which moved.
    const isShifted = was !== subject && (moved.has(was) || moved.has(subject))
    const differences = isShifted ? [] : [...fieldDifferences(subject, old, field, types)]
    const isTaken = was !== subject && differences.some(({ kind }) => kind === 'type changed')
    if (isTaken) {
      const [from, to] = [declaration('base', old, types), declaration('head', field, types)]
      yield { kind: 'number taken', subject: name, line: field.line, from, to }
    }
    if (isShifted || isTaken) {
      displaced.add(was)
    } else {
      kept.push([old, field])
      yield* differences
    }
  }
  yield* members.filter(({ kind, subject }) => kind !== 'renamed' || !displaced.has(subject))
  yield* oneofDifferences(name, kept, new Set(base.members.map(({ oneof }) => oneof)))
}

function* extensionDifferences(
  subject: string,
  base: Extension,
  head: Extension,
  types: TypeComparer,
): Generator<ProtoDifference> {
  const [from, to, { line }] = [base.field.number, head.field.number, head]
  if (types.fit(base.extendee, head.extendee) !== 'same') {
    yield { kind: 'deleted', subject, line }
    yield { kind: 'added', subject, line }
  } else if (from === to) yield* fieldDifferences(subject, base.field, head.field, types)
  else yield { kind: 'renumbered', subject, line, from, to }
}

function* serviceDifferences(
  name: string,
  base: Service,
  head: Service,
  types: TypeComparer,
): Generator<ProtoDifference> {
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
      const written = (side: Side, { isStream, type }: Payload): string =>
        `${part === 'response' ? 'returns ' : ''}(${isStream ? 'stream ' : ''}${types.nameOf(side, type)})`
      yield { ...at, kind: 'call changed', from: written('base', old[part]), to: written('head', rpc[part]) }
    }
  }
  for (const rpc of left.keys()) yield { kind: 'call removed', subject: `${name}.${rpc}`, line: head.line }
}
