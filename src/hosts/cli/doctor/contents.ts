import { formatProblem } from '../../../config/problems.js'
import { type Config, hasGate } from '../../../config/schema.js'
import { fullName } from '../../../core/item.js'
import type { ConfigFile, Reader, Repository } from '../../../core/repository.js'
import { allOf, anyOf, count } from '../../../core/text.js'
import { loadConfig } from '../../../engine/config.js'
import { syncLabels } from '../../../features/labels/sync.js'
import { commandsFor } from '../../../features/registry.js'
import { findMilestone } from '../../../features/triage/milestone.js'
import type { Installation } from '../../../github/app/registration.js'
import type { RepoConnection } from '../../../github/client/repo-connection.js'
import type { RepositoryAccess } from '../../../github/read/settings.js'
import type { Environment } from '../../shared/environment.js'
import { diagnoseCodeOwners } from './code-owners.js'
import { asProblem, type Diagnosis, ok, problem, skipped, warning } from './diagnosis.js'
import { diagnoseGate } from './gate.js'
import { diagnoseMerging } from './merge.js'
import { diagnoseNotify } from './notify.js'
import { diagnoseDraft, diagnosePackages } from './release.js'
import { diagnoseWorkflow } from './workflow.js'

const NAMED_LABELS = 3

/** What is in the repository itself, whoever is asking. */
export async function diagnoseContents(
  repository: Repository,
  connection: RepoConnection,
  access: RepositoryAccess,
  env: Environment,
  installation?: Installation,
): Promise<Diagnosis[]> {
  const archived = problem('repository', 'It is archived, and so read-only.', 'Unarchive it in its settings.')
  const config = await diagnoseConfig(repository, connection, access.defaultBranch, installation).catch(
    asProblem('config', 'Grant the permission contents (read).'),
  )
  return [...(access.isArchived ? [archived] : []), ...config, ...(await diagnoseWorkflow(connection, access, env))]
}

async function diagnoseConfig(
  repository: Repository,
  connection: RepoConnection,
  branch: string,
  installation: Installation | undefined,
): Promise<Diagnosis[]> {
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
    ...diagnoseSources(file),
    ...(await diagnoseLabels(repository, loaded.config).catch(asProblem('labels', 'Grant the permission issues.'))),
    ...(await diagnoseMilestones(repository.reader, loaded.config).catch(
      asProblem('milestones', 'Grant the permission issues.'),
    )),
    ...(await diagnosePackages(loaded.config, repository.reader)),
    ...(await diagnoseDraft(loaded.config, connection, installation?.permissions)),
    ...(await diagnoseNotify(loaded.config, connection, installation?.events)),
    ...(await diagnoseCodeOwners(repository.reader, connection, branch, loaded.config.review.enabled).catch(
      asProblem('owners', 'Grant the permission contents (read).'),
    )),
    await diagnoseGate(connection, branch, hasGate(loaded.config)),
    ...(await diagnoseMerging(connection, loaded.config, installation)),
  ]
}

function diagnoseSources(file: ConfigFile | undefined): Diagnosis[] {
  if (!file) return [ok('config', 'There is none, so the defaults hold.')]
  const parents = file.files.slice(1).map(({ name }) => name)
  const found = [ok('config', `${file.name} is valid.${parents.length > 0 ? ` It extends ${allOf(parents)}.` : ''}`)]
  if (file.hides) {
    const fix = 'To build on it, add "_extends: .github". If this repository is meant to differ, do nothing.'
    found.push(warning('config', `${file.name} hides ${file.hides}, so none of that config applies here.`, fix))
  }
  if (file.isConfidential) {
    const text = `Fewer people can see ${file.name} than this repository, so its rules apply here without its messages and advice.`
    const fix = 'To use those too, make that repository as visible as this one, or give this one a config of its own.'
    found.push(warning('config', text, fix))
  }
  return found
}

async function diagnoseLabels(repository: Repository, config: Config): Promise<Diagnosis[]> {
  const { present, missing } = await syncLabels(repository, config, commandsFor(config), false)
  if (missing.length === 0) return [ok('labels', `Nothing is missing: the config needs ${count(present, 'label')}.`)]
  const names = missing.slice(0, NAMED_LABELS).map(({ name }) => name)
  if (missing.length > NAMED_LABELS) names.push(`${missing.length - NAMED_LABELS} more`)
  const fix = `Each is created on first use, or now by: plimsoll labels sync ${fullName(repository.repo)} --apply`
  return [warning('labels', `The repository lacks ${allOf(names)}.`, fix)]
}

/** A freeze for a milestone that is not there lets nothing merge. */
async function diagnoseMilestones(reader: Reader, { release }: Config): Promise<Diagnosis[]> {
  const named = new Set([
    ...Object.values(release?.milestones ?? {}),
    ...(release?.freeze ?? []).map(({ milestone }) => milestone),
  ])
  if (named.size === 0) return []
  const open = await reader.openMilestones(() => false)
  const missing = [...named].filter((title) => !findMilestone(open, title))
  if (missing.length === 0) return [ok('milestones', 'Each that the config names is open.')]
  return [
    warning(
      'milestones',
      `There is no open milestone ${anyOf(missing)}.`,
      'Create or reopen it, or correct "release" in the config.',
    ),
  ]
}
