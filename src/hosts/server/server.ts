import { SECOND, systemClock } from '../../core/clock.js'
import { GitHubError, UsageError } from '../../core/errors.js'
import { JOBS } from '../../features/registry.js'
import { DeliveryLog } from '../../github/app/deliveries.js'
import { fetchAppLogin } from '../../github/app/registration.js'
import type { Client } from '../../github/client/connection.js'
import { Gateway } from '../../github/gateway.js'
import type { Inspector } from '../../policy/report.js'
import { openStore } from '../../store/open.js'
import type { Environment } from '../shared/environment.js'
import { createApp } from './app.js'
import { CatchUp } from './catch-up.js'
import { Health } from './health.js'
import { listen, type Routes } from './http.js'
import { deliveryFor } from './intake.js'
import { createLog } from './log.js'
import { MergingRepositories } from './merging.js'
import { Metrics } from './metrics.js'
import { createProbot } from './probot.js'
import { revisitQueue } from './revisits.js'
import { RulePool } from './rules/pool.js'
import { Scheduler } from './scheduler.js'
import { readServerSettings } from './settings.js'
import { receiveWebhook } from './webhook.js'
import { Worker } from './worker.js'

export interface RunningServer {
  readonly url: string
  /** Finishes the events in flight. Those still waiting stay in the store. */
  stop(): Promise<void>
}

export async function startServer(env: Environment): Promise<RunningServer> {
  const settings = readServerSettings(env)
  const clock = systemClock
  const log = createLog(settings.logLevel)
  const metrics = new Metrics(clock)
  const probot = await createProbot(settings, log)
  const gateway = new Gateway(settings.writesPerMinute, clock, metrics.onResponse)
  const checks = { merging: new MergingRepositories(), clock }
  gateway.caches.onConfigRead = checks.merging.onConfigRead

  const appClient = await probot.auth()
  const appConnection = gateway.connect(appClient)
  let login: string | undefined
  const self = async (): Promise<string> => (login ??= await fetchAppLogin(appConnection))
  await checkCredentials(self)

  const store = await openStore(settings.databaseUrl, clock, log)
  const isGitHubUp = (): Promise<boolean> =>
    fetchAppLogin(appConnection).then(
      () => true,
      () => false,
    )
  const worker = new Worker({ probot, clock, log, onOutcome: metrics.onOutcome, isGitHubUp })
  const stopping = new AbortController()
  const revisit = revisitQueue({ store, clock, log, signal: stopping.signal })
  const rules = new RulePool()
  const inspectorFor = (owner: string): Inspector => rules.inspectorFor(owner)
  await probot.load(
    createApp({
      gateway,
      clock,
      self,
      announce: (announcement) => store.announce(announcement),
      revisit,
      inspectorFor,
      attemptOf: (id) => worker.attemptOf(id),
    }),
  )
  await store.listen((news) => (news ? gateway.caches.drop(news.repo, news.changed) : gateway.caches.clear()))

  const health = new Health(store, clock, log)
  const routes: Routes = {
    async 'POST /api/github/webhooks'(request) {
      const start = performance.now()
      const response = await receiveWebhook(request, {
        secret: settings.webhookSecret,
        store,
        log,
        self: login,
        checks,
      })
      metrics.onWebhook(response.outcome, (performance.now() - start) / SECOND)
      return response
    },
    'GET /healthz': async () => ({ status: 200, text: 'ok' }),
    'GET /readyz': () => health.readiness(),
    'GET /metrics': async () =>
      metrics.scrape({ queue: await health.queue(), rateLimitLeft: gateway.leastRateLimitLeft() }),
  }
  // Whatever is left open would keep a process that failed to start from exiting.
  const listener = await listen(routes, settings.port, settings.host, log).catch(async (error: unknown) => {
    await store.close()
    throw error
  })
  await store.work(worker.handle).catch(async (error: unknown) => {
    await Promise.all([listener.close(), store.close()])
    throw error
  })

  const { writesPerMinute } = settings
  const clientFor = (id?: number): Promise<Client> => probot.auth(id)
  const scheduler = new Scheduler({
    jobs: JOBS,
    clientFor,
    gateway,
    store,
    self,
    revisit,
    inspectorFor,
    writesPerMinute,
    clock,
    log,
  })
  const { signal } = scheduler
  const catchUp = new CatchUp({
    signal,
    deliveryLog: new DeliveryLog(gateway.connect(appClient, signal), clock, writesPerMinute > 0),
    isOfUse: async (name, payload) => deliveryFor('', name, payload, await self()) !== undefined,
    store,
    clock,
    log,
    onRedelivery: metrics.onRedelivery,
    onRound: metrics.onRound,
  })
  scheduler.start([catchUp])
  log.info({ url: listener.url }, 'Plimsoll is listening')

  return {
    url: listener.url,
    async stop() {
      health.isStopping = true
      stopping.abort()
      rules.postponeWaiting()
      log.info({}, 'stopping: finishing the events in flight')
      try {
        await scheduler.stop()
        await store.close()
        await rules.close()
      } finally {
        // Last, so that probes hear why, and webhooks are stored for as long as they can be.
        await listener.close()
      }
    },
  }
}

/** Wrong credentials stop the start. An outage does not: webhooks can be stored until it is over. */
async function checkCredentials(self: () => Promise<string>): Promise<void> {
  await self().catch((error: unknown) => {
    if (!(error instanceof GitHubError)) throw error
    if (!error.isTransient) throw new UsageError(`APP_ID and PRIVATE_KEY were not accepted. ${error.message}`)
  })
}
