import { code } from '../../core/text.js'
import type { Change, RuleFinding } from '../rule.js'
import { configuredPaths, within } from '../scope.js'
import { codeList, withJobs } from '../wording.js'

export const title = 'A path that is sensitive to version skew changed'
export const page = 'declared'

/** One notice for each configured area that the change touches. It reads no file. */
export function check({ files, settings }: Change): RuleFinding[] {
  return (settings.areas ?? []).flatMap(({ name, paths, advice, jobs }): RuleFinding[] => {
    const touched = within(files, configuredPaths(paths))
    // An annotation shows best on a file that is still there.
    const anchor = touched.find(({ status }) => status !== 'removed') ?? touched[0]
    if (!anchor) return []
    const names = touched.map(({ path }) => path)
    const guidance = advice ? `The project advises: ${code(advice, 1000)}` : 'Check upgrades and downgrades.'
    return [
      {
        key: [name, ...paths],
        severity: 'notice',
        path: anchor.path,
        line: 1,
        message: `This changes ${codeList(names, 3)}, in the area ${code(name)}. A mistake there hurts users who run mixed versions.`,
        advice: withJobs(guidance, jobs),
      },
    ]
  })
}
