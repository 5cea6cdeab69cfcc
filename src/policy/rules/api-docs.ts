import { globMatcher } from '../../core/glob.js'
import type { Change, RuleFinding } from '../rule.js'
import { codeList } from '../wording.js'

export const title = 'An API changed without its docs'
export const page = 'declared'

/** One notice when the declared API paths change and the declared docs do not. It reads no file. */
export function check({ files, touchedPaths, settings: { apiDocs } }: Change): RuleFinding[] {
  // An annotation shows best on a file that is still there.
  const anchor = files.find(({ status }) => status !== 'removed') ?? files[0]
  if (!apiDocs || !anchor || [...touchedPaths].some(globMatcher(apiDocs.docs))) return []
  const names = files.map(({ path }) => path)
  return [
    {
      key: apiDocs.api,
      severity: 'notice',
      path: anchor.path,
      line: 1,
      message: `This changes the API in ${codeList(names, 3)}, but nothing in ${codeList(apiDocs.docs, 3)}. Users who go by the docs may miss the change.`,
      advice: 'Update the docs in this change, unless users will see no difference.',
    },
  ]
}
