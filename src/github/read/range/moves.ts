import { posix } from 'node:path'
import type { ChangedFile, ChangeSource } from '../../../core/source.js'
import { RULES } from '../../../policy/rules/registry.js'

/** Git's own threshold for a rename. */
const MIN_SIMILARITY = 0.5
const MAX_CANDIDATES = 100
const VENDORED = /(?:^|\/)(?:vendor|node_modules)\//

/** Each costs a read, so only those that a rule would read are compared. */
function isCompared(path: string): boolean {
  return !VENDORED.test(path) && Object.values(RULES).some(({ paths }) => paths instanceof RegExp && paths.test(path))
}

/** The files, with a removed one and an added one that share most of their lines as one that was moved and edited. */
export async function withEditedMoves(source: ChangeSource): Promise<readonly ChangedFile[]> {
  const { files } = source
  const pathsOf = (status: ChangedFile['status']): string[] =>
    files.filter((file) => file.status === status && isCompared(file.path)).map(({ path }) => path)
  const added = pathsOf('added')
  const pairs = pathsOf('removed').flatMap((from) => candidatesFor(from, added).map((to) => ({ from, to })))

  const requests = [
    ...Array.from(new Set(pairs.map(({ from }) => from)), (path) => ({ side: 'base' as const, path })),
    ...Array.from(new Set(pairs.map(({ to }) => to)), (path) => ({ side: 'head' as const, path })),
  ]
  const contents = await source.read(requests)
  const lines = new Map(
    requests.map(({ path }, at) => {
      const text = contents[at]
      return [path, new Set(typeof text === 'string' ? text.match(/\S.*/g) : [])]
    }),
  )

  const sources = new Map<string, string>()
  const moved = new Set<string>()
  const scored = pairs.map((pair) => ({ ...pair, score: similarity(lines.get(pair.from), lines.get(pair.to)) }))
  for (const { from, to, score } of scored.sort((a, b) => b.score - a.score)) {
    if (score < MIN_SIMILARITY || moved.has(from) || sources.has(to)) continue
    moved.add(from)
    sources.set(to, from)
  }
  return files.flatMap((file): ChangedFile[] => {
    const previousPath = sources.get(file.path)
    if (previousPath) return [{ path: file.path, status: 'renamed', previousPath }]
    return moved.has(file.path) ? [] : [file]
  })
}

/** Of very many of its type, those that share its name or its directory. */
function candidatesFor(path: string, added: readonly string[]): string[] {
  const { ext, base, dir } = posix.parse(path)
  const alike = added.filter((each) => each.endsWith(ext))
  if (alike.length <= MAX_CANDIDATES) return alike
  const named = alike.filter((each) => posix.basename(each) === base)
  return [...named, ...alike.filter((each) => posix.dirname(each) === (dir || '.'))].slice(0, MAX_CANDIDATES)
}

function similarity(before: ReadonlySet<string> = new Set(), after: ReadonlySet<string> = new Set()): number {
  let shared = 0
  for (const line of before) if (after.has(line)) shared++
  return shared / Math.max(before.size, after.size, 1)
}
