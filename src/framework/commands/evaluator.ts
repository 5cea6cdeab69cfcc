import { lifecycleFor } from '../../config/lifecycle.js'
import { blockersOf } from '../../config/release.js'
import { hasGate } from '../../config/schema.js'
import { GitHubError } from '../../core/errors.js'
import type { Item } from '../../core/item.js'
import type { CommandEffect } from '../../core/plan.js'
import { code } from '../../core/text.js'
import { isAuthor } from '../authors.js'
import type { Command, CommandInput, Decision, RunContext } from '../context.js'
import { isAllowed } from '../permissions.js'
import { projected } from './net-effect.js'
import { type Call, callText } from './parse.js'
import { describeAudience, mayRun, permissionFor, whoMay } from './permission.js'
import type { Invocation, NearMiss } from './recognize.js'

export interface CommandResult extends Decision {
  readonly call: Call
}

/** Where there is a gate, it reads the pull request anyway. */
export function freshItem(context: RunContext): Promise<Item> {
  const { event, config, reader } = context
  return event.item.isPull && hasGate(config) ? context.pull() : reader.item(event.item.number)
}

/** Authorises and decides a post's commands in order. Each sees the item as those before it would leave it. */
export class CommandEvaluator {
  readonly #effects: CommandEffect[] = []
  #fresh: Promise<Item> | undefined

  constructor(
    private readonly context: RunContext,
    private readonly commands: readonly Command[],
    private readonly readItem = (): Promise<Item> => freshItem(context),
  ) {}

  async evaluate(line: Invocation | NearMiss): Promise<CommandResult> {
    const { call } = line
    if ('suggestion' in line) {
      return { call, problem: `Did you mean ${code(callText({ ...call, name: line.suggestion }), 80)}?` }
    }
    try {
      const decision = await this.#decide(line)
      this.#effects.push(...(decision.effects ?? []))
      return { call, ...decision }
    } catch (error) {
      if (!(error instanceof GitHubError)) throw error
      const who = whoMay(line.command, this.context.config)
      return { call, problem: `It was not run, because a lookup failed: ${code(error.message)}. It is for ${who}.` }
    }
  }

  async #decide({ call, command }: Invocation): Promise<Decision> {
    const { event, config } = this.context
    if (command.isForPulls && !event.item.isPull) return { problem: 'It is for pull requests only.' }
    const { audience, exception } = permissionFor(command, config)
    const isPermitted =
      (await mayRun(event.actor, command, event.item, this.context)) ||
      (audience.includes('author') && (await isAuthor(event.actor, this.context)))
    const isException = !isPermitted
    const refusal = { problem: `You may not use it here. It is for ${whoMay(command, config)}.` }
    if (isException && !exception) return refusal

    const input: CommandInput = {
      args: call.args,
      isUndo: call.name === command.undo,
      item: await this.#item(isException || command.needsFreshItem),
      config,
      commands: this.commands,
      isException,
    }
    if (isException && !(await exception?.applies(input, this.context))) return refusal

    const decision = await command.judge(input, this.context)
    const guarded = await this.#guardedLabel(decision.effects ?? [])
    if (guarded === undefined) return decision
    return { problem: `Only ${describeAudience(['triage'], config)} may add or remove ${code(guarded)}.` }
  }

  async #item(mustBeFresh = false): Promise<Item> {
    const { event, config } = this.context
    if (mustBeFresh) this.#fresh ??= this.readItem()
    return projected(await (this.#fresh ?? event.item), this.#effects, config.labelNames)
  }

  /** Adding or removing a release blocker, a label that the gate requires, or one that exempts from sweeps needs triage. */
  async #guardedLabel(effects: readonly CommandEffect[]): Promise<string | undefined> {
    const { event, config, reader } = this.context
    const names = config.labelNames
    const changes = effects.filter((effect) => effect.kind === 'labels')
    const exempt = [config.lifecycle, lifecycleFor(config, false), lifecycleFor(config, true)].flatMap(
      ({ exempt }) => exempt.labels,
    )
    const atStake = [...blockersOf(config), ...config.review.requireLabels, ...exempt].filter((label) =>
      changes.some((change) => names.has(change.add, label) || names.isRemovedBy(change, label)),
    )
    if (atStake.length === 0 || (await isAllowed(event.actor, ['triage'], { config, reader }))) return undefined

    const { labels } = await this.#item(true)
    const affected = atStake.find(
      (label) => names.has(labels, label) || changes.some((change) => names.has(change.add, label)),
    )
    return affected && names.spelling(affected)
  }
}
