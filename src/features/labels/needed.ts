import { lifecycleFor } from '../../config/lifecycle.js'
import type { Config } from '../../config/schema.js'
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
import { isEnabled } from '../../framework/commands/permission.js'
import type { Command } from '../../framework/context.js'
import { SIZE_LABELS } from './size.js'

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
