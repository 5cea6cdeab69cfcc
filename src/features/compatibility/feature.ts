import { compatibilityFor } from '../../config/compatibility.js'
import { isPlimsoll } from '../../core/actor.js'
import { GitHubError } from '../../core/errors.js'
import { markerOf } from '../../core/marker.js'
import { checkCompatibility } from '../../policy/index.js'
import { defineFeature, type Situation } from '../feature.js'
import { pullToCheck } from './pull-to-check.js'
import { COMMENT_KIND, type CompatibilityFacts, decideCompatibility } from './verdict.js'

async function gather(situation: Situation): Promise<CompatibilityFacts | undefined> {
  const { config, reader, self } = situation
  const pull = config.compatibility && (await pullToCheck(situation))
  const settings = pull && compatibilityFor(config.compatibility, pull.baseRef)
  if (!pull || !settings) return undefined

  const [report, comments] = await Promise.all([
    situation
      .changes()
      .then((changes) => checkCompatibility(changes, settings))
      .catch(asFact),
    reader.comments(pull.number).catch(asFact),
  ])
  const comment =
    comments instanceof GitHubError
      ? 'unknown'
      : comments.findLast(({ author, body }) => isPlimsoll(author, self) && markerOf(body)?.kind === COMMENT_KIND)
  return { headSha: pull.headSha, report, enforce: settings.enforce, labels: await situation.labels(), comment }
}

/** A check that never appears would explain nothing, so a read that fails is reported in it. */
function asFact(error: unknown): GitHubError {
  if (error instanceof GitHubError) return error
  throw error
}

/** Warns a pull request, on the line, when it would break users on other versions. */
export const compatibility = defineFeature({ name: 'compatibility', gather, decide: decideCompatibility })
