import type { Config } from '../config/schema.js'
import type { Command } from '../framework/context.js'
import { type Feature, HANDLER_STAGES, type Handler } from '../framework/feature.js'
import type { Job } from '../framework/job.js'

/** A feature may import only those above it. `npm run generate` writes the linter's rules from this order. */
export const FEATURES: readonly Feature[] = [
  await import('./triage/index.js'),
  await import('./lifecycle/index.js'),
  await import('./skew/index.js'),
  await import('./review/index.js'),
  await import('./labels/index.js'),
  await import('./release-notes/index.js'),
  await import('./cherry-pick/index.js'),
  await import('./compatibility/index.js'),
  await import('./gate/index.js'),
  await import('./recheck/index.js'),
  await import('./burndown/index.js'),
  await import('./release/index.js'),
  await import('./released/index.js'),
  await import('./triage-report/index.js'),
  await import('./merge/index.js'),
].map((module) => module.default)

export const BUILT_IN_COMMANDS: readonly Command[] = FEATURES.flatMap(({ commands = [] }) => commands)

export function commandsFor(config: Config): Command[] {
  return [...BUILT_IN_COMMANDS, ...FEATURES.flatMap((feature) => feature.commandsFor?.(config) ?? [])]
}

export const JOBS: readonly Job[] = FEATURES.flatMap(({ jobs = [] }) => jobs)

/** In the order in which they run. */
export const HANDLERS: readonly Handler[] = HANDLER_STAGES.flatMap((wanted) =>
  FEATURES.flatMap(({ handlers = [] }) => handlers).filter(({ stage = 'last' }) => stage === wanted),
)
