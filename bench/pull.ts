import type { Figure } from './figure.js'
import { withWarmServer } from './rig.js'
import { goMod } from './samples.js'

const files = (amount: number, file: (index: number) => [string, string]): Record<string, string> =>
  Object.fromEntries(Array.from({ length: amount }, (_, index) => file(index)))
const modules = (minor: number): Record<string, string> =>
  files(10, (n) => [`server-${n}/go.mod`, goMod(`server-${n}`, minor)])

/** The reads that it takes to check a pull request of 250 files, ten of which a rule wants. */
export function pull(): Promise<Figure[]> {
  const config = { '.github/plimsoll.yml': 'compatibility: { kubernetes: { oldest: 1.28 } }' }
  return withWarmServer(
    async ({ sandbox, repo, settled }) => {
      const before = sandbox.requests.length
      const pages = files(240, (n) => [`docs/${n}.md`, `Page ${n}`])
      const opened = repo.openPull('ana', { title: 'Update', files: { ...pages, ...modules(29) } })
      await sandbox.until(() => opened.check('plimsoll/compatibility')?.annotations.length === 10)
      await settled()
      const reads = sandbox.requests.slice(before).filter(({ kind }) => kind === 'read').length
      return [{ name: 'Reads for 250 files, ten of them relevant', value: reads, unit: 'requests', budget: 12 }]
    },
    { ...config, ...modules(28) },
  )
}
