import type { Config } from '../../config/schema.js'
import type { Post } from '../../core/event.js'
import { editsBetween } from '../../core/nearest.js'
import type { Command } from '../context.js'
import { type Call, callsIn } from './parse.js'
import { isEnabled } from './permission.js'

/** Shorter names are one edit away from too many ordinary words. */
const MIN_SUGGESTED = 5

/** With more than this in one post, none of them runs. */
export const MAX_COMMANDS = 50

/** Prow's other names for a command. */
const SYNONYMS = new Map([
  ['remove-hold', 'unhold'],
  ['cherrypick', 'cherry-pick'],
])

export interface Invocation {
  readonly call: Call
  readonly command: Command
}

export interface NearMiss {
  readonly call: Call
  readonly suggestion: string
}

const namesOf = ({ name, undo }: Command): string[] => (undo ? [name, undo] : [name])

export function commandFor({ name }: Call, commands: readonly Command[]): Command | undefined {
  return commands.find((command) => namesOf(command).includes(SYNONYMS.get(name) ?? name))
}

/** The lines of a post that are meant for Plimsoll. Any other may be for another bot, or a path. */
export function recognize(
  post: Pick<Post, 'body' | 'previousBody'>,
  commands: readonly Command[],
  config: Config,
): (Invocation | NearMiss)[] {
  const suggestible = commands
    .filter((command) => isEnabled(command, config))
    .flatMap(namesOf)
    .filter((name) => name.length >= MIN_SUGGESTED)

  return callsIn(post).flatMap((written): (Invocation | NearMiss)[] => {
    const call = { ...written, name: SYNONYMS.get(written.name) ?? written.name }
    const command = commandFor(call, commands)
    if (command) return isEnabled(command, config) ? [{ call, command }] : []
    const suggestion = suggestible.find(
      (name) => Math.abs(name.length - call.name.length) <= 1 && editsBetween(call.name, name) === 1,
    )
    return suggestion ? [{ call, suggestion }] : []
  })
}
