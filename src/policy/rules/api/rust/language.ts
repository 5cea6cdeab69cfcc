import { globMatcher } from '../../../../core/glob.js'
import type { ChangedFile } from '../../../../core/source.js'
import { code } from '../../../../core/text.js'
import type { Settings } from '../../../settings.js'
import type { Language, Package } from '../model.js'
import { type Tree, type Trees, UNREADABLE } from '../tree.js'
import { needsNewFeature } from './availability.js'
import { loadCrates } from './crates.js'
import { differences } from './differences.js'
import { parseRust } from './items.js'
import { type Manifest, manifestsAbove, readManifest } from './manifest.js'
import { mismatch } from './mismatch.js'
import { Modules } from './modules.js'
import { outlineOf } from './outline.js'
import { isRustSymbol, Library } from './symbol.js'
import type { RustType } from './types.js'

export const language: Language<RustType> = {
  async outline(tree, path) {
    const file = await tree.peek(path, parseRust)
    return file && file !== UNREADABLE ? outlineOf(file) : undefined
  },
  packages,
  qualify: (names) => code(names.join('::')),
  mismatch,
  differences,
  isOptIn: (member, owner) =>
    isRustSymbol(member) && isRustSymbol(owner) && needsNewFeature(member.availability, owner.availability),
}

/** The changed crates are read as one, so that an item that one re-exports from another is one finding. */
async function packages(trees: Trees, files: readonly ChangedFile[], settings: Settings): Promise<Package<RustType>[]> {
  const isPublic = globMatcher(settings.public ?? [])
  const [base, head] = await Promise.all([
    ownersOf(
      trees.base.forPackage(),
      files.map(({ path, previousPath = path }) => [path, previousPath]),
    ),
    ownersOf(
      trees.head.forPackage(),
      files.map(({ path }) => [path, path]),
    ),
  ])
  const promised = [...base].filter(([path, { isPublished, root }]) => isPublished || isPublic(path) || isPublic(root))
  if (promised.length === 0) return []
  const before = new Map(promised.map(([, manifest]) => [manifest.name, manifest]))

  const read: Package<RustType>['read'] = async (tree) => {
    const inPlace = await Promise.all([...before.values()].map(({ path }) => readManifest(tree, path)))
    const all = [...(tree.side === 'head' ? head.values() : []), ...inPlace].filter((each) => typeof each === 'object')
    const manifests = [...new Map(all.filter(({ name }) => before.has(name)).map((each) => [each.name, each])).values()]
    const crates = await loadCrates(tree, manifests)
    const modules = new Modules(new Library(crates, tree.side))
    return crates.slice(0, manifests.length).map((crate) => modules.rootOf(crate))
  }
  return [{ files: promised.map(([path]) => path), read }]
}

/** The library that each file may be part of. A file is given by its name in the change, and its name on this side. */
async function ownersOf(tree: Tree, files: readonly (readonly [string, string])[]): Promise<Map<string, Manifest>> {
  const paths = await tree.paths()
  const manifests = new Map<string, ReturnType<typeof readManifest>>()
  const owners = files.map(async ([name, path]) => {
    const [nearest] = manifestsAbove(path, paths)
    if (!nearest) return []
    const reading = manifests.get(nearest) ?? readManifest(tree, nearest)
    manifests.set(nearest, reading)
    const manifest = await reading
    if (manifest === UNREADABLE) tree.skip(name, `It was not checked: ${code(nearest)} cannot be read.`)
    if (typeof manifest !== 'object') return []
    const inCrate = path.slice(nearest.length - 'Cargo.toml'.length)
    const isProgram = path !== manifest.root && /^(build\.rs$|src\/(main\.rs$|bin\/))/.test(inCrate)
    return isProgram ? [] : [[name, manifest] as const]
  })
  return new Map((await Promise.all(owners)).flat())
}
