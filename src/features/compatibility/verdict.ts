import type { Config } from '../../config/schema.js'
import type { Target } from '../../core/check.js'
import { GitHubError } from '../../core/errors.js'
import { SKEW_ACCEPTED, SKEW_BREAKING, SKEW_NOTICE } from '../../core/labels.js'
import type { Effect, Plan } from '../../core/plan.js'
import type { Report } from '../../policy/report.js'
import { type Acceptance, accept, acceptable, isAccepted, isBreaking, type PastVerdict } from './acceptance.js'
import type { Assessment } from './assess.js'
import { assessedRun, unreadRun } from './check-run.js'
import { commentBody } from './comment.js'

const SKEW_LABELS = [SKEW_BREAKING, SKEW_NOTICE, SKEW_ACCEPTED]

export interface CompatibilityFacts {
  readonly target: Target
  readonly baseRef: string
  readonly enforce: boolean
  readonly assessment: Assessment | GitHubError
  /** Undefined if the comments could not be read. */
  readonly past: PastVerdict | undefined
  readonly labels: readonly string[]
  /** Set when this run's post accepts the findings. */
  readonly accepting?: { readonly by: string; readonly reason: string }
}

/** The check goes last: whoever waits for it then finds the labels and the comment up to date. */
export function decideCompatibility(facts: CompatibilityFacts, config: Config): Plan {
  const { target, baseRef, assessment, past, accepting } = facts
  if (assessment instanceof GitHubError) return [{ kind: 'check', run: unreadRun(target, facts.enforce, assessment) }]

  const { report } = assessment
  const acceptance = accepting ? accept(report, accepting.by, accepting.reason) : past?.acceptance
  const labels = labelPlan(labelFor(report, acceptance), facts.labels, config)
  const comment = past ? commentPlan(report, acceptance, past, config) : []
  const check: Effect = { kind: 'check', run: assessedRun(target, assessment, acceptance) }
  // A check belongs to its commit, but labels and the comment belong to whichever head is the newest.
  const ifCurrent = (...effects: Effect[]): Plan =>
    effects.length === 0
      ? []
      : [{ kind: 'sequence', effects: [{ kind: 'confirm-head', headSha: target.headSha, baseRef }, ...effects] }]

  // An acceptance that was not recorded must not pass the check.
  return accepting ? ifCurrent(...comment, check, ...labels) : [...ifCurrent(...labels, ...comment), check]
}

function labelFor(report: Report, acceptance: Acceptance | undefined): string | undefined {
  if (report.findings.some((finding) => isBreaking(finding) && !isAccepted(finding, acceptance))) return SKEW_BREAKING
  if (acceptable(report).some((entry) => isAccepted(entry, acceptance))) return SKEW_ACCEPTED
  return report.findings.length > 0 ? SKEW_NOTICE : undefined
}

function labelPlan(wanted: string | undefined, present: readonly string[], { labelNames }: Config): Plan {
  const add = SKEW_LABELS.filter((label) => label === wanted && !labelNames.has(present, label))
  const remove = SKEW_LABELS.filter((label) => label !== wanted && labelNames.has(present, label))
  return add.length + remove.length > 0 ? [{ kind: 'labels', add, remove }] : []
}

function commentPlan(report: Report, acceptance: Acceptance | undefined, past: PastVerdict, config: Config): Plan {
  const { comment } = past
  if (!comment && !acceptance && !report.findings.some(isBreaking)) return []
  const body = commentBody(report, acceptance, config)
  if (!comment) return [{ kind: 'comment', body }]
  // A record that is not believed is written over even with the same words, to make it ours again.
  const isCurrent = comment.body.trim() === body.trim() && Boolean(past.acceptance) === Boolean(acceptance)
  return isCurrent ? [] : [{ kind: 'edit-comment', id: comment.id, body }]
}
