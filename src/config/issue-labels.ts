import { DEFAULT_TYPES } from './labels.js'
import type { KeyProblem } from './problems.js'
import { blockersOf } from './release.js'
import type { Config } from './schema.js'

type Typed = { readonly labels: readonly string[]; readonly type?: string }

const isBlocker = (label: string, config: Config): boolean => config.labelNames.has([label], ...blockersOf(config))

/** The labels that an issue of that type counts as having. Without a type, those that any type stands for. */
function labelsOfTypes(config: Config, type?: string): string[] {
  const entries = Object.entries(config.labels.types ?? DEFAULT_TYPES)
  const named = entries.filter(([name]) => type === undefined || name.trim().toLowerCase() === type.toLowerCase())
  // Only a default can be a blocker, where `release.blockers` has `kind/bug`.
  return named.flatMap(([, labels]) => labels).filter((label) => !isBlocker(label, config))
}

export function typeLabels(config: Config): string[] {
  return labelsOfTypes(config)
}

/** The item's labels, and those that its issue type stands for. */
export function labelsWithType({ labels, type }: Typed, config: Config): readonly string[] {
  if (type === undefined) return labels
  const { labelNames } = config
  const implied = labelsOfTypes(config, type).filter((label) => !labelNames.has(labels, label))
  return [...labels, ...implied.map((label) => labelNames.spelling(label))]
}

export function formLabels({ labels }: Config): string[] {
  return Object.values(labels.forms).flatMap((answers) => Object.values(answers).flat())
}

/** Anyone can fill in a form, and a form can set a type. */
export function blockerProblems(config: Config): KeyProblem[] {
  const { forms, types = {} } = config.labels
  const maps = [
    ...Object.entries(forms).map(([question, answers]) => [['labels', 'forms', question], answers] as const),
    [['labels', 'types'], types] as const,
  ]
  return maps.flatMap(([parent, map]) =>
    Object.entries(map).flatMap(([key, labels]) =>
      labels
        .filter((label) => isBlocker(label, config))
        .map((label) => ({
          path: [...parent, key],
          message: `names ${label}, which blocks a release: anyone who opens an issue could set it`,
        })),
    ),
  )
}
