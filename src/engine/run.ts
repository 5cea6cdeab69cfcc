import { type ConfigResult, unreadableConfig } from '../config/parse.js'
import { CONFIG_PATHS } from '../config/paths.js'
import { DEFAULT_CONFIG } from '../config/schema.js'
import { type Actor, sameLogin } from '../core/actor.js'
import type { Clock } from '../core/clock.js'
import { GitHubError, messageOf } from '../core/errors.js'
import type { ItemEvent } from '../core/event.js'
import type { Log } from '../core/log.js'
import type { Reader, Repository } from '../core/repository.js'
import { replyBody } from '../features/commands/reply.js'
import { configCheck } from '../features/compatibility/config-check.js'
import { compatibility } from '../features/compatibility/feature.js'
import { failedForConfig } from '../features/compatibility/unchecked.js'
import type { Feature, Situation } from '../features/feature.js'
import { automaticLabels } from '../features/labeling/automatic.js'
import { requiredLabels } from '../features/labeling/required.js'
import { isAmong } from '../features/standing.js'
import { runCommands } from './commands.js'
import { loadConfig } from './config.js'
import { Executor } from './executor.js'
import { createSituation } from './situation.js'

/** In order: our own writes raise no event that we act on, so each must see what those before it wrote. */
const FEATURES: readonly Feature[] = [automaticLabels, requiredLabels, configCheck, compatibility]

export interface Host {
  readonly repository: Repository
  /** The login that Plimsoll runs under. */
  readonly self: string
  readonly clock: Clock
  readonly log: Log
  /** Counts a reply to the actor, and says whether it is within their allowance. */
  readonly mayReplyTo?: (actor: Actor) => Promise<boolean>
}

/** One run: the commands, then what follows from the item's state, then the reply. */
export async function runItemEvent(event: ItemEvent, host: Host): Promise<void> {
  const { repository, self, clock, log } = host
  if (sameLogin(event.actor.login, self)) return

  const loaded = await configOrProblems(repository.reader)
  const config = loaded.isValid ? loaded.config : DEFAULT_CONFIG
  const executor = new Executor(repository, event.item, config.labelNames, log)
  const now = new Date(clock.now())
  const situation = createSituation({ event, config, reader: repository.reader, self, now }, executor)

  const remarks = await runCommands(situation, executor, loaded.isValid ? [] : loaded.problems)
  for (const feature of loaded.isValid ? FEATURES : [configCheck, failedForConfig(loaded.problems)]) {
    try {
      await executor.apply(await feature.plan(situation))
    } catch (error) {
      log.error({ feature: feature.name, error: messageOf(error) }, 'a feature failed')
    }
  }
  if (event.post && remarks.length > 0 && (await isReplyWelcome(situation, host))) {
    await executor.apply([{ kind: 'comment', body: replyBody(event.post, event.actor, remarks) }])
  }
}

async function configOrProblems(reader: Reader): Promise<ConfigResult> {
  return loadConfig(reader).catch((error: unknown) => {
    if (!(error instanceof GitHubError)) throw error
    return unreadableConfig(CONFIG_PATHS[0], `the file could not be read: ${error.message}`)
  })
}

async function isReplyWelcome({ event, config, reader }: Situation, { mayReplyTo }: Host): Promise<boolean> {
  if (!mayReplyTo || (await mayReplyTo(event.actor))) return true
  return isAmong(event.actor, ['triage'], { config, reader }).catch(() => false)
}
