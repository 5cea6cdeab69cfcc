import { actorOf } from '../../../src/core/actor.js'
import { commandsFor } from '../../../src/features/registry.js'
import { CommandEvaluator } from '../../../src/framework/commands/evaluator.js'
import { netLabels, projected } from '../../../src/framework/commands/net-effect.js'
import { mayCommand } from '../../../src/framework/commands/permission.js'
import { recognize } from '../../../src/framework/commands/recognize.js'
import { replyLinesFor } from '../../../src/framework/commands/reply.js'
import { validConfig } from '../../support/config.js'
import { OWNERS_ROLES } from '../../support/review.js'

const ROLES = { ada: 'admin', maya: 'write', tom: 'triage', ...OWNERS_ROLES }
const HEAD = { headSha: 'head', baseRef: 'main' }

interface Setting {
  config?: string
  /** Overrides an open issue by rita. With `change`, it is a pull request. */
  item?: object
  /** The repository's labels. */
  labels?: string[]
  /** The files of the base, and those that the pull request changes. */
  files?: Record<string, string>
  change?: Record<string, string>
}

/**
 * Decides a comment's commands with no server and no GitHub. The people are those of `startBot` and `startReview`,
 * and mel is a member, and cory is in the team `crew`.
 */
export async function decide(login: string, body: string, { labels = [], files, change, ...setting }: Setting = {}) {
  const config = validConfig(setting.config ?? '')
  const issue = { number: 1, title: 'It leaks', body: '', author: actorOf('rita'), state: 'open', labels: [] }
  const item: any = { ...issue, isPull: change !== undefined, ...HEAD, trunk: 'main', ...setting.item }
  const gathered = new Map()
  const context: any = {
    event: {
      repo: { owner: 'acme', name: 'ship' },
      item,
      changes: ['commented'],
      actor: actorOf(login),
      post: { id: 'comment-1', body, writtenAt: 1000, seen: HEAD },
    },
    config,
    commands: commandsFor(config),
    self: 'plimsoll[bot]',
    reader: {
      item: async () => item,
      labels: async () => labels,
      roleOf: async (who) => ROLES[who.toLowerCase()] ?? 'read',
      isCollaborator: async (who) => who.toLowerCase() in ROLES,
      isMember: async (who) => who === 'mel',
      isInTeam: async (team, who) => team === 'crew' && who === 'cory',
      filesAt: async (sha, paths) => paths.map((path) => (sha === 'head' ? change : files)?.[path] ?? null),
    },
    pastChecks: async () => [],
    pull: async () => item,
    pullState: async () => ({ pull: item, trunkSha: 'base', comments: [], reviews: [], moves: { overtaken: [] } }),
    changes: async () => ({ digest: 'diff', files: Object.keys(change ?? {}).map((path) => ({ path })) }),
    once: (gather) => gathered.get(gather) ?? gathered.set(gather, gather(context)).get(gather),
  }

  const evaluator = new CommandEvaluator(context, context.commands)
  const lines = mayCommand(actorOf(login), config) ? recognize({ body }, context.commands, config) : []
  const results = []
  for (const line of lines) results.push(await evaluator.evaluate(line))
  const effects = results.flatMap(({ effects = [] }) => effects)
  const net = netLabels(
    effects.filter(({ kind }) => kind === 'labels'),
    config.labelNames,
  )
  const after = projected(item, [...effects.filter(({ kind }) => kind !== 'labels'), net], config.labelNames)
  return {
    ...after,
    labels: after.labels.toSorted(),
    requests: results.flatMap(({ request }) => request?.kind ?? []),
    replies: replyLinesFor(results),
  }
}
