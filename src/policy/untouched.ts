import { globMatcher } from '../core/glob.js'
import type { ChangeSource } from '../core/source.js'
import { SourceFailure } from './batched-source.js'
import { NOT_SHIPPED } from './scope.js'
import type { Settings } from './settings.js'

/** Lists the shipped files that a change leaves alone, once for all rules. Empty if the source cannot list. */
export function untouchedPaths(source: ChangeSource, { ignore = [] }: Settings): () => Promise<readonly string[]> {
  const list = async (): Promise<string[]> => {
    const paths = await source.list?.().catch((cause: unknown) => {
      throw new SourceFailure('the source failed', { cause })
    })
    const [changed, isIgnored] = [new Set(source.files.map(({ path }) => path)), globMatcher(ignore)]
    return (paths ?? []).filter((path) => !changed.has(path) && !NOT_SHIPPED.test(path) && !isIgnored(path))
  }
  let listing: Promise<string[]> | undefined
  return () => (listing ??= list())
}
