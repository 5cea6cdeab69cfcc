import type { Config } from '../../config/schema.js'
import type { Target } from '../../core/check.js'
import { GitHubError } from '../../core/errors.js'
import type { Comment, Pull } from '../../core/item.js'
import { SKEW_ACCEPTED, SKEW_BREAKING, SKEW_NOTICE } from '../../core/labels.js'
import { marked } from '../../core/marker.js'
import type { Effect, Plan } from '../../core/plan.js'
import type { Inspection } from '../../policy/report.js'
import { type Acceptance, accept, COMMENT_KIND, covered, isBreaking, type PastVerdict } from './acceptance.js'
import type { Assessment } from './assess.js'
import { assessedRun, compatibilityRun, unreadRun } from './check-run.js'
import { commentBody } from './comment.js'
import { compatibilityInputsHash, withReleases } from './pull-to-check.js'

const SKEW_LABELS = [SKEW_BREAKING, SKEW_NOTICE, SKEW_ACCEPTED]

export interface CompatibilityFacts {
  readonly target: Target
  readonly pull: Pull
  readonly enforce: boolean
  /** Undefined where the base branch has the check off. */
  readonly assessment: Assessment | GitHubError | undefined
  readonly past: PastVerdict | GitHubError
  readonly labels: readonly string[]
  /** Whether a release note is required, and the pull request says that it needs none. */
  readonly saysNone: boolean
  /** Set when this run's post accepts the findings. */
  readonly accepting?: Pick<Acceptance, 'by' | 'reason' | 'post'>
}

/** The check goes last: whoever waits for it then finds the labels and the comment up to date. */
export function decideCompatibility(facts: CompatibilityFacts, config: Config): Plan {
  const { target, pull, assessment, accepting } = facts
  const unread = (error: GitHubError): Plan => [{ kind: 'check', run: unreadRun(target, facts.enforce, error) }]
  if (assessment instanceof GitHubError) return unread(assessment)
  // Without the comments there is no telling whether the acceptance that the label speaks of still holds.
  if (facts.past instanceof GitHubError && config.labelNames.has(facts.labels, SKEW_ACCEPTED)) return unread(facts.past)
  const past = facts.past instanceof GitHubError ? undefined : facts.past
  if (!assessment) return withdrawal(facts, past?.comment, config)

  const { report } = assessment
  const acceptance = accepting ? accept(report, { ...accepting, trunk: pull.trunk }) : past?.acceptance
  const labels = labelPlan(labelFor(report, acceptance), facts.labels, config)
  const comment = past ? commentPlan(report, acceptance, past, facts.saysNone, config) : []
  const subject = {
    kind: 'pull',
    pull: pull.number,
    inputsHash: withReleases(compatibilityInputsHash(pull, config, acceptance), report.releasesHash),
  } as const
  const check: Effect = { kind: 'check', run: assessedRun({ ...target, subject }, assessment, acceptance) }

  // An acceptance that was not recorded must not pass the check.
  return accepting
    ? ifCurrent(pull, [...comment, check, ...labels])
    : [...ifCurrent(pull, [...labels, ...comment]), check]
}

/** A check belongs to its commit, but labels and the comment belong to whichever head is the newest. */
export function ifCurrent({ headSha, baseRef }: Pick<Pull, 'headSha' | 'baseRef'>, effects: Plan): Plan {
  return effects.length === 0
    ? []
    : [{ kind: 'sequence', effects: [{ kind: 'confirm-head', headSha, baseRef }, ...effects] }]
}

/** Takes back what was said while the pull request had another base, or the check was on. */
function withdrawal({ target, labels }: CompatibilityFacts, comment: Comment | undefined, config: Config): Plan {
  const summary = 'Compatibility checks are off for this base branch.'
  return [
    ...labelPlan(undefined, labels, config),
    ...(comment ? [{ kind: 'edit-comment', id: comment.id, body: marked(COMMENT_KIND, {}, summary) } as const] : []),
    { kind: 'check', run: compatibilityRun(target, { conclusion: 'neutral', title: 'Not checked', summary }) },
  ]
}

function labelFor(report: Inspection, acceptance: Acceptance | undefined): string | undefined {
  const accepted = covered(report, acceptance)
  if (report.findings.some((finding) => isBreaking(finding) && !accepted.has(finding))) return SKEW_BREAKING
  if (accepted.size > 0) return SKEW_ACCEPTED
  return report.findings.length > 0 ? SKEW_NOTICE : undefined
}

function labelPlan(wanted: string | undefined, present: readonly string[], { labelNames }: Config): Plan {
  const add = SKEW_LABELS.filter((label) => label === wanted && !labelNames.has(present, label))
  const remove = SKEW_LABELS.filter((label) => label !== wanted && labelNames.has(present, label))
  return add.length + remove.length > 0 ? [{ kind: 'labels', add, remove }] : []
}

export function commentPlan(
  report: Inspection,
  acceptance: Acceptance | undefined,
  past: PastVerdict,
  saysNone: boolean,
  config: Config,
): Plan {
  const { comment } = past
  if (!comment && !acceptance && !report.findings.some(isBreaking)) return []
  const body = commentBody(report, acceptance, saysNone, config)
  if (!comment) return [{ kind: 'comment', body }]
  // A record that is not believed is written over even with the same words, to make it ours again.
  const isCurrent = comment.body.trim() === body.trim() && Boolean(past.acceptance) === Boolean(acceptance)
  return isCurrent ? [] : [{ kind: 'edit-comment', id: comment.id, body }]
}
