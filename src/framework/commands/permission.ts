import type { Audience } from '../../config/audience.js'
import type { Config } from '../../config/schema.js'
import { type Actor, isListed } from '../../core/actor.js'
import type { Item } from '../../core/item.js'
import { anyOf, code } from '../../core/text.js'
import type { CommandInfo, RunContext } from '../context.js'
import { isAllowed } from '../permissions.js'

export type Permission = Pick<CommandInfo, 'audience' | 'exception'>
export type Named = Pick<CommandInfo, 'name' | 'needs'>

function settingFor({ name }: Named, { commands }: Config): Exclude<Config['commands'], false>[string] | undefined {
  return commands && (Object.hasOwn(commands, name) ? commands[name] : undefined)
}

/** A bot's commands count only if the config lists it. */
export function mayCommand(actor: Actor, config: Config): boolean {
  return !actor.isBot || isListed(actor, config.robots)
}

/** Whether the feature that the command belongs to is on. */
export function isSwitchedOn(command: Named, config: Config): boolean {
  const switches = { 'review.enabled': config.review.enabled, 'releaseNotes.required': config.releaseNotes.required }
  return command.needs === undefined || switches[command.needs]
}

export function isEnabled(command: Named, config: Config): boolean {
  return settingFor(command, config) !== false && isSwitchedOn(command, config)
}

/** Whether the config says who may run it, which sets the default's conditions aside. */
export function hasAllowList(command: Named, config: Config): boolean {
  return Boolean(settingFor(command, config))
}

/** `allow` replaces the whole default, the exception included. */
export function permissionFor(command: Permission & Named, config: Config): Permission {
  const setting = settingFor(command, config)
  return setting ? { audience: setting.allow } : command
}

/** Whether the actor is in the command's audience on this item. It leaves the command's exception aside. */
export function mayRun(
  actor: Actor,
  command: Permission & Named,
  { author }: Item,
  { config, reader }: Pick<RunContext, 'config' | 'reader'>,
): Promise<boolean> {
  return isAllowed(actor, permissionFor(command, config).audience, { config, reader, author })
}

/** Markdown, from the same permission that is enforced. */
export function whoMay(command: CommandInfo, config: Config): string {
  const { audience, exception } = permissionFor(command, config)
  if (command.condition) {
    return audience.includes('anyone')
      ? command.condition
      : `${command.condition}, but only ${describeAudience(audience, config)}`
  }
  return [describeAudience(audience, config), exception?.who].filter(Boolean).join('; ')
}

export function describeAudience(audiences: readonly Audience[], config: Config): string {
  const all = audiences.flatMap((audience) => (audience === 'triage' ? [audience, ...config.triagers] : [audience]))
  const described = all.map((audience) =>
    config.isConfidential && audience.includes(':') ? 'people whom the config names' : describeOne(audience),
  )
  return anyOf([...new Set(described)]) || 'no one'
}

function describeOne(audience: Audience): string {
  const [kind = '', name = ''] = audience.split(':')
  const wordings: Record<string, string> = {
    anyone: 'anyone',
    author: 'the author',
    member: 'members of the organisation',
    robots: 'listed robots',
    team: `the team ${code(name)}`,
    user: code(name),
  }
  return wordings[kind] ?? `people with ${kind} access`
}
