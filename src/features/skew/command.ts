import { compatibilityFor } from '../../config/compatibility.js'
import { defineCommand } from '../../framework/commands/command.js'
import { skewAnswer } from './answer.js'

export const skew = defineCommand({
  name: 'skew',
  usage: ['/skew [NAME=VERSION…] [--upgrade-to VERSION]'],
  summary: 'Says whether those versions are supported together. Bare, on a pull request, checks it again.',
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
