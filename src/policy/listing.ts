import { globMatcher } from '../core/glob.js'
import { once } from '../core/once.js'
import type { ChangeSource } from '../core/source.js'
import { SourceFailure } from './batched-source.js'
import type { Change } from './rule.js'
import { NOT_SHIPPED } from './scope.js'
import type { Settings } from './settings.js'

/** Lists the repository's files on first use, once for all rules. */
export function listing(source: ChangeSource, { ignore = [] }: Settings): Pick<Change, 'paths' | 'untouchedPaths'> {
  const head = once(async () => {
    const paths = await source.list?.().catch((cause: unknown) => {
      throw new SourceFailure('the source failed', { cause })
    })
    return paths && new Set(paths)
  })
  const base = once(async () => {
    const atHead = await head()
    if (!atHead) return undefined
    const paths = new Set(atHead)
    for (const { path } of source.files) paths.delete(path)
    for (const { path, previousPath = path, status } of source.files) if (status !== 'added') paths.add(previousPath)
    return paths
  })
  return {
    paths: (side) => (side === 'head' ? head() : base()),
    untouchedPaths: once(async () => {
      const [changed, isIgnored] = [new Set(source.files.map(({ path }) => path)), globMatcher(ignore)]
      return [...((await head()) ?? [])].filter(
        (path) => !changed.has(path) && !NOT_SHIPPED.test(path) && !isIgnored(path),
      )
    }),
  }
}
