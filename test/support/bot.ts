import { pino } from 'pino'
import type { Item } from '../../sandbox/item.js'
import { BOT } from '../../sandbox/model.js'
import type { RepositorySeed } from '../../sandbox/repository.js'
import { Sandbox } from '../../sandbox/sandbox.js'
import { loadConfig } from '../../src/engine/config.js'
import { findOutdatedChecks } from '../../src/features/recheck/outdated.js'
import { Gateway } from '../../src/github/gateway.js'
import { createApp } from '../../src/hosts/server/app.js'
import { deliveryFor, revisitDelivery } from '../../src/hosts/server/intake.js'
import { MergingRepositories } from '../../src/hosts/server/merging.js'
import { createProbot } from '../../src/hosts/server/probot.js'
import { readServerSettings } from '../../src/hosts/server/settings.js'
import { Worker } from '../../src/hosts/server/worker.js'
import { afterTest } from './clean-up.js'
import { fakeClock } from './clock.js'
import { repliesOn } from './story.js'

/**
 * The Probot app against a sandbox, with webhooks handed over by the test, so that it decides their order and
 * never waits. In `acme/ship`, ada is an admin, maya may write, tom may triage and everyone else may read.
 */
export async function startBot({ config, ...seed }: RepositorySeed & { config?: string } = {}) {
  const sandbox = await Sandbox.start()
  afterTest(() => sandbox.stop())
  const repo = sandbox.createRepository('acme/ship', {
    milestones: ['v2.0', 'Winter Refit'],
    ...seed,
    labels: ['area/hull', 'area/deck', 'sig/engine', 'priority/backlog', ...(seed.labels ?? [])],
    roles: { ada: 'admin', maya: 'write', tom: 'triage', ...seed.roles },
    files: { ...(config !== undefined && { '.github/plimsoll.yml': config }), ...seed.files },
  })

  const pending: any[] = []
  let sent = 0
  sandbox.webhooks.raise = (name, _orderingKey, payload) => {
    pending.push({ id: `delivery-${++sent}`, name, payload: JSON.parse(JSON.stringify(payload())) })
  }

  const logs: any[] = []
  const clock = fakeClock(Date.now())
  const log = pino({ level: 'warn' }, { write: (line) => logs.push(JSON.parse(line)) })
  const probot = await createProbot(readServerSettings(sandbox.serverEnv()), log)
  const gateway = new Gateway(0, clock)
  const merging = new MergingRepositories()
  gateway.caches.onConfigRead = merging.onConfigRead
  const worker = new Worker({ probot, clock, log })
  const queueRevisit = async (...what: Parameters<typeof revisitDelivery>) => {
    const { id, name, payload } = revisitDelivery(...what)
    pending.push({ id, name, payload: JSON.parse(payload), delay: what[0].delay })
  }
  await probot.load(
    createApp({
      gateway,
      clock,
      self: async () => BOT,
      announce: async ({ repo, changed }) => gateway.caches.drop(repo, changed),
      revisit: queueRevisit,
      attemptOf: (id) => worker.attemptOf(id),
    }),
  )

  /** One attempt at one webhook, as the store would make it. */
  async function attempt({ id, name, payload, delay = 0 }, details = {}) {
    if (delay) await clock.sleep(delay)
    const delivery = deliveryFor(id, name, JSON.stringify(payload), BOT, { merging, clock })
    const usual = { receivedAt: clock.now(), failures: 0, crashes: 0, isRepeat: false, isOutOfOrder: false }
    // The test's clock jumps ahead of the sandbox's, which would make everything late.
    return delivery && worker.handle({ ...delivery, happenedAt: clock.now() * 1000 }, { ...usual, ...details })
  }

  /** Handles all that has happened, echoes included, and resolves with the requests that it took. */
  async function deliver() {
    const from = sandbox.requests.length
    while (pending.length > 0) await attempt(pending.shift())
    return sandbox.requests.slice(from).flatMap(({ kind, call }) => (kind === 'auth' ? [] : [call]))
  }

  /** What the hourly recheck does, with nothing cached. Resolves with the pull requests that it ran again. */
  async function recheck() {
    await deliver()
    gateway.caches.clear()
    const ship = { owner: 'acme', name: 'ship' }
    const repository = gateway.openInBulk(await probot.auth(repo.owner.installation), ship)
    const outdated = await findOutdatedChecks(repository, await loadConfig(repository.reader), {
      self: BOT,
      tokenKind: 'app',
    })
    for (const revisit of outdated) await queueRevisit(revisit, ship, repo.owner.installation)
    await deliver()
    return outdated.map(({ number }) => number)
  }

  /** Comments, and resolves with the replies to that comment, less their markers. */
  async function say(item: Item, login: string, body: string) {
    const before = repliesOn(item).length
    item.comment(login, body)
    await deliver()
    return repliesOn(item)
      .slice(before)
      .map((reply) => reply.replace(/^<!--.*-->\n/, ''))
  }

  /** As a restart does. */
  const forget = () => gateway.caches.clear()

  /** An issue by rita that raises no event. */
  const issue = (...labels: string[]) => sandbox.daysAgo(1, () => repo.openIssue('rita', { title: 'It leaks', labels }))

  return { sandbox, repo, clock, logs, pending, attempt, deliver, recheck, say, issue, forget }
}
