import { setTimeout as delay } from 'node:timers/promises'
import type { Item } from '../../sandbox/item.js'
import type { Sandbox } from '../../sandbox/sandbox.js'
import { existingIssue } from '../rig.js'
import type { ServerProcess } from '../server-process.js'
import { type Deployment, withFleet } from './fleet.js'
import { dice, type Line, typeSome } from './script.js'

const TICK_MS = 100
const LINES_PER_TICK = { calm: 15, faulty: 5 }
const FAULT_RATE = 0.05
const LIFE_MS = { least: 2000, spread: 2000 }
/** How long webhooks still go to a dead replica before its load balancer notices. */
const BALANCER_LAG_MS = 250
/** Long enough for a periodic catch-up, and for a dead replica's work to be taken over. */
const TIMEOUT_MS = 360_000

export interface Outcome {
  readonly items: readonly Item[]
  readonly untyped: number
  readonly setAside: number
  readonly kills: number
  readonly failedCalls: number
  readonly repeats: number
}

/** Plays the script to a fleet, and waits until all its work is done. With a seed, things go wrong meanwhile. */
export function play(script: readonly Line[], deployment: Deployment, faultSeed?: number): Promise<Outcome> {
  return withFleet(deployment, async (fleet) => {
    const { sandbox, start } = fleet
    const items = Array.from({ length: Math.max(...script.map(({ item }) => item)) + 1 }, () => existingIssue(fleet))
    const servers: ServerProcess[] = []
    while (servers.length < deployment.replicas) servers.push(await start())
    const tally = { kills: 0, failedCalls: 0, repeats: 0 }
    const deadline = performance.now() + TIMEOUT_MS
    let lines = script

    async function typeAll(perTick: number, afterTick?: () => void): Promise<void> {
      for (; lines.length > 0 && performance.now() < deadline; await delay(TICK_MS)) {
        lines = typeSome(lines, items, perTick)
        afterTick?.()
      }
    }

    async function killInTurn(roll: () => number): Promise<void> {
      // Catch-up is cut short too. The last server is the first to get through a round once all has been typed.
      let last: ServerProcess | undefined
      while (performance.now() < deadline) {
        await delay(LIFE_MS.least + roll() * LIFE_MS.spread)
        if (await last?.gauge('plimsoll_catch_up_rounds_total{outcome="done"}')) return
        const isAllTyped = lines.length === 0
        const [victim] = servers.splice(Math.floor(roll() * servers.length), 1)
        await victim?.stop('SIGKILL')
        tally.kills++
        await delay(BALANCER_LAG_MS)
        if (servers[0]) sandbox.deliverTo(servers[0].url)
        servers.push(await start())
        if (isAllTyped) last = servers.at(-1)
      }
    }

    if (faultSeed === undefined) {
      await typeAll(LINES_PER_TICK.calm)
    } else {
      failCalls(sandbox, dice(faultSeed), tally)
      const repeat = repeater(sandbox, dice(faultSeed + 1), tally)
      await Promise.all([typeAll(LINES_PER_TICK.faulty, repeat), killInTurn(dice(faultSeed + 2))])
    }

    const [server] = servers
    if (!server) throw new Error('No server is left.')
    do await delay(500)
    while (!(sandbox.idle && (await server.drained(0))) && performance.now() < deadline)
    if (faultSeed === undefined && sandbox.webhooks.attempts.some(({ status }) => status !== 202)) {
      throw new Error('A delivery failed in the run without faults, so there is nothing to compare with.')
    }
    return { items, untyped: lines.length, setAside: await server.gauge('plimsoll_deliveries_set_aside'), ...tally }
  })
}

function failCalls(sandbox: Sandbox, roll: () => number, tally: { failedCalls: number }): void {
  sandbox.network.fault = () => {
    const rolled = roll()
    if (rolled >= FAULT_RATE) return undefined
    tally.failedCalls++
    return { when: rolled < FAULT_RATE / 2 ? 'after' : 'before' }
  }
}

/** Each call repeats some of the deliveries acknowledged since the last. Failed ones are left to catch-up. */
function repeater({ webhooks }: Sandbox, roll: () => number, tally: { repeats: number }): () => void {
  const considered = new Set<string>()
  return () => {
    for (const delivery of webhooks.deliveries) {
      if (delivery.status !== 202 || considered.has(delivery.guid)) continue
      considered.add(delivery.guid)
      if (roll() >= FAULT_RATE) continue
      tally.repeats++
      void webhooks.redeliver(delivery)
    }
  }
}
