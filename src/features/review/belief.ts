import { type Actor, atLeast, isActions, sameLogin } from '../../core/actor.js'
import { APPROVED, LGTM } from '../../core/labels.js'
import { markerOf } from '../../core/marker.js'
import { permissionFor } from '../commands/permission.js'
import { type Setting, writerOf } from '../commands/records.js'
import { isAmong } from '../standing.js'
import { type Approval, type ReviewRecord, type Say, unpacked } from './record.js'
import { isNamedInOwners, type Review } from './review.js'

export const LGTM_COMMAND = { name: 'lgtm', audience: ['write'] } as const
export const APPROVE_COMMAND = { name: 'approve', audience: ['anyone'] } as const

/** What of the status comment's record can be believed. A marker grants nothing by itself. */
export async function believedRecord(review: Review, setting: Setting): Promise<ReviewRecord | undefined> {
  const { comment, pull } = review
  if (!comment || !sameLogin(comment.lastWriter.login, setting.self)) return undefined
  const record = unpacked(markerOf(comment.body)?.fields.record ?? '')
  if (!record) return undefined
  if (record.base !== pull.baseRef) return { base: pull.baseRef, approvals: [], labels: record.labels }
  if (!isActions(setting.self)) return record

  // Any writer's workflow can post under this login, so each deed must still be there, from someone who may do it.
  const approvals: Approval[] = []
  for (const approval of record.approvals) {
    if (approval.paths.length === 0 || (await isApprovalReal(approval, setting))) approvals.push(approval)
  }
  const isLgtmKept = !record.lgtm?.diff || (await isLgtmReal(record.lgtm, review, setting))
  return { ...record, approvals, lgtm: isLgtmKept ? record.lgtm : undefined }
}

async function isLgtmReal(lgtm: Say, review: Review, setting: Setting): Promise<boolean> {
  const { config, item } = setting
  const actor = await doerOf(lgtm, LGTM_COMMAND.name, LGTM, setting)
  if (!actor || sameLogin(actor.login, item.author.login)) return false
  const permission = permissionFor(LGTM_COMMAND, config)
  if (permission === LGTM_COMMAND && isNamedInOwners(actor.login, review)) return true
  return isAmong(actor, permission.audience, setting)
}

async function isApprovalReal(approval: Approval, setting: Setting): Promise<boolean> {
  const { config, reader, item } = setting
  const actor = await doerOf(approval, APPROVE_COMMAND.name, APPROVED, setting)
  if (!actor || (approval.isWriter && !atLeast(await reader.roleOf(actor.login), 'write'))) return false
  return isAmong(actor, permissionFor(APPROVE_COMMAND, config).audience, { ...setting, author: item.author })
}

async function doerOf({ by, post }: Say, command: string, label: string, setting: Setting): Promise<Actor | undefined> {
  if (post !== undefined) return writerOf(by, ({ name, args }) => name === command && !/^cancel/i.test(args), setting)
  const events = await setting.reader.labelEvents(setting.item.number)
  return events.find(
    (event) => event.added && sameLogin(event.actor.login, by) && setting.config.labelNames.has([event.label], label),
  )?.actor
}
