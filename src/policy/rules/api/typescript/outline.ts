import { createHash } from 'node:crypto'
import type { Declaration, Module, Names } from './summary.js'

const UNCOMPARED = new Set(['line', 'text', 'isDeprecated', 'isExperimental'])

/** One string for each export, declaration and member, so that a change that only adds to them keeps them all. */
export function outlineOf(module: Module): string[] {
  // Every changed file's outline is held at once, and digests take far less room.
  return linesOf('', [module]).map((line) => createHash('sha256').update(line).digest('binary'))
}

function linesOf(path: string, declarations: readonly Declaration[]): string[] {
  const membersOf = ({ members = [], type }: Declaration): readonly Declaration[] =>
    type?.kind === 'object' ? type.members : members
  // A member that users must supply, or a first constructor, is no harmless addition.
  const demands = declarations.flatMap((owner) =>
    membersOf(owner).filter(({ kind, isOptional, isAbstract }) =>
      owner.kind === 'interface' || owner.kind === 'type' ? !isOptional : isAbstract || kind === 'constructor',
    ),
  )
  const inside = (label: string, names: Names | undefined): string[] =>
    [...(names ?? [])].flatMap(([name, each]) => linesOf(`${path} ${label} ${name}`, each))

  return [
    `${path} demands ${demands
      .map(({ name }) => name)
      .sort()
      .join()}`,
    ...declarations.flatMap((declaration) => {
      const { members: _members, locals, exports, stars = [], type, ...rest } = declaration
      const head = rest.kind === 'module' ? [] : [{ ...rest, type: type?.kind === 'object' ? undefined : type }]
      return [
        ...[...head, ...stars, ...membersOf(declaration).filter(({ isHidden }) => !isHidden)].map(
          (each) => `${path} ${serialize(each)}`,
        ),
        ...inside('local', locals),
        ...inside('export', exports),
      ]
    }),
  ]
}

/** All that a comparison can see of it. */
export function serialize(declaration: Declaration): string {
  return JSON.stringify(declaration, (key, value: unknown) => {
    if (UNCOMPARED.has(key) || value === false) return undefined
    return value instanceof Map ? [...value] : value
  })
}
