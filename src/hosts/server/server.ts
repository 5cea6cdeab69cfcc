import { destination, pino } from 'pino'
import { createApp } from '../../app.js'
import { systemClock } from '../../core/clock.js'
import { GitHubError, UsageError } from '../../core/errors.js'
import { fetchAppLogin } from '../../github/app-identity.js'
import { Gateway } from '../../github/gateway.js'
import { openStore } from '../../store/open.js'
import type { Environment } from '../environment.js'
import { listen, type Routes } from './http.js'
import { createProbot } from './probot.js'
import { replyAllowance } from './reply-allowance.js'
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
  const log = pino({ level: settings.logLevel, base: undefined }, destination({ dest: 2, sync: true }))
  const probot = await createProbot(settings, log)
  const gateway = new Gateway(settings.writesPerMinute, clock)

  const appConnection = gateway.connect(await probot.auth())
  let login: string | undefined
  const self = async (): Promise<string> => (login ??= await fetchAppLogin(appConnection))
  await checkCredentials(self)

  const store = await openStore(settings.databaseUrl, clock, log)
  const worker = new Worker({ probot, clock, log })
  await probot.load(
    createApp({
      gateway,
      clock,
      self,
      mayReplyTo: replyAllowance(clock),
      announce: (announcement) => store.announce(announcement),
      tryOf: (id) => worker.tryOf(id),
    }),
  )
  await store.listen((news) => (news ? gateway.caches.drop(news.repo, news.changed) : gateway.caches.clear()))
  const routes: Routes = {
    'POST /api/github/webhooks': (request) =>
      receiveWebhook(request, { secret: settings.webhookSecret, store, log, self: login }),
    'GET /healthz': async () => ({ status: 200, text: 'ok' }),
  }
  const listener = await listen(routes, settings.port, settings.host, log)
  await store.work(worker.handle)
  const scheduler = new Scheduler({ clientFor: (id) => probot.auth(id), gateway, store, clock, log })
  scheduler.start()
  log.info({ url: listener.url }, 'Plimsoll is listening')

  return {
    url: listener.url,
    async stop() {
      await Promise.all([scheduler.stop(), listener.close()])
      await store.close()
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
