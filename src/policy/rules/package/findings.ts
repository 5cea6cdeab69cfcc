import { posix } from 'node:path'
import type { ChangedFile } from '../../../core/source.js'
import { code } from '../../../core/text.js'
import { lineFinder } from '../../formats/lines.js'
import { groupBy } from '../../grouping.js'
import type { Change, RuleFinding } from '../../rule.js'
import { baseLines } from '../base-lines.js'
import { likelyName } from '../likely-name.js'
import { BINARY_SOURCE } from './cargo.js'
import { keeperOf, type Manifest, type Offer, type OfferKind } from './manifest.js'

/** A manifest on one side of the change. */
export interface Found {
  readonly manifest: Manifest
  readonly file: ChangedFile
  readonly path: string
  readonly text: string
}

/** A binary's name in Cargo, a quoted key or a bare one. */
const KEY = /\bname ?= ?"([\w-]+)"|"([^"\s]{1,200})" ?[:=]|^[ \t]{0,20}([\w.-]+)[ \t]*=/gm
const NEXT_MAJOR = 'or release this as a new major version.'

/** For each kind: who is hurt, and the heading that it stands under. */
const KINDS: Readonly<Record<OfferKind, readonly [string, RegExp]>> = {
  'entry point': ['Code that imports it fails.', /"(exports|main)"/],
  binary: ['Scripts that run it fail.', /"bin"|\[\[bin\]\]/],
  script: ['Scripts that run it fail.', /scripts\s*[\]=]/],
  extra: ['Those who install it no longer get its dependencies.', /optional-dependencies|extras/],
  feature: ['Crates that turn it on no longer build.', /\[features\]/],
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
  const [before, after] = await withBinaries(change, was, is)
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

  const removals = before.flatMap((offer): RuleFinding[] => {
    const kept = has(offer) || is.manifest.keeps(offer)
    if (kept === true) return []
    const doubt = kept || offer.doubt
    const [harm, heading] = KINDS[offer.kind]
    const successor = likelyName(offer.name, addedNames.get(offer.kind) ?? [])
    const source = change.touchedPaths.has(is.path) ? undefined : sourceOf(change, is, offer)
    return [
      {
        key: [registry, id, offer.kind, offer.name],
        severity: doubt ? 'notice' : 'breaking',
        path: source ?? is.path,
        line: source ? 1 : atHead(baseLineOf(heading, offer.name)),
        message: `The package ${code(name)} removes the ${offer.kind} ${code(shown(name, offer))}. ${doubt ?? harm}`,
        advice: `${successor ? `It seems to be ${code(shown(name, { ...offer, name: successor }))} now. ` : ''}Keep it, ${NEXT_MAJOR}`,
      },
    ]
  })
  return [...removals, ...(await esmOnly(change, was, is))]
}

/** Cargo finds binaries by their paths, so files are listed once one seems to be gone. */
async function withBinaries(change: Change, was: Found, is: Found): Promise<[readonly Offer[], readonly Offer[]]> {
  const isInDoubt =
    was.manifest.binaries &&
    (was.manifest.offers.some((offer) => offer.kind === 'binary' && !is.manifest.keeps(offer)) ||
      change.files.some(
        ({ path, previousPath = path, status }) =>
          (status === 'removed' || status === 'renamed') && BINARY_SOURCE.test(previousPath),
      ))
  const offersOf = async (side: 'base' | 'head', { manifest, path }: Found): Promise<readonly Offer[]> => {
    if (!isInDoubt) return manifest.offers
    const prefix = path.slice(0, -posix.basename(path).length)
    const files = [...((await change.paths(side)) ?? [])].flatMap((file) =>
      file.startsWith(prefix) ? file.slice(prefix.length) : [],
    )
    return [...manifest.offers.filter(({ kind }) => kind !== 'binary'), ...(manifest.binaries?.(files) ?? [])]
  }
  return Promise.all([offersOf('base', was), offersOf('head', is)])
}

function sourceOf(change: Change, { manifest, path: manifestPath }: Found, offer: Offer): string | undefined {
  const start = posix.join(posix.dirname(manifestPath), 'src/')
  return change.files.find(({ path, previousPath = path }) => {
    return previousPath.startsWith(start) && (BINARY_SOURCE.exec(previousPath)?.[1] ?? manifest.name) === offer.name
  })?.path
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

/** Finds the line of a heading, or of the first key after it that has a name. */
function lineSeeker(text: string): (heading: RegExp, name?: string) => number {
  const lineAt = lineFinder(text)
  const spelling = (name: string): string => name.toLowerCase().replaceAll('_', '-')
  const keys = groupBy(text.matchAll(KEY), ([, ...names]) => spelling(names.find(Boolean) ?? ''))
  const starts = new Map<RegExp, number>()
  return (heading, name) => {
    const start = starts.get(heading) ?? Math.max(0, text.search(heading))
    starts.set(heading, start)
    const key = name === undefined ? undefined : keys.get(spelling(name))?.find(({ index }) => index >= start)
    return lineAt(key?.index ?? start)
  }
}
