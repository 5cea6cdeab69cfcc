import type { Config } from '../../config/schema.js'
import { UsageError } from '../../core/errors.js'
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
