import type { Target } from '../core/check.js'
import { asGitHubFailure } from '../core/errors.js'
import type { MergeGroupEvent } from '../core/event.js'
import { LabelNames } from '../core/label-names.js'
import type { PullState } from '../core/pull-state.js'
import type { Reader } from '../core/repository.js'
import { BUILT_IN_COMMANDS, FEATURES } from '../features/registry.js'
import { Executor } from '../framework/executor.js'
import type { Host } from '../framework/host.js'
import { inspect as inspectHere } from '../policy/check.js'
import { configOrProblems } from './config.js'

export async function runMergeGroup(event: MergeGroupEvent, host: Host): Promise<void> {
  const { repository, self, tokenKind, inspect = inspectHere } = host
  const { reader } = repository
  const { headSha, baseSha, baseRef } = event
  const target: Target = { headSha, subject: { kind: 'merge-group', baseSha, baseRef, pull: event.pull } }
  // First, since reading a pull request brings the config up to date.
  const pulls = await readPulls(event, reader).catch(asGitHubFailure)
  const loaded = await configOrProblems(reader)

  const executor = new Executor(repository, { number: event.pull ?? 0, isPull: true }, new LabelNames(), host)
  const context = { event, target, pulls, loaded, reader, inspect, self, tokenKind, builtInCommands: BUILT_IN_COMMANDS }
  for (const { mergeGroup } of FEATURES) if (mergeGroup) await executor.apply(await mergeGroup(context))
}

async function readPulls({ pull }: MergeGroupEvent, reader: Reader): Promise<PullState[]> {
  if (pull === undefined) return []
  const top = await reader.pullState(pull)
  const pulls = [top]
  for (const number of top.below) pulls.push(await reader.pullState(number))
  return pulls
}
