import { posix } from 'node:path'
import { z } from 'zod'
import { globMatcher, globProblem } from '../core/glob.js'
import { releasesBySeries, type VersionTag } from '../core/tags.js'
import { FormatError } from '../policy/formats/format-error.js'
import { parseTable } from '../policy/formats/toml.js'
import { scalarAt } from '../policy/formats/yaml.js'
import { NOT_SHIPPED } from '../policy/scope.js'
import { type Checkout, type InitNote, oneDocument, parseFile, textsAt } from './checkout.js'

/** An entry of `release.packages`. */
export type ProposedPackage = { readonly path: string; readonly tag: string }

interface Member {
  readonly name: string
  readonly path: string
  /** What its ecosystem's tools put before the version in a tag. */
  readonly prefix: string
}

const SAMPLES = /(^|\/)(examples?|samples?|demos?|hack|tools|docs?)\//
const NAME = /^@?\w[\w./-]{0,99}$/
const DIRECTORY = /^[^*\\]+$/

const globList = z.array(z.string())
const packageJson = z.object({
  name: z.string().optional(),
  private: z.boolean().catch(false),
  workspaces: z.union([globList, z.object({ packages: globList }).transform(({ packages }) => packages)]).catch([]),
})
const cargoToml = z.object({
  package: z.object({ name: z.string(), publish: z.unknown().optional() }).optional(),
  workspace: z.object({ members: globList.default([]) }).optional(),
})

/**
 * The members of workspaces, the charts and the Go modules that have tags of their own. Before the first release
 * nothing shows whether they go out together, so each is proposed where there are several.
 */
export function proposePackages(checkout: Checkout, notes: InitNote[]): Map<string, ProposedPackage> {
  const releases = releasesBySeries(checkout.tags ?? [])
  const members = membersOf(checkout, notes).filter(({ name, path }) => NAME.test(name) && DIRECTORY.test(path))
  const unique = [...new Map(members.toReversed().map((member) => [member.name, member])).values()].reverse()
  if (releases.size === 0) return entriesOf(unique.length > 1 ? unique : [])

  const claimed = new Set([''])
  const tagged = unique.flatMap((member) => {
    const latest = latestOf(member, releases, claimed)
    if (latest) claimed.add(latest.series)
    return latest ? [{ ...member, prefix: latest.prefix }] : []
  })
  // Once there are packages, only they get drafts, so the repository's own line must be among them.
  const plain = releases.get('')?.[0]
  const rootName = ['root', 'repository'].find((name) => !tagged.some((member) => member.name === name))
  const root = plain && rootName && tagged.length > 0 ? [{ name: rootName, path: '.', prefix: plain.prefix }] : []
  return entriesOf([...root, ...tagged])
}

function entriesOf(members: readonly Member[]): Map<string, ProposedPackage> {
  return new Map(members.map(({ name, path, prefix }) => [name, { path, tag: `${prefix}{version}` }]))
}

function latestOf(
  { name, path }: Member,
  releases: ReadonlyMap<string, readonly VersionTag[]>,
  claimed: ReadonlySet<string>,
): VersionTag | undefined {
  const base = posix.basename(path)
  const chartNames = /(^|\/)(charts?|helm)\//.test(path) ? [`${base}-helm-chart`, `${base}-chart`] : []
  const series = [...chartNames, name, path, name.replace(/^@[^/]+\//, ''), base]
  return series.flatMap((each) => (claimed.has(each) ? [] : (releases.get(each)?.[0] ?? [])))[0]
}

function membersOf(checkout: Checkout, notes: InitNote[]): Member[] {
  const read = <T>(path: string, parse: (text: string) => T): T | undefined =>
    checkout.paths.includes(path) ? parseFile(checkout, path, notes, parse) : undefined
  const holding = (file: string, globs: readonly string[] = ['**']): string[] => {
    const matches = globMatcher(globs.filter((glob) => !globProblem(glob)).map((glob) => glob.replace(/\/$/, '')))
    return checkout.paths
      .filter((path) => path.endsWith(`/${file}`) && !NOT_SHIPPED.test(path) && !SAMPLES.test(path))
      .map((path) => posix.dirname(path))
      .filter((directory) => matches(directory))
  }
  const npmAt = (path: string): z.output<typeof packageJson> | undefined =>
    read(path, (text) => packageJson.safeParse(parseJson(text)).data)
  const cargoAt = (path: string): z.output<typeof cargoToml> | undefined =>
    read(path, (text) => cargoToml.safeParse(parseTable(text)).data)

  const pnpm = read('pnpm-workspace.yaml', (text) => textsAt(oneDocument(text), 'packages')) ?? []
  const npm = holding('package.json', [...(npmAt('package.json')?.workspaces ?? []), ...pnpm]).flatMap((path) => {
    const manifest = npmAt(`${path}/package.json`)
    return manifest?.name && !manifest.private ? [{ name: manifest.name, path, prefix: `${manifest.name}@` }] : []
  })
  const crates = holding('Cargo.toml', cargoAt('Cargo.toml')?.workspace?.members ?? []).flatMap((path) => {
    const crate = cargoAt(`${path}/Cargo.toml`)?.package
    return crate && crate.publish !== false ? [{ name: crate.name, path, prefix: `${crate.name}-v` }] : []
  })
  const chartPaths = holding('Chart.yaml')
  const charts = chartPaths
    // One inside another is a dependency.
    .filter((path) => !chartPaths.some((outer) => path.startsWith(`${outer}/`)))
    .flatMap((path) => {
      const name = read(`${path}/Chart.yaml`, (text) => scalarAt(oneDocument(text), 'name')?.text)
      return name ? [{ name, path, prefix: `${name}-` }] : []
    })
  const modules = holding('go.mod').map((path) => ({ name: path, path, prefix: `${path}/v` }))
  return [...npm, ...crates, ...charts, ...modules]
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    throw new FormatError('it is not valid JSON', 1)
  }
}
