import { compatibilityFor } from '../../config/compatibility.js'
import { isPlimsoll } from '../../core/actor.js'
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
    situation.changes().then((changes) => checkCompatibility(changes, settings)),
    reader.comments(pull.number),
  ])
  const comment = comments.findLast(
    ({ author, body }) => isPlimsoll(author, self) && markerOf(body)?.kind === COMMENT_KIND,
  )
  return { headSha: pull.headSha, report, enforce: settings.enforce, labels: await situation.labels(), comment }
}

/** Warns a pull request, on the line, when it would break users on other versions. */
export const compatibility = defineFeature({ name: 'compatibility', gather, decide: decideCompatibility })
