import { isActions, sameLogin } from '../../core/actor.js'
import { APPROVED, LGTM } from '../../core/labels.js'
import { dismissedAmong, type RecordContext, writerOf } from '../../framework/commands/records.js'
import { type Approval, emptyRecord, type ReviewRecord, trustedRecord, type Vote } from './record.js'
import { isNamedInOwners, type Review } from './review.js'
import { APPROVE_COMMAND, gatherRights, LGTM_COMMAND } from './rights.js'

/** What of the status comment's record can be believed. A marker grants nothing by itself. */
export async function verifiedRecord({ comment, pull }: Review, setting: RecordContext): Promise<ReviewRecord> {
  const record = trustedRecord(comment, setting.self)
  if (record?.base !== pull.trunk) {
    return { ...emptyRecord(pull.trunk), labels: record?.labels ?? [], pushers: record?.pushers }
  }
  if (!isActions(setting.self)) return record
  // Any writer's workflow can post under this login, so each command must still be there.
  const approvals: Approval[] = []
  for (const approval of record.approvals) {
    const isKept = approval.paths.length === 0 || (await wasGiven(approval, APPROVE_COMMAND.name, APPROVED, setting))
    if (isKept) approvals.push(approval)
  }
  const isLgtmKept = !record.lgtm?.diff || (await wasGiven(record.lgtm, LGTM_COMMAND.name, LGTM, setting))
  return { ...record, approvals, lgtm: isLgtmKept ? record.lgtm : undefined }
}

async function wasGiven({ by, post }: Vote, command: string, label: string, setting: RecordContext): Promise<boolean> {
  if (post !== undefined) {
    return (await writerOf(by, ({ name, args }) => name === command && !/^cancel/i.test(args), setting)) !== undefined
  }
  const events = await setting.reader.labelEvents(setting.item.number)
  return events.some(
    (event) => event.added && sameLogin(event.actor.login, by) && setting.config.labelNames.has([event.label], label),
  )
}

/** The review with today's rights, less what was said in a dismissed review, and an `lgtm` that its giver may not give. */
export async function withRights(review: Review, setting: RecordContext): Promise<Review> {
  const { lgtm, approvals, pushers = [] } = review.record
  const live = [...(lgtm?.diff ? [lgtm] : []), ...approvals.filter(({ paths }) => paths.length > 0)]
  const dismissed = await dismissedAmong(
    live.flatMap(({ post }) => post ?? []),
    setting,
  )
  const isDismissed = ({ post }: Vote): boolean => post !== undefined && dismissed.includes(post)
  const record = {
    ...review.record,
    approvals: approvals.map((approval) => (isDismissed(approval) ? { ...approval, paths: [] } : approval)),
  }
  const rights = await gatherRights(review, record, setting)
  if (!lgtm?.diff) return { ...review, record, rights }

  const isAuthor = [{ by: review.pull.author.login, at: 0 }, ...pushers].some(
    ({ by, at }) => sameLogin(by, lgtm.by) && at <= lgtm.at,
  )
  const isPermitted = rights.lgtm === 'allowed' || (rights.lgtm === 'if-named' && isNamedInOwners(lgtm.by, review))
  if (isPermitted && !isAuthor && !isDismissed(lgtm)) return { ...review, record, rights }
  return { ...review, record: { ...record, lgtm: { ...lgtm, diff: null } }, rights: { ...rights, lgtm: undefined } }
}
