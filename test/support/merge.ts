import { reportCheck } from '../../sandbox/ci.js'
import type { Files } from '../../sandbox/git.js'
import type { Pull } from '../../sandbox/pull.js'
import { OWNERS_FILES, REVIEW, startReview, statusOf } from './review.js'

export const MERGE = `${REVIEW}merge: { enabled: true, method: squash }\n`

export const isMerged = (pull: Pull) => pull.mergeSha !== undefined
export const noteOn = (pull: Pull, by?: string) => statusOf(pull, by).body.split('<!-- merge -->\n\n---\n\n')[1] ?? ''

/** A bot with merging on, and a pull request by pat that rosa may approve. */
export async function startMerging({ config = MERGE, files = {} as Files, change = { 'a.txt': 'a\n' } as Files } = {}) {
  const bot = await startReview(change, { config, files: { ...OWNERS_FILES, ...files } })
  const { repo, pull, deliver } = bot
  function approve(which = pull) {
    which.comment('rosa', '/lgtm\n/approve')
    return deliver()
  }
  function ci(name: string, conclusion?: string) {
    reportCheck(repo, pull.headSha, name, conclusion)
    return deliver()
  }
  return { ...bot, approve, ci }
}
