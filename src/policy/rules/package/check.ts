import { posix } from 'node:path'
import { groupBy } from '../../../core/grouping.js'
import type { ChangedFile, FileContent } from '../../../core/source.js'
import { FormatError } from '../../formats/format-error.js'
import type { Change, RuleFinding } from '../../rule.js'
import { NOT_SHIPPED } from '../../scope.js'
import { unlessMalformed } from '../copies.js'
import { peekAll } from '../schemas/schema-files.js'
import { cargoManifest, isUnpublishedWorkspace, TARGET_SOURCE } from './cargo.js'
import { departure, type Found, offerChanges } from './findings.js'
import type { Manifest } from './manifest.js'
import { npmManifest } from './npm.js'
import { pyprojectManifest, setupCfgManifest } from './python.js'

export const title = 'A package, or a way to use it, is gone'
export const page = 'packages'

const MAX_OTHER_MANIFESTS = 300
const READERS = new Map([
  ['package.json', npmManifest],
  ['pyproject.toml', pyprojectManifest],
  ['setup.cfg', setupCfgManifest],
  ['Cargo.toml', cargoManifest],
])
const FILES_OF = {
  npm: /(^|\/)package\.json$/,
  Python: /(^|\/)(pyproject\.toml|setup\.(cfg|py))$/,
  Cargo: /(^|\/)Cargo\.toml$/,
}
const NOT_PUBLISHED = /(^|\/)(\.[^/]+|docs?|website|www|scripts|hack|xtask|fuzz|template-[^/]+)\//

/** Packages that are gone, and entry points, binaries, extras and features that users can no longer ask for. */
export async function check(change: Change): Promise<RuleFinding[]> {
  const files = manifestsOf(change)
  const texts = new Map((await peekAll({ ...change, files })).map((sides) => [sides.file.path, sides]))
  // Python's parser is slow to load, so only a change to a `setup.py` does.
  const script = files.some(({ path }) => isScript(path)) ? await import('./setup-script.js') : undefined
  const versions = await change.versions(files, (text, path) =>
    isScript(path) ? script?.setupScriptManifest(text) : parseManifest(text, path),
  )
  const [before, after]: [Found[], Found[]] = [[], []]
  for (const { path, base, head } of versions) {
    const sides = texts.get(path)
    if (!sides) continue
    if (base)
      before.push({ manifest: base, file: sides.file, path: sides.file.previousPath ?? path, text: textIn(sides.base) })
    if (head) after.push({ manifest: head, file: sides.file, path, text: textIn(sides.head) })
  }
  const judged = new Set(versions.map(({ path }) => path))
  const skipped = [...texts.values()].filter(({ file }) => !judged.has(file.path)).map(({ head }) => head)
  const byId = groupBy(after, ({ manifest }) => identity(manifest))

  const findings = before.map(async (was): Promise<RuleFinding[]> => {
    if (was.manifest.isPrivate || NOT_PUBLISHED.test(was.path)) return []
    const namesakes = byId.get(identity(was.manifest))?.filter(({ manifest }) => !manifest.isPrivate) ?? []
    const is = namesakes.find(({ file }) => file === was.file) ?? namesakes[0]
    const mayHaveMoved = skipped.some(
      (text) => text !== null && (typeof text !== 'string' || text.includes(was.manifest.name)),
    )
    if (!is && (mayHaveMoved || (await livesOn(change, was)))) return []
    const inPlace = after.find(({ file }) => file === was.file)
    // The script may now compute its name.
    if (!is && !inPlace && isScript(was.path) && was.file.status !== 'removed') return []
    const found = is ? await offerChanges(change, was, is) : [departure(was, inPlace)]
    return found.length > 0 && (await isKeptBackByWorkspace(change, was)) ? [] : found
  })
  return (await Promise.all(findings)).flat()
}

/** The changed manifests, and those of crates that lose the source of a library or a binary. */
function manifestsOf({ files, touchedPaths }: Change): ChangedFile[] {
  const crates = files
    .map(({ path, previousPath, status }) => previousPath ?? (status === 'removed' ? path : ''))
    .filter((path) => TARGET_SOURCE.test(path))
    .map((path) => posix.join(path.replace(TARGET_SOURCE, ''), 'Cargo.toml'))
  const untouched = [...new Set(crates)].filter((path) => !touchedPaths.has(path))
  return [
    ...files.filter(({ path }) => READERS.has(posix.basename(path)) || isScript(path)),
    ...untouched.map((path): ChangedFile => ({ path, status: 'modified' })),
  ]
}

function isScript(path: string): boolean {
  return posix.basename(path) === 'setup.py'
}

function parseManifest(text: string, path: string): Manifest | undefined {
  const parse = (): Manifest | undefined => {
    const manifest = READERS.get(posix.basename(path))?.(text)
    if (!manifest || manifest.isPrivate || /^[@\w][\w./-]*$/.test(manifest.name)) return manifest
    throw new FormatError(`"${manifest.name}" is not a valid name for a package`, 1)
  }
  // A scaffold's template is no package, and need not be valid.
  return /\{\{|<%|\{%|name\W+\$/.test(text) ? unlessMalformed(parse) : parse()
}

/** Whether a file that the change leaves alone, or a `setup.py`, still declares the package. */
async function livesOn(change: Change, { manifest }: Found): Promise<boolean> {
  const paths = [...((await change.paths('head')) ?? [])]
    .filter((path) => FILES_OF[manifest.registry].test(path) && !NOT_SHIPPED.test(path))
    .filter((path) => path.endsWith('.py') || !change.touchedPaths.has(path))
  const declares = paths.slice(0, MAX_OTHER_MANIFESTS).map(async (path) => {
    const text = textIn(await change.peek({ side: 'head', path }))
    if (!text.includes(manifest.name)) return false
    const other = unlessMalformed(() => parseManifest(text, path))
    return path.endsWith('.py') || (other?.id === manifest.id && !other.isPrivate)
  })
  return (await Promise.all(declares)).includes(true)
}

async function isKeptBackByWorkspace(change: Change, { manifest, path }: Found): Promise<boolean> {
  if (!manifest.inheritsPublish) return false
  const above = path.split('/').map((_, depth, parts) => posix.join(...parts.slice(0, depth), 'Cargo.toml'))
  const texts = await Promise.all(above.map((root) => change.peek({ side: 'base', path: root })))
  return texts.some((text) => unlessMalformed(() => isUnpublishedWorkspace(textIn(text))))
}

function identity({ registry, id }: Manifest): string {
  return `${registry} ${id}`
}

function textIn(content: FileContent): string {
  return typeof content === 'string' ? content : ''
}
