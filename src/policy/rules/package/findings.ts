import { posix } from 'node:path'
import { groupBy } from '../../../core/grouping.js'
import type { ChangedFile } from '../../../core/source.js'
import { code } from '../../../core/text.js'
import { lineFinder } from '../../formats/lines.js'
import type { Change, RuleFinding } from '../../rule.js'
import { baseLines } from '../base-lines.js'
import { likelyName } from '../likely-name.js'
import { BINARY_SOURCE, TARGET_SOURCE } from './cargo.js'
import { keeperOf, type Manifest, type Offer, type OfferKind } from './manifest.js'

/** A manifest on one side of the change. */
export interface Found {
  readonly manifest: Manifest
  readonly file: ChangedFile
  readonly path: string
  readonly text: string
}

/** A binary's name in Cargo, a quoted key or a bare one. */
const KEY = /\bname ?= ?"([\w-]+)"|["']([^"'\s=]{1,200})["']? ?[:=]|^[ \t]{0,20}([\w.-]+)[ \t]*=/gm
const PYTHON_KEY = /(?<![\w.-])[\w.-]{1,100}(?=["']?[ \t]{0,20}[=:](?!=))/g
const NEXT_MAJOR = 'or release this as a new major version.'

/** For each kind: who is hurt, and the heading that it stands under. */
const KINDS: Readonly<Record<OfferKind, readonly [string, RegExp]>> = {
  'entry point': ['Code that imports it fails.', /"(exports|main)"/],
  binary: ['Scripts that run it fail.', /"bin"|\[\[bin\]\]/],
  script: ['Scripts that run it fail.', /scripts["']?\s*[\]=:]/],
  extra: ['Those who install it no longer get its dependencies.', /optional-dependencies|extras/i],
  feature: ['Crates that turn it on no longer build.', /\[features\]/],
  'default feature': ['Crates that rely on it must now turn it on.', /^[ \t]{0,20}default[ \t]*=/m],
  library: ['Crates that import it no longer build.', /\[lib\]/],
}

/** A package that no manifest publishes any more. `inPlace` is what its file declares now. */
export function departure({ manifest, file }: Found, inPlace: Found | undefined): RuleFinding {
  const subject = `The ${manifest.registry} package ${code(manifest.name)}`
  const isHidden = inPlace?.manifest.id === manifest.id
  const fate = isHidden
    ? 'is no longer published'
    : inPlace
      ? `is renamed to ${code(inPlace.manifest.name)}`
      : 'is removed'
  return {
    key: [manifest.registry, manifest.id, 'gone'],
    // Mostly, such a package was never meant to be published.
    severity: isHidden ? 'notice' : 'breaking',
    path: file.path,
    line: inPlace ? lineSeeker(inPlace.text)(isHidden ? /private|publish/i : /\bname\b/) : 1,
    message: `${subject} ${fate}. Those who depend on it get no more releases.`,
    advice: 'Deprecate it in its registry, and say in the release notes what replaces it.',
  }
}

export async function offerChanges(change: Change, was: Found, is: Found): Promise<RuleFinding[]> {
  const { registry, id, name } = is.manifest
  const [before, after] = await withTargets(change, was, is)
  const [had, has] = [keeperOf(before), keeperOf(after)]
  const added = after.filter((offer) => !had(offer))
  for (const offer of added) change.noteAddition?.(`the ${offer.kind} ${code(shown(name, offer))}`)
  const atHead = was.file === is.file ? await baseLines(change, is.file) : () => 1

  const addedNames = new Map(
    Array.from(
      groupBy(added, ({ kind }) => kind),
      ([kind, offers]) => [kind, offers.map((offer) => offer.name)],
    ),
  )
  const baseLineOf = lineSeeker(was.text)
  const isDeclaredBeside = await declaredBeside(change, is)

  const removals = before.flatMap((offer): RuleFinding[] => {
    // The manifest alone cannot tell whether a library's source is there.
    const kept = has(offer) || (offer.kind !== 'library' && is.manifest.keeps(offer))
    if (kept === true || isDeclaredBeside(offer)) return []
    const doubt = kept || offer.doubt
    const [harm, heading] = KINDS[offer.kind]
    const candidates = addedNames.get(offer.kind) ?? []
    const successor = offer.kind === 'library' ? candidates[0] : likelyName(offer.name, candidates)
    const source =
      offer.kind === 'library' || !change.touchedPaths.has(is.path) ? sourceOf(change, was, offer) : undefined
    const isDefault = offer.kind === 'default feature'
    const loss = isDefault
      ? `no longer turns on the feature ${code(offer.name)} by default`
      : `removes the ${offer.kind} ${code(shown(name, offer))}`
    return [
      {
        key: [registry, id, offer.kind, offer.name],
        severity: doubt ? 'notice' : 'breaking',
        path: source ?? is.path,
        line: source ? 1 : atHead(baseLineOf(heading, isDefault ? undefined : offer.name)),
        message: `The package ${code(name)} ${loss}. ${doubt ?? harm}`,
        advice: `${successor ? `It seems to be ${code(shown(name, { ...offer, name: successor }))} now. ` : ''}Keep it, ${NEXT_MAJOR}`,
      },
    ]
  })
  return [...removals, ...closedPaths(was, is), ...(await esmOnly(change, was, is))]
}

/** setuptools merges a project's three manifests, so an extra or a script may have moved to another of them. */
async function declaredBeside(change: Change, { manifest, path }: Found): Promise<(offer: Offer) => boolean> {
  const others = (manifest.registry === 'Python' ? ['pyproject.toml', 'setup.cfg', 'setup.py'] : [])
    .map((name) => posix.join(posix.dirname(path), name))
    .filter((other) => other !== path && change.touchedPaths.has(other))
  const texts = await Promise.all(others.map((other) => change.peek({ side: 'head', path: other })))
  const keys = texts.flatMap((text) => (typeof text === 'string' ? (text.match(PYTHON_KEY) ?? []) : []))
  const names = new Set(keys.map(spelling))
  return ({ name }) => names.has(spelling(name))
}

/** Cargo finds its targets by their paths, so files are listed once one seems to be gone. */
async function withTargets(change: Change, was: Found, is: Found): Promise<[readonly Offer[], readonly Offer[]]> {
  const isTarget = ({ kind }: Offer): boolean => kind === 'binary' || kind === 'library'
  const isInDoubt =
    was.manifest.targets &&
    (was.manifest.offers.some((offer) => isTarget(offer) && !is.manifest.keeps(offer)) ||
      was.manifest.libraryRoot !== is.manifest.libraryRoot ||
      change.files.some(
        ({ path, previousPath = path, status }) =>
          (status === 'removed' || status === 'renamed') && TARGET_SOURCE.test(previousPath),
      ))
  const offersOf = async (side: 'base' | 'head', { manifest, path }: Found): Promise<readonly Offer[]> => {
    if (!isInDoubt) return manifest.offers
    const prefix = path.slice(0, -posix.basename(path).length)
    const files = [...((await change.paths(side)) ?? [])].flatMap((file) =>
      file.startsWith(prefix) ? file.slice(prefix.length) : [],
    )
    return [...manifest.offers.filter((offer) => !isTarget(offer)), ...(manifest.targets?.(files) ?? [])]
  }
  return Promise.all([offersOf('base', was), offersOf('head', is)])
}

function sourceOf(change: Change, { manifest, path: manifestPath }: Found, offer: Offer): string | undefined {
  if (offer.kind === 'library') {
    const root = posix.join(posix.dirname(manifestPath), manifest.libraryRoot ?? '')
    return change.files.find(({ path, previousPath, status }) => (status === 'removed' ? path : previousPath) === root)
      ?.path
  }
  const start = posix.join(posix.dirname(manifestPath), 'src/')
  return change.files.find(({ path, previousPath = path }) => {
    const match = previousPath.startsWith(start) && BINARY_SOURCE.exec(previousPath)
    return match && (match[1] ?? manifest.name) === offer.name
  })?.path
}

/** Nothing tells whether anyone imported the other files. */
function closedPaths(was: Found, is: Found): RuleFinding[] {
  const { id, name, isClosed } = is.manifest
  const wasImported = was.manifest.offers.some(({ kind }) => kind === 'entry point')
  if (!isClosed || !wasImported || /"exports"\s*:/.test(was.text)) return []
  return [
    {
      key: ['npm', id, 'deep', 'imports'],
      severity: 'notice',
      path: is.path,
      line: lineSeeker(is.text)(/"exports"/),
      message: `The package ${code(name)} gains \`exports\`. Code that imports any other of its files fails.`,
      advice: `List the paths that users import, ${NEXT_MAJOR}`,
    },
  ]
}

async function esmOnly(change: Change, was: Found, is: Found): Promise<RuleFinding[]> {
  const requirable = new Set(was.manifest.offers.filter(({ isRequirable }) => isRequirable).map(({ name }) => name))
  const lost = is.manifest.offers.filter(({ name, isRequirable }) => isRequirable === false && requirable.has(name))
  const { id, name, buildScript, offers } = is.manifest
  if (lost.length === 0) return []
  const script =
    buildScript && (await change.peek({ side: 'head', path: posix.join(posix.dirname(is.path), buildScript) }))
  if (typeof script === 'string' && /\b(cjs|commonjs)\b/i.test(script)) return []

  const isWhole = lost.some((offer) => offer.name === '.') || !offers.some(({ isRequirable }) => isRequirable)
  const lineOf = lineSeeker(is.text)
  const isRetyped = /"type"\s*:\s*"module"/.test(is.text) && !/"type"\s*:\s*"module"/.test(was.text)
  return (isWhole ? ['.'] : lost.map((offer) => offer.name)).map((subpath) => ({
    key: ['npm', id, 'ESM', subpath],
    severity: 'breaking',
    path: is.path,
    line: lineOf(isRetyped ? /"type"\s*:\s*"module"/ : KINDS['entry point'][1], isWhole ? undefined : subpath),
    message: `${code(posix.join(name, subpath))} becomes ESM-only. CommonJS code that loads it with \`require\` may fail.`,
    advice: `Keep a CommonJS build under a \`require\` condition, ${NEXT_MAJOR}`,
  }))
}

/** An entry point goes by what users import. */
function shown(packageName: string, { kind, name }: Offer): string {
  return kind === 'entry point' ? packageName + name.slice(1) : name
}

function spelling(name: string): string {
  return name.toLowerCase().replace(/[_.]/g, '-')
}

/** Finds the line of a heading, or of the first key after it that has a name. */
function lineSeeker(text: string): (heading: RegExp, name?: string) => number {
  const lineAt = lineFinder(text)
  const keys = groupBy(text.matchAll(KEY), ([, ...names]) => spelling(names.find(Boolean) ?? ''))
  const starts = new Map<RegExp, number>()
  return (heading, name) => {
    const start = starts.get(heading) ?? Math.max(0, text.search(heading))
    starts.set(heading, start)
    const key = name === undefined ? undefined : keys.get(spelling(name))?.find(({ index }) => index >= start)
    return lineAt(key?.index ?? start)
  }
}
