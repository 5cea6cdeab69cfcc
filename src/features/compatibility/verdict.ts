import type { Config } from '../../config/schema.js'
import { GitHubError } from '../../core/errors.js'
import type { Comment } from '../../core/item.js'
import { SKEW_BREAKING, SKEW_NOTICE } from '../../core/labels.js'
import { marked } from '../../core/marker.js'
import type { Annotation, CheckRun, Plan } from '../../core/plan.js'
import { code } from '../../core/text.js'
import { reportAsMarkdown } from '../../policy/markdown.js'
import type { Finding, Report } from '../../policy/report.js'
import { tally } from '../../policy/summary.js'

export const CHECK_NAME = 'plimsoll/compatibility'
export const COMMENT_KIND = 'compatibility'

/** Under GitHub's 65,535 for a summary and for a comment, with room for our own words. */
const REPORT_BYTES = 60_000

export interface CompatibilityFacts {
  readonly headSha: string
  readonly report: Report | GitHubError
  readonly enforce: boolean
  readonly labels: readonly string[]
  /** Our comment from an earlier push. */
  readonly comment: Comment | undefined | 'unknown'
}

type Checked = CompatibilityFacts & { readonly report: Report }

export function isBreaking(finding: Finding): boolean {
  return finding.severity === 'breaking'
}

/** The check goes last: whoever waits for it then finds the labels and the comment up to date. */
export function decideCompatibility(facts: CompatibilityFacts, config: Config): Plan {
  const { report } = facts
  if (report instanceof GitHubError) return [{ kind: 'check', run: unreadRun(facts, report) }]
  const checked = { ...facts, report }
  return [...labelPlan(checked, config), ...commentPlan(checked), { kind: 'check', run: checkRun(checked) }]
}

function unreadRun({ headSha, enforce }: CompatibilityFacts, error: GitHubError): CheckRun {
  return {
    name: CHECK_NAME,
    headSha,
    conclusion: enforce ? 'failure' : 'neutral',
    title: 'Not checked: the change could not be read',
    summary: code(error.message, 500),
    annotations: [],
  }
}

function labelPlan({ report, labels }: Checked, { labelNames }: Config): Plan {
  const wanted = report.findings.some(isBreaking) ? [SKEW_BREAKING] : report.findings.length > 0 ? [SKEW_NOTICE] : []
  const add = wanted.filter((label) => !labelNames.has(labels, label))
  const remove = [SKEW_BREAKING, SKEW_NOTICE].filter(
    (label) => !wanted.includes(label) && labelNames.has(labels, label),
  )
  return add.length + remove.length > 0 ? [{ kind: 'labels', add, remove }] : []
}

function commentPlan({ report, comment }: Checked): Plan {
  const isWarning = report.findings.some(isBreaking)
  if (comment === 'unknown' || (!isWarning && !comment)) return []
  const body = marked(COMMENT_KIND, {}, isWarning ? warning(report) : allClear(report))
  if (!comment) return [{ kind: 'comment', body }]
  return comment.body.trim() === body.trim() ? [] : [{ kind: 'edit-comment', id: comment.id, body }]
}

function warning(report: Report): string {
  const details = reportAsMarkdown(report, { limit: REPORT_BYTES })
  return `**This pull request may break users on other versions.** ${details}\nThis comment is updated on each push.`
}

function allClear({ skipped }: Report): string {
  return skipped.length > 0
    ? `No breaking change is found any more, but some files could not be read: see the \`${CHECK_NAME}\` check.`
    : 'The breaking changes that were reported here are gone.'
}

function checkRun({ headSha, report, enforce }: Checked): CheckRun {
  const isClean = report.findings.length === 0 && report.skipped.length === 0
  const isBlocked = enforce && (report.findings.some(isBreaking) || report.skipped.length > 0)
  return {
    name: CHECK_NAME,
    headSha,
    conclusion: isClean ? 'success' : isBlocked ? 'failure' : 'neutral',
    title: tally(report).replace(/\.$/, ''),
    summary: reportAsMarkdown(report, { limit: REPORT_BYTES }),
    annotations: report.findings.map((finding) => annotation(finding, enforce)),
  }
}

function annotation(finding: Finding, enforce: boolean): Annotation {
  const { rule, severity, path, line, message, advice } = finding
  const level = isBreaking(finding) ? (enforce ? 'failure' : 'warning') : 'notice'
  return { path, line, level, title: `${severity}: ${rule}`, message: `${message}\n\n${advice}` }
}
