import type { Config } from '../../config/schema.js'
import { GitHubError } from '../../core/errors.js'
import type { LabelDefinition } from '../../core/labels.js'
import type { Repository } from '../../core/repository.js'
import type { Command } from '../../framework/context.js'
import { neededLabels } from './needed.js'

export interface MissingLabel extends LabelDefinition {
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
