import type { Pull } from '../../sandbox/pull.js'
import type { Repository } from '../../sandbox/repository.js'
import type { Sandbox } from '../../sandbox/sandbox.js'

export const NOTE = '```release-note\nThe hull no longer leaks.\n```'

/** Nine lines, with some replaced. */
export const hull = (changes: Record<number, string> = {}) =>
  Array.from({ length: 9 }, (_, line) => `${changes[line] ?? `plank ${line}`}\n`).join('')

/** An open pull request of two authors' commits, whose base and `release-1` have both moved on. It raises no event. */
export function fixToPick(sandbox: Sandbox, repo: Repository): Pull {
  return sandbox.daysAgo(1, () => {
    repo.push('maya', { hull: hull(), mast: 'tall\n' })
    repo.push('maya', { hull: hull({ 0: 'old paint' }), VERSION: '1\n' }, 'release-1')
    repo.push('maya', { sail: 'only on main\n' })
    const files = { hull: hull({ 4: 'patched' }) }
    const pull = repo.openPull('rita', { title: 'Mend the hull', body: NOTE, labels: ['kind/bug', 'area/hull'], files })
    pull.push('sam', { mast: null, spar: 'tall\n', logo: Buffer.from([0, 1]) }, 'Rename the mast\n\nSigned-off-by: sam')
    repo.push('maya', { hull: hull({ 8: 'new paint' }) })
    return pull
  })
}

export const backportsIn = (repo: Repository) =>
  repo.items.filter((item): item is Pull => item.isPull && (item as Pull).headRef.startsWith('cherry-pick-'))

export const branchesOf = (repo: Repository) => [...repo.git.branches().keys()]
