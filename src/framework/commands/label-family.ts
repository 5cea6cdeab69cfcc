import { standardLabels } from '../../core/labels.js'
import { anyOf, code } from '../../core/text.js'
import type { Command, CommandInfo, CommandInput, Decision, RunContext } from '../context.js'
import { choices, unquoted } from './choices.js'
import { defineCommand } from './command.js'

interface Family extends Pick<CommandInfo, 'name' | 'summary' | 'examples' | 'audience' | 'exception'> {
  /** Whether an item has one label of the family at a time. */
  readonly isExclusive?: boolean
  /** Whether only the standard values are valid, and not the repository's other labels too. */
  readonly isClosed?: boolean
}

/** A command, with its `/remove-` form, for the labels under `NAME/`. */
export function labelFamily({ isExclusive, isClosed, ...info }: Family): Command {
  const prefix = `${info.name}/`
  const value = isClosed ? standardLabels(prefix).join('|').replaceAll(prefix, '') : isExclusive ? 'VALUE' : 'VALUE…'

  async function gather(input: CommandInput, { reader }: RunContext): Promise<readonly string[]> {
    if (isClosed) return standardLabels(prefix)
    const within = (existing: readonly string[]): string[] => familyLabels(prefix, existing, input)
    return within(await reader.labels((cached) => resolve(prefix, within(cached), input).unknown.length === 0))
  }

  function decide(input: CommandInput, known: readonly string[]): Decision {
    const { found, unknown } = resolve(prefix, known, input)
    const valid = known.map((label) => displayValue(prefix, label, input))
    const hint =
      valid.length > 0 ? `Use ${choices(valid, unknown[0])}.` : `This repository has no ${code(`${prefix}*`)} labels.`
    if (!input.args) return { problem: `It needs a value. ${hint}` }

    const problem =
      unknown.length > 0
        ? `There is no ${info.name} ${anyOf(unknown.slice(0, 5).map((word) => code(word, 60)))}. ${hint}`
        : undefined
    if (found.length === 0) return { problem }
    if (input.isUndo) return { effects: [{ kind: 'labels', add: [], remove: found }], problem }
    if (!isExclusive) return { effects: [{ kind: 'labels', add: found, remove: [] }], problem }
    if (found.length + unknown.length > 1) return { problem: `It takes one value, and nothing after it. ${hint}` }
    return { effects: [{ kind: 'labels', add: found, remove: [], only: [prefix] }] }
  }

  return defineCommand({
    ...info,
    undo: `remove-${info.name}`,
    usage: [`/${info.name} ${value}`, `/remove-${info.name} ${value}`],
    owns: [prefix],
    aspect: 'labels',
    gather,
    decide,
  })
}

/** One name for each label of the family that exists, is standard, or is named in the config. */
function familyLabels(prefix: string, existing: readonly string[], { config, commands }: CommandInput): string[] {
  const { labelNames } = config
  const all = [...standardLabels(prefix), ...Object.keys(config.labels.names), ...existing]
  // A configured prefix, such as `do-not-merge`, must not reach a label that has a command of its own.
  const owned = commands.flatMap(({ owns = [] }) => owns)
  const family = all.filter((label) => labelNames.isUnder(label, prefix) && !labelNames.has(owned, label))
  return [...new Map(family.map((label) => [labelNames.key(label), label])).values()]
}

function displayValue(prefix: string, label: string, { config }: CommandInput): string {
  const name = config.labelNames.spelling(label)
  return name.toLowerCase().startsWith(prefix) ? name.slice(prefix.length) : name
}

function resolve(
  prefix: string,
  known: readonly string[],
  { args, config }: CommandInput,
): { found: string[]; unknown: string[] } {
  const byKey = new Map(known.map((label) => [config.labelNames.key(label), label]))
  // `bug`, `kind/bug` and the repository's own name for it are all the same label.
  const find = (value: string): string | undefined =>
    byKey.get(config.labelNames.key(prefix + unquoted(value))) ?? byKey.get(config.labelNames.key(unquoted(value)))

  const words = find(args) ? [args] : [...new Set(args.split(/[ ,]+/).filter(Boolean))]
  const unknown = words.filter((word) => !find(word))
  return {
    found: [...new Set(words.flatMap((word) => find(word) ?? []))],
    unknown: words.length === 0 && args ? [args] : unknown,
  }
}
