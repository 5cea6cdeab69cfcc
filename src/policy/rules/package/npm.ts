import { FormatError } from '../../formats/format-error.js'
import { parseYaml, type YamlNode } from '../../formats/yaml.js'
import { isTable, keeperOf, type Manifest, type Offer, type Table, tableAt } from './manifest.js'

const MAX_EXPORTS = 5000
const PUBLISHING = ['exports', 'main', 'module', 'types', 'typings', 'bin', 'files', 'publishConfig']
/** Such a manifest only leads old bundlers to a part of the package above it. */
const SUBPATH = /^(@[^/]+\/)?[^@/]+\//
const REQUIRE_CONDITIONS = new Set(['node', 'require', 'module-sync', 'default'])

export function npmManifest(text: string): Manifest | undefined {
  const [node] = parseYaml(text)
  if (node?.kind !== 'map') throw new FormatError('it is not a JSON object', 1)
  const root = tableAt(plain(node))
  // pnpm and Yarn publish these in place of the fields that serve the workspace.
  const fields = { ...root, ...tableAt(root, 'publishConfig') }
  const { name, exports, bin } = fields
  if (typeof name !== 'string') return undefined
  const subpaths = subpathsOf(exports)
  const binaries = typeof bin === 'string' ? [name.replace(/^@.*\//, '')] : Object.keys(tableAt(bin))
  const offers = [
    ...entryPoints(fields, subpaths),
    ...binaries.map((binary): Offer => ({ kind: 'binary', name: binary })),
  ]
  const has = keeperOf(offers)
  const build = tableAt(root, 'scripts').build
  const isBuilt = !subpaths && !fields.main && typeof build === 'string'
  return {
    registry: 'npm',
    name,
    id: name,
    // An application often leaves `private` out, and then says nothing of how it is published.
    isPrivate:
      root.private === 'true' ||
      SUBPATH.test(name) ||
      !PUBLISHING.some((field) => field in root && (root.version ?? field !== 'main')),
    offers,
    isClosed: subpaths !== undefined && ![...subpaths.keys()].some((key) => /^\.\/((dist|lib|src)\/)?\*/.test(key)),
    buildScript: isBuilt ? /(?:^|\s)(?:\.\/)?(\w[\w./-]*\.[cm]?[jt]s)\b/.exec(build)?.[1] : undefined,
    keeps: (offer) => {
      if (offer.kind === 'binary') return has(offer) || 'bin' in tableAt(root, 'directories')
      if (subpaths) return serves(subpaths, offer.name)
      return offer.name === '.' || 'With no `exports`, it works only if a file has that path.'
    },
  }
}

/** Every scalar becomes its text, except null. */
function plain(node: YamlNode): unknown {
  if (node.kind === 'scalar') return node.isPlain && node.text === 'null' ? null : node.text
  if (node.kind === 'list') return node.items.map(plain)
  return Object.fromEntries(Array.from(node.entries, ([key, { value }]) => [key, plain(value)]))
}

function subpathsOf(exports: unknown): Map<string, unknown> | undefined {
  if (exports === undefined || exports === null) return undefined
  const entries = Object.entries(tableAt(exports))
  if (entries.length > MAX_EXPORTS) throw new FormatError(`exports is over the limit of ${MAX_EXPORTS} entries`, 1)
  if (!entries.some(([key]) => key.startsWith('.'))) return new Map([['.', exports]])
  // Before patterns, a trailing slash opened a directory.
  return new Map(entries.map(([key, target]) => [key.replace(/\/$/, '/*'), target]))
}

function entryPoints(fields: Table, subpaths: ReadonlyMap<string, unknown> | undefined): Offer[] {
  const isModule = fields.type === 'module'
  if (!subpaths) {
    const { main, module, bin } = fields
    if (bin && !main) return []
    const isRequirable = main && main === module ? undefined : requirable(main ?? 'index.js', isModule)
    return [{ kind: 'entry point', name: '.', isRequirable, doubt: main ? undefined : 'It was not declared.' }]
  }
  return [...subpaths]
    .filter(([, target]) => target !== null)
    .map(([name, target]) => ({
      kind: 'entry point',
      name,
      isRequirable: requirable(target, isModule),
      doubt: /\b(internals?|private|unstable|experimental)\b|\/_/.test(name)
        ? 'Its name says that it was not stable.'
        : undefined,
    }))
}

function requirable(target: unknown, isModule: boolean): boolean | undefined {
  if (Array.isArray(target)) return requirable(target[0], isModule)
  if (isTable(target)) {
    if (target.require || target['module-sync']) return true
    const matching = Object.entries(target).filter(([condition]) => REQUIRE_CONDITIONS.has(condition))
    const answers = matching.map(([, inner]) => requirable(inner, isModule))
    return matching.length > 0 ? answers[0] : 'import' in target ? false : undefined
  }
  if (typeof target !== 'string') return undefined
  if (target.endsWith('.mjs')) return false
  if (/\b(cjs|commonjs|umd)\b/.test(target)) return true
  return /\.js$|(^|\/)[^./]+$/.test(target) ? !isModule : undefined
}

/** As Node resolves: the exact subpath, or else the pattern with the longest start. */
function serves(subpaths: ReadonlyMap<string, unknown>, name: string): boolean | string {
  if (subpaths.has(name)) return subpaths.get(name) !== null
  const keys = [...subpaths.keys()]
  const [best] = keys
    .filter((key) => matches(key, name))
    .sort((a, b) => b.indexOf('*') - a.indexOf('*') || b.length - a.length)
  if (best !== undefined) return subpaths.get(best) !== null
  return keys.some((key) => key !== './package.json' && matches(name, key)) && 'Some of its paths are still listed.'
}

function matches(pattern: string, subpath: string): boolean {
  const star = pattern.indexOf('*')
  if (star < 0 || subpath.length < pattern.length) return false
  return subpath.startsWith(pattern.slice(0, star)) && subpath.endsWith(pattern.slice(star + 1))
}
