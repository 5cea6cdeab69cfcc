import { posix } from 'node:path'
import type { FileRequest } from '../../core/source.js'
import { code } from '../../core/text.js'
import { KNOWN_PROTOCOLS, type Protocol } from '../data/protocols.js'
import { parseGoMod } from '../formats/go-mod.js'
import { depPin } from '../formats/gopkg.js'
import type { Change, RuleFinding } from '../rule.js'

export const title = 'A wire protocol changed version'
export const page = 'protocols'

/** In order of authority. */
const MANIFESTS = ['go.mod', 'Gopkg.lock', 'Gopkg.toml']

/** A manifest's mention of a protocol's module. */
interface Pin {
  readonly version: string | undefined
  readonly path: string
  readonly line: number
}

interface ProtocolVersion extends Pin {
  readonly version: string
  /** The versions that speak alike, named like `1` or `0.3`. */
  readonly series: string
}

export async function check(change: Change): Promise<RuleFinding[]> {
  const all = [...KNOWN_PROTOCOLS, ...(change.settings.protocols ?? [])]
  // A project's own entry for a module replaces the built-in one.
  const protocols = [...new Map(all.map((protocol) => [withoutMajor(protocol.module), protocol]))]
  const oldPaths = new Map(change.files.map(({ path, previousPath }) => [path, previousPath ?? path]))
  const remaining = change.files.filter(({ status }) => status !== 'removed')
  const manifests = await change.versions(remaining, (text) => text)

  const judgements = protocols.flatMap(([module, protocol]) => {
    const mentioning = manifests.filter(({ base, head }) => base?.includes(module) || head?.includes(module))
    const directories = new Map(
      mentioning.map(({ path }) => [posix.dirname(path), posix.dirname(oldPaths.get(path) ?? path)]),
    )
    return Array.from(directories, async ([directory, oldDirectory]) => {
      const [head, base] = await Promise.all([
        spokenIn(change, { side: 'head', path: directory }, protocol),
        spokenIn(change, { side: 'base', path: oldDirectory }, protocol),
      ])
      return judge(protocol, base, head)
    })
  })
  return (await Promise.all(judgements)).flat()
}

/** A module can require several majors of another at once. Empty if the version cannot be told. */
async function spokenIn(change: Change, directory: FileRequest, protocol: Protocol): Promise<ProtocolVersion[]> {
  for (const name of MANIFESTS) {
    const request = { side: directory.side, path: posix.join(directory.path, name) }
    const reading = await change.read(request, (text, path) => pinsOf(withoutMajor(protocol.module), text, path))
    if (reading === 'skipped') return []
    if (!reading.parsed?.length) continue
    return reading.parsed.flatMap(({ version = '', ...place }) => {
      const series = seriesOf(version, protocol)
      return series === undefined ? [] : [{ ...place, version, series }]
    })
  }
  return []
}

function pinsOf(module: string, text: string, path: string): Pin[] {
  if (!text.includes(module)) return []
  if (posix.basename(path) !== 'go.mod') {
    const pin = depPin(text, module)
    return pin ? [{ ...pin, path }] : []
  }
  return Array.from(parseGoMod(text).requirements)
    .filter(([name]) => withoutMajor(name) === module)
    .map(([, { version, line }]) => ({ version, line, path }))
}

function withoutMajor(module: string): string {
  return module.replace(module.startsWith('gopkg.in/') ? /\.v\d+$/ : /\/v([2-9]|[1-9]\d+)$/, '')
}

/** The major, with its minor if it is 0 or if the overlaps tell its minors apart. A constraint counts as its floor. */
function seriesOf(version: string, { overlaps = [] }: Protocol): string | undefined {
  // The pseudo-version of a commit with no tag before it.
  if (/^v0\.0\.0(-|$)/.test(version)) return undefined
  const [, major, minor = '0'] =
    /(?:^|,)\s*(?:[~^=]|>=?)?\s*v?(\d{1,9})(?:\.(\d{1,9}))?/.exec(version.slice(0, 100)) ?? []
  if (major === undefined) return undefined
  const minorMatters = major === '0' || overlaps.flat().some((listed) => bare(listed).startsWith(`${major}.`))
  return minorMatters ? `${major}.${minor}` : major
}

function bare(version: string): string {
  return version.replace(/^v/, '')
}

function overlap({ overlaps = [] }: Protocol, ...versions: readonly ProtocolVersion[]): boolean {
  const covers = (listed: string, { series }: ProtocolVersion): boolean => `${series}.`.startsWith(`${bare(listed)}.`)
  return overlaps.some((group) => versions.every((version) => group.some((listed) => covers(listed, version))))
}

function judge(protocol: Protocol, base: readonly ProtocolVersion[], head: readonly ProtocolVersion[]): RuleFinding[] {
  const from = base.find(({ series }) => !head.some((kept) => kept.series === series))
  const to = head.find(({ series }) => !base.some((old) => old.series === series)) ?? head[0]
  if (!from || !to) return []
  const isBridged = base.some((old) => head.some((now) => old.series === now.series || overlap(protocol, old, now)))
  const move = `The ${code(protocol.name)} protocol moves from ${code(from.version)} to ${code(to.version)}`
  const [was, now] = [code(from.series), code(to.series)]
  const place = { key: [withoutMajor(protocol.module), from.series, to.series], path: to.path, line: to.line }
  if (isBridged) {
    const message = `${move}, and the two overlap. Only peers that speak ${was} but not ${now} are hurt.`
    return [{ ...place, severity: 'notice', message, advice: `Say in the release notes that peers need ${now}.` }]
  }
  return [
    {
      ...place,
      severity: 'breaking',
      message: `${move}, and the two do not overlap. Peers still on ${was} cannot talk to this release, so an upgrade or a rollback fails midway.`,
      advice: `Speak both ${was} and ${now} for at least one release, and run the upgrade and downgrade jobs.`,
    },
  ]
}
