import { readFileSync } from 'node:fs'

/** A folder of `src/` may import only from the rows below its own. */
const LAYERS = [
  ['hosts'],
  ['github', 'git', 'store'],
  ['engine', 'init'],
  ['features'],
  ['framework'],
  ['config'],
  ['policy'],
  ['core'],
]

/** The same within a folder. The features' order is the registry's. */
function innerLayers(): Record<string, string[][]> {
  const registry = readFileSync('src/features/registry.ts', 'utf8')
  const features = Array.from(registry.matchAll(/import\('\.\/([\w-]+)\/index\.js'\)/g), (match) => match.slice(1))
  return {
    hosts: [['action'], ['cli'], ['server'], ['shared']],
    github: [['webhooks', 'app'], ['write'], ['read'], ['client']],
    features: features.toReversed(),
  }
}

const WITH_IO = ['hosts', 'github', 'git', 'store']
const NO_IO = {
  group: ['probot', '@octokit/*', 'libsql', 'pg', 'node:fs', 'node:fs/*', 'node:child_process', 'node:http'],
  message: 'This layer does no I/O of its own.',
}
const ONLY_THE_REGISTRY = {
  regex: '^(\\.\\./)+features/[^/]+/',
  message: 'The engine knows features only through the registry.',
}

/** Each folder with those beside and above it. */
function forbiddenIn(layers: readonly string[][]): [string, string[]][] {
  return layers.flatMap((row, at) =>
    row.map((name): [string, string[]] => [
      name,
      layers
        .slice(0, at + 1)
        .flat()
        .filter((other) => other !== name),
    ]),
  )
}

function override(folder: string, forbidden: readonly string[]): object {
  const [top = ''] = folder.split('/')
  const oneWay = {
    regex: `^(\\.\\./)+(${forbidden.join('|')})(/|$)`,
    message: 'Imports point one way: see docs/internals/architecture.md.',
  }
  const patterns = [
    ...(forbidden.length > 0 ? [oneWay] : []),
    ...(WITH_IO.includes(top) ? [] : [NO_IO]),
    ...(top === 'engine' ? [ONLY_THE_REGISTRY] : []),
  ]
  return { files: [`src/${folder}/**`], rules: { 'no-restricted-imports': ['error', { patterns }] } }
}

/** The part of oxlint's config that keeps imports pointing one way. A later override replaces an earlier one. */
export function importRules(): string {
  const inner = innerLayers()
  const overrides = forbiddenIn(LAYERS).flatMap(([top, above]) => [
    override(top, above),
    ...forbiddenIn(inner[top] ?? []).map(([name, siblings]) => override(`${top}/${name}`, [...above, ...siblings])),
  ])
  return `{"overrides":[\n${overrides.map((each) => JSON.stringify(each)).join(',\n')}\n]}\n`
}
