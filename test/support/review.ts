import type { Files } from '../../sandbox/git.js'
import { BOT } from '../../sandbox/model.js'
import type { Pull } from '../../sandbox/pull.js'
import { startBot } from './bot.js'

export const GATE = 'plimsoll/merge-gate'
export const REVIEW = 'review: { enabled: true }\n'

/** The owners below may only read. */
export const OWNERS_ROLES = { rosa: 'read', rex: 'read', dora: 'read', dan: 'read', abe: 'read', pat: 'read' } as const

export const OWNERS_FILES = {
  OWNERS: 'approvers: [Rosa]\nreviewers: [rex]\n',
  OWNERS_ALIASES: 'aliases:\n  writers: [dora, dan]\n',
  'docs/OWNERS': 'approvers: [writers]\nemeritus_approvers: [old-hand]\n',
  'api/OWNERS': 'options: { no_parent_owners: true }\napprovers: [abe]\n',
}

export const gateOf = (pull: Pull) => pull.check(GATE)?.conclusion
export const statusOf = (pull: Pull, by = BOT) =>
  pull.comments.find((c) => c.by === by && c.body.startsWith('<!-- plimsoll:v1 review '))!

/** A bot with review on, and a pull request by pat that it has seen. */
export async function startReview(
  change: Files = { 'docs/a.md': 'a\n' },
  { config = REVIEW, files = OWNERS_FILES as Files } = {},
) {
  const bot = await startBot({ config, files, roles: OWNERS_ROLES })
  const pull = bot.repo.openPull('pat', { title: 'Mend the hull', files: change })
  await bot.deliver()
  return { ...bot, pull }
}
