import { posix } from 'node:path'
import { parseTable } from '../../formats/toml.js'
import { keeperOf, type Manifest, type Offer, stringsIn, type Table, tableAt } from './manifest.js'

/** The sources that Cargo makes a library or binaries of without being told. */
export const TARGET_SOURCE = /(?:^|\/)src\/(?:main|lib|bin\/[^/]+?(?:\/main)?)\.rs$/
export const BINARY_SOURCE = /(?:^|\/)src\/(?:main|bin\/([^/]+?)(?:\/main)?)\.rs$/
const DISCLAIMER =
  /\b(?:internal|private|unstable) feature\b|\binternal use only\b|\bnot part of the (?:stable|public) (?:api|interface)/i

export function cargoManifest(text: string): Manifest | undefined {
  const root = parseTable(text)
  const crate = tableAt(root, 'package')
  const { name, version } = crate
  if (typeof name !== 'string') return undefined
  const declared = (Array.isArray(root.bin) ? root.bin : []).map((bin) => tableAt(bin))
  const named = declared.flatMap((bin) => (typeof bin.name === 'string' ? bin.name : []))
  const binary = (bin: string): Offer => ({ kind: 'binary', name: bin })
  const lib = tableAt(root, 'lib')
  const library: Offer = {
    kind: 'library',
    name: (typeof lib.name === 'string' ? lib.name : name).replaceAll('-', '_'),
  }
  const libraryRoot = root.lib || crate.autolib !== false ? libraryRootOf(lib) : undefined
  const features = featuresOf(root, disclaimedIn(text))
  const listed = new Set(stringsIn(tableAt(root, 'features').default))
  const defaults = features
    .filter((each) => listed.has(each.name))
    .map((each): Offer => ({ ...each, kind: 'default feature' }))
  const offers = [...features, ...defaults, ...named.map(binary), ...(libraryRoot ? [library] : [])]
  const [has, isOn] = [keeperOf(offers), onByDefault(tableAt(root, 'features'))]
  return {
    registry: 'Cargo',
    name,
    id: name,
    isPrivate: isUnpublished(crate) || version === undefined || version === '0.0.0',
    inheritsPublish: tableAt(crate, 'publish').workspace === true,
    offers,
    // A feature that is gone altogether is a finding of its own.
    keeps: (offer) =>
      offer.kind === 'default feature' ? isOn.has(offer.name) || !has({ ...offer, kind: 'feature' }) : has(offer),
    libraryRoot,
    targets: (files) => {
      const claimed = new Set(declared.map(({ path }) => String(path).replace(/^\.\//, '')))
      const found = files.flatMap((file) => {
        const match = file.startsWith('src/') && !claimed.has(file) ? BINARY_SOURCE.exec(file) : null
        return match?.index === 0 && crate.autobins !== false ? (match[1] ?? name) : []
      })
      const doubt = files.includes('src/main.rs')
        ? 'The crate is a program, so others may not have used it.'
        : undefined
      return [
        ...[...new Set([...named, ...found])].map(binary),
        ...(libraryRoot && files.includes(libraryRoot) ? [{ ...library, doubt }] : []),
      ]
    },
  }
}

/** Undefined for a library that only other languages can link to. */
function libraryRootOf(lib: Table): string | undefined {
  const types = stringsIn(lib['crate-type'] ?? lib.crate_type)
  if (types.length > 0 && types.every((type) => /^(cdylib|staticlib)$/.test(type))) return undefined
  return typeof lib.path === 'string' ? posix.normalize(lib.path) : 'src/lib.rs'
}

/** `a/b` turns `a` on too, and `a?/b` does not. */
function onByDefault(features: Table): Set<string> {
  const on = new Set(['default'])
  for (const name of on) for (const item of stringsIn(features[name])) on.add(item.replace(/^dep:|\/.*/g, ''))
  return on
}

export function isUnpublishedWorkspace(text: string): boolean {
  return isUnpublished(tableAt(parseTable(text), 'workspace', 'package'))
}

function isUnpublished({ publish }: Table): boolean {
  return publish === false || (Array.isArray(publish) && publish.length === 0)
}

/** The keys and dependency tables right under a comment that disclaims them. */
function disclaimedIn(text: string): Set<string> {
  const names = new Set<string>()
  let comment = ''
  for (const line of text.split('\n').map((each) => each.trim())) {
    if (line.startsWith('#')) {
      comment += ` ${line.slice(1).trim()}`
      continue
    }
    const name = DISCLAIMER.test(comment) && /^(?:\[dependencies\.)?"?([\w-]+)/.exec(line)?.[1]
    if (name) names.add(name)
    comment = ''
  }
  return names
}

/** An optional dependency is a feature too, unless one names it with `dep:`. */
function featuresOf(root: Table, disclaimed: ReadonlySet<string>): Offer[] {
  const features = tableAt(root, 'features')
  const enabled = new Set(Object.values(features).flatMap(stringsIn))
  const mentioned = new Set([...enabled].map((item) => item.split('/')[0]))
  const optional = [root, ...Object.values(tableAt(root, 'target'))]
    .flatMap((owner) => ['dependencies', 'build-dependencies'].flatMap((key) => Object.entries(tableAt(owner, key))))
    .filter(([name, dependency]) => tableAt(dependency).optional === true && !enabled.has(`dep:${name}`))
    .map(([name]) => name)
  return [...new Set([...Object.keys(features), ...optional])]
    .filter((name) => name !== 'default' && !name.startsWith('_'))
    .map((name): Offer => {
      if (/^(unstable|nightly|experimental|bench|internal)([-_]|$)/.test(name))
        return { kind: 'feature', name, doubt: 'Its name says that it was not stable.' }
      if (disclaimed.has(name)) return { kind: 'feature', name, doubt: 'Its comment says that it was not stable.' }
      const isIncidental = !Object.hasOwn(features, name) && mentioned.has(name)
      return {
        kind: 'feature',
        name,
        doubt: isIncidental ? 'It was an optional dependency that another feature turned on.' : undefined,
      }
    })
}
