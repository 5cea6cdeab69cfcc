import { compatibilityFor } from '../../config/compatibility.js'
import type { Config } from '../../config/schema.js'
import { UsageError } from '../../core/errors.js'
import { defineCommand } from '../../framework/commands/command.js'
import type { Decision } from '../../framework/context.js'
import { versionsIn } from '../../policy/skew/arguments.js'
import { checkSkew } from '../../policy/skew/check.js'
import { verdictText } from '../../policy/skew/wording.js'

const UPGRADE_TO = /--upgrade-to(?:[\s=]+([^\s`]*)|$)/i
const MAX_LINES = 40

/** The reply to `/skew NAME=VERSION… [--upgrade-to VERSION]`. */
export function skewAnswer(args: string, { compatibility }: Config): Decision {
  const upgrade = UPGRADE_TO.exec(args)
  if (upgrade && !upgrade[1]) return { problem: '`--upgrade-to` needs a version, such as 1.30.' }
  try {
    const verdict = checkSkew(versionsIn(args.replace(UPGRADE_TO, ' ')), {
      components: compatibility ? compatibility.components : [],
      upgradeTo: upgrade?.[1],
    })
    return { answer: verdictText(verdict, MAX_LINES) }
  } catch (error) {
    if (error instanceof UsageError) return { problem: error.message }
    throw error
  }
}

export const skew = defineCommand({
  name: 'skew',
  usage: ['/skew [NAME=VERSION…] [--upgrade-to VERSION]'],
  summary:
    'Says whether those versions are supported together. With no versions, runs the compatibility check of a pull request again.',
  examples: ['/skew kube-apiserver=1.30 kubelet=1.27', '/skew'],
  audience: ['anyone'],
  gather: async ({ args, item }, context) => (!args && item.isPull ? context.pull() : undefined),
  decide({ args, config }, pull) {
    if (args) return skewAnswer(args, config)
    if (!pull) return { problem: 'On an issue it needs versions, as in `/skew kube-apiserver=1.30 kubelet=1.27`.' }
    if (pull.state !== 'open') return { problem: 'This pull request is no longer open.' }
    if (!compatibilityFor(config.compatibility, pull.trunk)) return { problem: 'Compatibility checks are off here.' }
    return { request: { kind: 'recheck' } }
  },
})
