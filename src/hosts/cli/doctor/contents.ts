import { formatProblem } from '../../../config/problems.js'
import { type Config, hasGate } from '../../../config/schema.js'
import { fullName } from '../../../core/item.js'
import type { Repository } from '../../../core/repository.js'
import { allOf, count } from '../../../core/text.js'
import { loadConfig } from '../../../engine/config.js'
import { syncLabels } from '../../../features/labels/sync.js'
import { commandsFor } from '../../../features/registry.js'
import type { Connection } from '../../../github/client/connection.js'
import type { RepositoryAccess } from '../../../github/read/repository-access.js'
import { type Diagnosis, ifRefused, ok, problem, skipped, warning } from './diagnosis.js'
import { diagnoseGate } from './gate.js'
import { diagnoseMilestones } from './milestones.js'

const NAMED_LABELS = 3

/** What is in the repository itself, whoever is asking. */
export async function diagnoseContents(
  repository: Repository,
  connection: Connection,
  { isArchived, defaultBranch }: RepositoryAccess,
): Promise<Diagnosis[]> {
  return [
    ...(isArchived
      ? [problem('repository', 'It is archived, and so read-only.', 'Unarchive it in its settings.')]
      : []),
    ...(await diagnoseConfig(repository, connection, defaultBranch).catch(
      ifRefused('config', 'Grant the permission contents (read).'),
    )),
  ]
}

async function diagnoseConfig(repository: Repository, connection: Connection, branch: string): Promise<Diagnosis[]> {
  const file = await repository.reader.configFile()
  const loaded = await loadConfig(repository.reader)
  if (!loaded.isValid) {
    const fix = 'Correct it on the default branch. "plimsoll config check" tries a change before you push it.'
    return [
      ...loaded.problems.map((found) => problem('config', formatProblem(found), fix)),
      skipped('labels', 'Which are needed depends on the config.'),
      skipped('gate', 'Whether it is on depends on the config.'),
    ]
  }
  return [
    ok('config', file ? `${file.name} is valid.` : 'There is none, so the defaults hold.'),
    ...(await diagnoseLabels(repository, loaded.config).catch(ifRefused('labels', 'Grant the permission issues.'))),
    ...(await diagnoseMilestones(repository.reader, loaded.config).catch(
      ifRefused('milestones', 'Grant the permission issues.'),
    )),
    await diagnoseGate(connection, repository.repo, branch, hasGate(loaded.config)),
  ]
}

async function diagnoseLabels(repository: Repository, config: Config): Promise<Diagnosis[]> {
  const { present, missing } = await syncLabels(repository, config, commandsFor(config), false)
  if (missing.length === 0) return [ok('labels', `Nothing is missing: the config needs ${count(present, 'label')}.`)]
  const names = missing.slice(0, NAMED_LABELS).map(({ name }) => name)
  if (missing.length > NAMED_LABELS) names.push(`${missing.length - NAMED_LABELS} more`)
  const fix = `Each is created on first use, or now by: plimsoll labels sync ${fullName(repository.repo)} --apply`
  return [warning('labels', `The repository lacks ${allOf(names)}.`, fix)]
}
