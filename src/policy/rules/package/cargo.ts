import { parseTable } from '../../formats/toml.js'
import { keeperOf, type Manifest, type Offer, stringsIn, type Table, tableAt } from './manifest.js'

/** The sources that Cargo makes binaries of without being told. */
export const BINARY_SOURCE = /(?:^|\/)src\/(?:main|bin\/([^/]+?)(?:\/main)?)\.rs$/

export function cargoManifest(text: string): Manifest | undefined {
  const root = parseTable(text)
  const crate = tableAt(root, 'package')
  const { name, version } = crate
  if (typeof name !== 'string') return undefined
  const declared = (Array.isArray(root.bin) ? root.bin : []).map((bin) => tableAt(bin))
  const named = declared.flatMap((bin) => (typeof bin.name === 'string' ? bin.name : []))
  const binary = (bin: string): Offer => ({ kind: 'binary', name: bin })
  const offers = [...featuresOf(root), ...named.map(binary)]
  return {
    registry: 'Cargo',
    name,
    id: name,
    isPrivate: isUnpublished(crate) || version === undefined || version === '0.0.0',
    inheritsPublish: tableAt(crate, 'publish').workspace === true,
    offers,
    keeps: keeperOf(offers),
    binaries: (files) => {
      const claimed = new Set(declared.map(({ path }) => String(path).replace(/^\.\//, '')))
      const found = files.flatMap((file) => {
        const match = file.startsWith('src/') && !claimed.has(file) ? BINARY_SOURCE.exec(file) : null
        return match?.index === 0 && crate.autobins !== false ? (match[1] ?? name) : []
      })
      return [...new Set([...named, ...found])].map(binary)
    },
  }
}

export function isUnpublishedWorkspace(text: string): boolean {
  return isUnpublished(tableAt(parseTable(text), 'workspace', 'package'))
}

function isUnpublished({ publish }: Table): boolean {
  return publish === false || (Array.isArray(publish) && publish.length === 0)
}

/** An optional dependency is a feature too, unless one names it with `dep:`. */
function featuresOf(root: Table): Offer[] {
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
      const isIncidental = !Object.hasOwn(features, name) && mentioned.has(name)
      return {
        kind: 'feature',
        name,
        doubt: isIncidental ? 'It was an optional dependency that another feature turned on.' : undefined,
      }
    })
}
