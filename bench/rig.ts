import { fileURLToPath } from 'node:url'
import type { Files } from '../sandbox/git.js'
import type { Item } from '../sandbox/item.js'
import type { Repository } from '../sandbox/repository.js'
import { Sandbox } from '../sandbox/sandbox.js'
import { ServerProcess } from './server-process.js'

export const BUILT_CLI = fileURLToPath(new URL('../dist/hosts/cli/main.js', import.meta.url))
const LATENCY_MS = 20
const STILL_MS = 300

export interface Rig {
  readonly sandbox: Sandbox
  /** maya may triage here, and every label that the benchmarks use exists. */
  readonly repo: Repository
  readonly server: ServerProcess
  readonly settled: () => Promise<void>
}

/** Runs `measure` against the built server, in its own process, with default settings and warm caches. */
export async function withWarmServer<T>(
  measure: (rig: Rig) => Promise<T>,
  files: Files = {},
  nodeFlags: readonly string[] = [],
): Promise<T> {
  const sandbox = await Sandbox.start()
  sandbox.network.latencyMs = LATENCY_MS
  const repo = sandbox.createRepository('acme/ship', {
    roles: { maya: 'triage' },
    labels: ['priority/backlog', 'priority/important-soon', 'kind/bug', 'area/storage', 'sig/node'],
    milestones: ['v1.13'],
    files,
  })
  const server = await ServerProcess.launch([...nodeFlags, BUILT_CLI, 'serve'], sandbox.serverEnv())
  try {
    await server.listening()
    sandbox.deliverTo(server.url)

    const rig = { sandbox, repo, server, settled: () => sandbox.quiet(STILL_MS) }
    await warm(rig)
    return await measure(rig)
  } finally {
    await server.stop()
    await sandbox.stop()
  }
}

/** One comment that makes the server read the config, maya's role, the labels and the milestones. */
async function warm(rig: Rig): Promise<void> {
  const issue = existingIssue(rig)
  issue.comment('maya', '/priority backlog\n/milestone v1.13')
  await rig.sandbox.until(() => issue.milestone && issue.labels.length > 0)
  await rig.settled()
}

/** An issue whose opening the server never hears of, so that only what follows is measured. */
export function existingIssue({ sandbox, repo }: Pick<Rig, 'sandbox' | 'repo'>, labels: string[] = []): Item {
  return sandbox.daysAgo(1, () => repo.openIssue('ana', { title: 'Volumes fail to mount', labels }))
}
