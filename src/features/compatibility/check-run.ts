import { type ConfigProblem, problemsAsMarkdown } from '../../config/problems.js'
import {
  type Annotation,
  type CheckRun,
  COMPATIBILITY_CHECK,
  COMPATIBILITY_STATUS,
  type Target,
} from '../../core/check.js'
import type { GitHubError } from '../../core/errors.js'
import { code } from '../../core/text.js'
import { reportAsMarkdown } from '../../policy/markdown.js'
import type { Finding } from '../../policy/report.js'
import { tally } from '../../policy/summary.js'
import { type Acceptance, acceptable, covered, isBreaking } from './acceptance.js'
import type { Assessment } from './assess.js'
import { acceptedNote } from './comment.js'

/** Under GitHub's 65,535, with room for our own words. */
const SUMMARY_BYTES = 60_000
/** Each fifty cost a write. The summary says how many findings there are in all. */
const MAX_ANNOTATIONS = 1000

export function compatibilityRun(
  target: Target,
  verdict: Pick<CheckRun, 'conclusion' | 'title' | 'summary'> &
    Partial<Pick<CheckRun, 'annotations' | 'statusName' | 'result'>>,
): CheckRun {
  return { name: COMPATIBILITY_CHECK, ...target, annotations: [], ...verdict }
}

export function assessedRun(
  target: Target,
  { report, enforce }: Assessment,
  acceptance: Acceptance | undefined,
): CheckRun {
  const isClean = report.findings.length === 0 && report.skipped.length === 0
  const accepted = covered(report, acceptance)
  const outstanding = acceptable(report).filter((entry) => !accepted.has(entry))
  const note = acceptedNote(report, acceptance)
  return compatibilityRun(target, {
    conclusion: isClean ? 'success' : enforce && outstanding.length > 0 ? 'failure' : 'neutral',
    title: tally(report).replace(/\.$/, note && outstanding.length === 0 ? ', accepted' : ''),
    summary: [note, reportAsMarkdown(report, { limit: SUMMARY_BYTES })].filter(Boolean).join('\n\n'),
    statusName: enforce ? COMPATIBILITY_STATUS : undefined,
    result: { findings: report.findings, skipped: report.skipped },
    annotations: report.findings
      .slice(0, MAX_ANNOTATIONS)
      .map((finding) => annotation(finding, enforce, accepted.has(finding))),
  })
}

export function unreadRun(target: Target, enforce: boolean, error: GitHubError): CheckRun {
  return compatibilityRun(provisional(target), {
    statusName: enforce ? COMPATIBILITY_STATUS : undefined,
    conclusion: enforce ? 'failure' : 'neutral',
    title: 'Not checked: GitHub could not be read',
    summary: `${code(error.message, 500)}\n\nRe-run this check to try again.`,
  })
}

export function misconfiguredRun(target: Target, problems: readonly ConfigProblem[]): CheckRun {
  return compatibilityRun(provisional(target), {
    // Whether the config asks for `enforce` cannot be known.
    statusName: COMPATIBILITY_STATUS,
    conclusion: 'failure',
    title: 'Not checked: the config is invalid',
    summary: `Repair the config on the default branch, then re-run this check.\n\n${problemsAsMarkdown(problems)}`,
  })
}

/** A verdict that rests on nothing is out of date from the start, so that a scheduled run tries again. */
function provisional(target: Target): Target {
  const { subject } = target
  return subject.kind === 'pull' ? { ...target, subject: { ...subject, inputsHash: undefined } } : target
}

function annotation(finding: Finding, enforce: boolean, accepted: boolean): Annotation {
  const { rule, severity, path, line, message, advice } = finding
  const level = isBreaking(finding) && !accepted ? (enforce ? 'failure' : 'warning') : 'notice'
  return {
    path,
    line,
    level,
    title: `${accepted ? 'accepted' : severity}: ${rule}`,
    message: `${message}\n\n${advice}`,
  }
}
