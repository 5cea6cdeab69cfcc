import { z } from 'zod'
import type { ChecksEvent, MergeGroupEvent, RerunEvent } from '../../core/event.js'
import type { Repo } from '../../core/item.js'
import type { Revisit } from '../../core/plan.js'
import { externalIdOf, subjectOf } from '../check-subject.js'
import { originOf, type WebhookPayload } from './envelope.js'

const suite = z.object({ head_sha: z.string() })
const run = suite.extend({ name: z.string(), external_id: z.string().nullable() })
const group = suite.extend({ head_ref: z.string(), base_sha: z.string(), base_ref: z.string() })

/** The queue's branch is `gh-readonly-queue/BASE/pr-NUMBER-SHA`. */
const QUEUED_PULL = /\/pr-(\d+)-[0-9a-f]+$/

function finished(payload: WebhookPayload, headSha: string): ChecksEvent {
  return { kind: 'checks', ...originOf(payload), headSha }
}

export function fromStatus(payload: WebhookPayload): ChecksEvent | undefined {
  const { sha, state, context } = z.object({ sha: z.string(), state: z.string(), context: z.string() }).parse(payload)
  return state === 'pending' || context.startsWith('plimsoll/') ? undefined : finished(payload, sha)
}

/** A workflow hears of other workflows only through this. */
export function fromWorkflowRun(payload: WebhookPayload, action: string): ChecksEvent | undefined {
  return action === 'completed' ? finished(payload, suite.parse(payload.workflow_run).head_sha) : undefined
}

export function fromCheckRun(payload: WebhookPayload, action: string): RerunEvent | ChecksEvent | undefined {
  if (action === 'completed') {
    const { head_sha, name } = run.pick({ head_sha: true, name: true }).parse(payload.check_run)
    return name.startsWith('plimsoll/') ? undefined : finished(payload, head_sha)
  }
  if (action !== 'rerequested') return undefined
  const { head_sha, name, external_id } = run.parse(payload.check_run)
  const subject = subjectOf(name, external_id)
  return (
    subject && {
      kind: 'rerun',
      ...originOf(payload),
      headSha: head_sha,
      subject,
      check: z.string().optional().parse(payload.only),
    }
  )
}

/** The `check_run` payload of a Re-run button, so that a revisit can wait its turn among the pull request's webhooks. */
export function rerunPayload({ number, check }: Revisit, repo: Repo, installation: number): string {
  return JSON.stringify({
    action: 'rerequested',
    check_run: { name: 'plimsoll/', head_sha: '', external_id: externalIdOf({ kind: 'pull', pull: number }) },
    repository: { name: repo.name, owner: { login: repo.owner } },
    installation: { id: installation },
    sender: { login: 'plimsoll', type: 'Bot' },
    only: check,
  })
}

export function fromCheckSuite(payload: WebhookPayload, action: string): RerunEvent | ChecksEvent | undefined {
  if (action === 'completed') return finished(payload, suite.parse(payload.check_suite).head_sha)
  if (action !== 'rerequested') return undefined
  return { kind: 'rerun', ...originOf(payload), headSha: suite.parse(payload.check_suite).head_sha }
}

export function fromMergeGroup(payload: WebhookPayload, action: string): MergeGroupEvent | undefined {
  if (action !== 'checks_requested') return undefined
  const { head_sha, head_ref, base_sha, base_ref } = group.parse(payload.merge_group)
  const pull = QUEUED_PULL.exec(head_ref)?.[1]
  return {
    kind: 'merge-group',
    ...originOf(payload),
    headSha: head_sha,
    baseSha: base_sha,
    baseRef: base_ref.replace(/^refs\/heads\//, ''),
    pull: pull === undefined ? undefined : Number(pull),
  }
}
