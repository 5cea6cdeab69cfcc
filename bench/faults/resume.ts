import { setTimeout as delay } from 'node:timers/promises'
import { existingIssue } from '../rig.js'
import { type Deployment, withFleet } from './fleet.js'

const TIMEOUT_MS = 90_000

/**
 * Kills a server as its write reaches GitHub, drops that write, and times the wait until it is made again.
 * A lone server is restarted at once. A replica is not: the other must take over.
 */
export function timeToResume(deployment: Deployment): Promise<number> {
  return withFleet(deployment, async (fleet) => {
    const { sandbox, start } = fleet
    // Each server has its own installation token, which shows whose a write is.
    let firstToken: string | undefined
    sandbox.network.fault = ({ kind, token }) => {
      if (kind === 'write') firstToken = token
      return undefined
    }
    const first = await start()
    const warmUp = existingIssue(fleet)
    warmUp.comment('maya', '/priority backlog')
    await sandbox.until(() => warmUp.labels.length > 0)
    const second = deployment.replicas > 1 ? await start() : undefined

    let killed: Promise<void> | undefined
    sandbox.network.fault = ({ kind, token }) => {
      if (kind !== 'write' || killed) return undefined
      killed = (second && token !== firstToken ? second : first).stop('SIGKILL')
      return { when: 'before' }
    }
    const issue = existingIssue(fleet)
    issue.comment('maya', '/priority backlog')
    await sandbox.until(() => killed !== undefined)
    await killed

    const diedAt = performance.now()
    if (!second) await start()
    while (issue.labels.length === 0) {
      if (performance.now() - diedAt > TIMEOUT_MS) return Number.POSITIVE_INFINITY
      await delay(20)
    }
    return performance.now() - diedAt
  })
}
