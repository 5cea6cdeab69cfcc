import { formLabels } from '../../config/issue-labels.js'
import { lifecycleFor } from '../../config/lifecycle.js'
import { type Config } from '../../config/schema.js'
import { GitHubError } from '../../core/errors.js'
import {
  APPROVED,
  FROZEN,
  type LabelDefinition,
  LGTM,
  labelStyle,
  NOTE_LABELS,
  ROTTEN,
  STALE,
  standardLabels,
} from '../../core/labels.js'
import { type Repository } from '../../core/repository.js'
import { isEnabled } from '../../framework/commands/permission.js'
import { type Command } from '../../framework/context.js'
import { SIZE_LABELS } from './size.js'

interface MissingLabel extends LabelDefinition {
  /** Why it could not be created. */
  readonly error?: string
}

export interface LabelReport {
  readonly applied: boolean
  /** How many of the needed labels were there already. */
  readonly present: number
  readonly missing: readonly MissingLabel[]
}

/** Finds the labels that the config needs and the repository lacks, and with `apply` creates them. */
export async function syncLabels(
  { reader, writer }: Repository,
  config: Config,
  commands: readonly Command[],
  apply: boolean,
): Promise<LabelReport> {
  const needed = neededLabels(config, commands)
  const existing = new Set((await reader.labels(() => false)).map((name) => name.toLowerCase()))
  const create = (label: LabelDefinition): Promise<MissingLabel> =>
    writer.createLabel(label).then(
      () => label,
      (error: unknown) => {
        if (!(error instanceof GitHubError)) throw error
        // With no network or no token, each of the rest would only fail in the same way, slowly.
        if (error.status === 0 || error.status === 401) throw error
        // GitHub answers "not found" to someone who may read the repository but not write to it.
        const fix = [403, 404].includes(error.status) ? '. Creating labels takes write access (issues: write)' : ''
        return { ...label, error: error.message.replace(/\.$/, '') + fix }
      },
    )

  const missing: MissingLabel[] = []
  for (const label of needed.filter(({ name }) => !existing.has(name.toLowerCase()))) {
    missing.push(apply ? await create(label) : label)
  }
  return { applied: apply, present: needed.length - missing.length, missing }
}

/** Every label that Plimsoll may apply under this config, once each, as the repository spells it. */
export function neededLabels(config: Config, commands: readonly Command[]): LabelDefinition[] {
  const { labels, labelNames } = config
  const names = [
    ...forCommands(config, commands),
    ...forSweeps(config),
    ...(config.compatibility ? standardLabels('skew/') : []),
    ...(config.review.enabled ? [LGTM, APPROVED, ...config.review.requireLabels] : []),
    ...(config.releaseNotes.required ? NOTE_LABELS : []),
    ...(labels.size ? SIZE_LABELS : []),
    ...labels.require.map((family) => `needs-${family}`),
    ...Object.keys(labels.paths),
    ...Object.keys(labels.titles),
    ...formLabels(config),
  ]
  return names
    .filter((name, index) => names.findIndex((other) => labelNames.key(other) === labelNames.key(name)) === index)
    .map((name) => ({ name: labelNames.spelling(name), ...labelStyle(labelNames.key(name)) }))
}

function forCommands(config: Config, commands: readonly Command[]): string[] {
  const family = (prefix: string): string[] => [
    ...standardLabels(prefix),
    ...Object.keys(config.labels.names).filter((name) => config.labelNames.isUnder(name, prefix)),
  ]
  return commands
    .filter((command) => command.aspect === 'labels' && isEnabled(command, config))
    .flatMap(({ owns = [] }) => owns.flatMap((owned) => (owned.endsWith('/') ? family(owned) : [owned])))
}

function forSweeps(config: Config): string[] {
  return [false, true]
    .map((isPull) => lifecycleFor(config, isPull))
    .filter(({ enabled, isLeftAlone }) => enabled && !isLeftAlone)
    .flatMap(({ rottenAfter, waiting }) => [
      STALE,
      ...(rottenAfter ? [ROTTEN] : []),
      FROZEN,
      ...(waiting ? [waiting.label] : []),
    ])
}
