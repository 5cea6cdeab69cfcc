import { spawn } from 'node:child_process'
import { text } from 'node:stream/consumers'
import type { Item } from '../sandbox/item.js'
import type { Repository } from '../sandbox/repository.js'
import { Sandbox } from '../sandbox/sandbox.js'
import { HEADING_KEYS, type Heading, type TriageReport } from '../src/features/triage-report/report.js'
import type { Figure } from './figure.js'
import { peakMegabytes, REPORT_PEAK } from './memory.js'
import { BUILT_CLI } from './rig.js'

const SEED = {
  roles: { maya: 'write', tom: 'triage' },
  files: { '.github/plimsoll.yml': 'labels:\n  require: [kind]\n' },
} as const
const BODY = 'What happened, what was expected, and how to reproduce it.\n'.repeat(16)
const REMARK = 'It still happens. '.repeat(10)

/** By an item's place in each twenty. The rest have had a reply, and wait for nothing. */
function headingOf(index: number): Heading | undefined {
  const limits = { blockers: 1, unanswered: 5, answered: 7, awaitingReview: 11, untriaged: 14 }
  return HEADING_KEYS.find((heading) => index % 20 < limits[heading])
}

function seedItem(sandbox: Sandbox, repo: Repository, index: number): Item {
  const heading = headingOf(index)
  const labels = [
    ...(heading === 'untriaged' ? [] : ['kind/bug']),
    ...(heading === 'blockers' ? ['release-blocker'] : []),
  ]
  const [author, details] = [`user-${index}`, { title: `Volumes fail to mount, case ${index}`, body: BODY, labels }]
  const item = sandbox.daysAgo(80, (): Item => {
    if (heading !== 'awaitingReview') return repo.openIssue(author, details)
    const pull = repo.openPull(author, { ...details, files: { a: 'a' } })
    pull.requestReview(author, 'maya')
    return pull
  })
  sandbox.daysAgo(70, () => {
    const remarks = index % 100 === 1 ? 30 : 2
    for (let count = 0; count < remarks; count++) item.comment(count ? `passer-by-${count}` : 'ci[bot]', REMARK)
    if (heading !== 'unanswered') item.comment('tom', REMARK)
    if (heading === 'answered') item.addLabel('tom', 'triage/needs-information')
  })
  if (heading === 'answered') sandbox.daysAgo(60, () => item.comment(author, REMARK))
  return item
}

/** Counted from its source: a page of search for each hundred, each item's comments, and three more for a pull request. */
function requestsOfIssueMetrics(items: readonly Item[]): number {
  return Math.ceil(items.length / 100) + items.length + 3 * items.filter(({ isPull }) => isPull).length
}

/** Each repository has `open` items, and a fifth as many that were closed in the period. */
async function triageOf(repositories: number, open: number): Promise<{ figures: Figure[]; ms: number }> {
  const sandbox = await Sandbox.start()
  try {
    for (let at = 0; at < repositories; at++) {
      const repo = sandbox.createRepository(`acme/ship-${at}`, SEED)
      for (let index = 0; index < open * 1.2; index++) {
        const item = seedItem(sandbox, repo, index)
        if (index >= open) sandbox.daysAgo(index % 50, () => item.close('maya'))
      }
    }

    sandbox.network.latencyMs = 20
    const start = performance.now()
    const args = [...REPORT_PEAK, BUILT_CLI, 'triage', 'acme/*', '--format', 'json']
    const child = spawn(process.execPath, args, { env: sandbox.cliEnv('maya') })
    const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr)])
    const ms = performance.now() - start

    const report = JSON.parse(stdout) as TriageReport
    const placed = new Map(
      HEADING_KEYS.flatMap((key) => report[key].map(({ repository, number }) => [`${repository}#${number}`, key])),
    )
    const items = sandbox.repositories.flatMap((repo) => repo.items)
    const misplaced = items.filter(
      ({ repo, number, state }) =>
        placed.get(`${repo.fullName}#${number}`) !== (state === 'open' ? headingOf(number - 1) : undefined),
    )
    const reads = sandbox.requests.filter(({ kind }) => kind === 'read').length
    const of = `${repositories} × ${open.toLocaleString('en')} open items:`
    const figures: Figure[] = [
      { name: `${of} misplaced`, value: misplaced.length, unit: 'items', budget: 0 },
      { name: `${of} reads`, value: reads, unit: 'requests', budget: (3 * items.length) / 100 + 3 * repositories },
      { name: `${of} issue-metrics`, value: requestsOfIssueMetrics(items), unit: 'requests' },
      { name: `${of} peak memory`, value: peakMegabytes(stderr), unit: 'MB', budget: 250 },
      { name: `${of} time`, value: ms, unit: 'ms' },
    ]
    return { figures, ms }
  } finally {
    await sandbox.stop()
  }
}

/** One report on a whole organisation, by the built command line. */
export async function triage(): Promise<Figure[]> {
  const [one, small, large] = [await triageOf(1, 800), await triageOf(30, 100), await triageOf(300, 100)]
  return [
    ...[one, small, large].flatMap(({ figures }) => figures),
    { name: 'Time at ten times the size', value: large.ms / small.ms, unit: 'times', budget: 12 },
  ]
}
