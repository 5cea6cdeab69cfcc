import { looksLikeProto, parseProto } from '../../formats/proto.js'
import { type ProtoFile, parentOf, qualified } from '../../formats/proto-model.js'
import type { Change, RuleFinding, Versions } from '../../rule.js'
import { possibleCopies, unlessMalformed } from '../copies.js'
import { definitionDifferences } from './definitions.js'
import type { ProtoDifference } from './difference.js'
import { findingsFor } from './findings.js'
import { type Pairing, pairDefinitions } from './pairing.js'
import { type Defined, Symbols } from './symbols.js'
import type { Side, Sides, TypeContext } from './type-comparer.js'

export const title = 'A protobuf schema changed'
export const page = 'protocols'

const SIDES = ['base', 'head'] as const
/** One for a file's imports, and the others for what those import publicly. */
const IMPORT_ROUNDS = 3
/** In one round, on one side. */
const MAX_IMPORT_GUESSES = 500

type Placed = readonly [path: string, difference: ProtoDifference]

export async function check(change: Change): Promise<RuleFinding[]> {
  const texts = await change.versions(change.files, looksLikeProto)
  const foreign = new Set(texts.filter(({ base, head }) => !base && !head).map(({ path }) => path))
  const files = change.files.filter(({ path }) => !foreign.has(path))
  const versions = await change.versions(files, parseProto)

  const pairing = pairDefinitions(versions)
  // What seems to be gone may have moved into a file that was skipped.
  const gone = versions.length < files.length ? [] : await withoutCopies(change, pairing.gone)
  const placed = [
    ...fileDifferences(versions, pairing),
    ...(await compareWithImports(change, versions, pairing)),
    ...outermost(pairing.added).map(({ file, name, definition: { line } }): Placed => {
      return [file.path, { kind: 'added', subject: name, line }]
    }),
    ...outermost(gone).map(({ file, home, name, definition }): Placed => {
      const kind = definition.kind === 'service' ? 'call removed' : 'deleted'
      return [(home ?? file).path, { kind, subject: name, line: home?.packageLine ?? 1 }]
    }),
  ]

  const byPath = new Map(placed.map(([path]): [string, ProtoDifference[]] => [path, []]))
  for (const [path, difference] of placed) byPath.get(path)?.push(difference)
  return [...byPath].flatMap(([path, differences]) => findingsFor(path, differences))
}

/** What a deleted file defined is not gone while an untouched file defines it too. */
async function withoutCopies(change: Change, gone: Pairing['gone']): Promise<Pairing['gone']> {
  const orphans = gone.filter(({ home }) => !home)
  if (orphans.length === 0) return gone
  const missing = new Set(orphans.map(({ name }) => name))
  const packages = [...new Set(orphans.map(({ file }) => file.package))]
  const deleted = [...new Set(orphans.map(({ file }) => file.path))]
  for await (const { path, text } of possibleCopies(change, { deleted, format: /\.proto$/ })) {
    const copy = packages.some((name) => text.includes(name))
      ? unlessMalformed(() => parseProto(text, path))
      : undefined
    for (const { name } of copy?.definitions ?? []) missing.delete(qualified(copy?.package ?? '', name))
    if (missing.size === 0) break
  }
  return gone.filter(({ home, name }) => home ?? missing.has(name))
}

function* fileDifferences(versions: readonly Versions<ProtoFile>[], { renamedPackages }: Pairing): Generator<Placed> {
  for (const [base, head] of renamedPackages) {
    const [from, to] = [base.package || '(none)', head.package || '(none)']
    yield [head.path, { kind: 'package renamed', subject: from, line: head.packageLine, from, to }]
  }
  for (const { path, base, head } of versions) {
    if (!base || base.isDeprecated || !head?.isDeprecated) continue
    yield [path, { kind: 'deprecated', subject: path.slice(path.lastIndexOf('/') + 1), line: head.packageLine }]
  }
}

/** What is nested in another of these goes without saying. */
function outermost<Each extends Defined>(all: readonly Each[]): Each[] {
  const names = new Set(all.map(({ name }) => name))
  return all.filter(({ name }) => !names.has(parentOf(name)))
}

/** Files that did not change are read only when a verdict hangs on a type that one of them defines. */
async function compareWithImports(
  change: Change,
  versions: readonly Versions<ProtoFile>[],
  { pairs }: Pairing,
): Promise<Placed[]> {
  const symbols: Sides<Symbols> = { base: new Symbols(), head: new Symbols() }
  for (const version of versions) for (const side of SIDES) if (version[side]) symbols[side].add(version[side])
  const renames = new Map(pairs.filter(([a, b]) => a.name !== b.name).map(([base, head]) => [base.name, head.name]))

  for (let round = 0; ; round++) {
    const context: TypeContext = { symbols, renames, doubts: { base: new Set(), head: new Set() } }
    const placed = pairs.flatMap(([base, head]) =>
      Array.from(definitionDifferences(base, head, context), (difference): Placed => [head.file.path, difference]),
    )
    if (round === IMPORT_ROUNDS) return placed
    const found = await Promise.all(SIDES.map((side) => readImports(change, side, context)))
    if (!found.includes(true)) return placed
  }
}

/** Whether any was found. */
async function readImports(change: Change, side: Side, { symbols, doubts }: TypeContext): Promise<boolean> {
  const guesses = new Set([...doubts[side]].flatMap((file) => symbols[side].missingImports(file)))
  const readings = [...guesses].slice(0, MAX_IMPORT_GUESSES).map((path) => change.read({ side, path }, parseProto))
  const files = (await Promise.all(readings)).flatMap((reading) => (reading !== 'skipped' && reading.parsed) || [])
  for (const file of files) symbols[side].add(file)
  return files.length > 0
}
