import { MERGE_GATE } from '../core/check.js'
import { allOf, count } from '../core/text.js'
import type { InitNote } from './checkout.js'
import type { Survey } from './survey.js'
import { allowCommand, BLOCKED_EVENT, triggersOf } from './workflow.js'

/** What the new config turns on and leaves off, and what it could not take over. */
export function reportLines(survey: Survey): string[] {
  const { project, stale, paths, packages, notes, hasOwners, codeOwners } = survey
  const holding = notes.filter(({ holdsSweeps }) => holdsSweeps)
  const hasApiDocs = project.api.length > 0 && project.docs.length > 0
  const on = [
    'slash commands, and compatibility warnings on pull requests',
    `size labels, and ${count(paths.size, 'path label')}`,
    `the merge gate, which blocks nothing until branch protection requires ${MERGE_GATE}`,
    hasApiDocs && 'a notice when the API changes and its docs do not',
    project.oldestCluster && `checks against Kubernetes ${project.oldestCluster} and later`,
    packages.size > 0 && `versions and notes for ${count(packages.size, 'package')}: check release.packages`,
    stale?.isEnabled && 'daily sweeps, carried over from actions/stale',
  ]
  const off = [
    !hasApiDocs && 'notices about API docs: no API with docs was found',
    !project.oldestCluster && 'checks against your oldest cluster: set compatibility.kubernetes.oldest',
    !stale?.isEnabled && 'sweeps, which only preview: set lifecycle.enabled',
    'failing the check for a breaking change: set compatibility.enforce',
    hasOwners &&
      '/lgtm and /approve by your OWNERS files: set review.enabled, which also applies their labels directly',
    codeOwners.length > 0 && 'review by your code owners, with the Approve button: set review.enabled',
  ]
  return [
    ...section('On', on),
    ...section('Off', off),
    ...section('Code owners', codeOwners),
    ...section('Sweeps are off, since they might touch items that actions/stale spared', holding.map(located)),
    ...section('Changed or left behind', notes.filter(({ holdsSweeps }) => !holdsSweeps).map(located)),
    ...section('Next', nextSteps(survey)),
  ]
}

/** What a new workflow needs in a public repository, and costs in a private one. */
export function workflowLines(path: string, workflow: string): string[] {
  return [
    ...section('In a public repository', [
      `GitHub blocks ${BLOCKED_EVENT}, so pull requests wait for the hourly run.`,
      "To allow it for this workflow alone, an administrator runs this in the repository's directory:",
      allowCommand(path, triggersOf(workflow)),
    ]),
    ...section('In a private repository', [
      'Each run is billed as a minute or more. The schedules alone, at 25 runs a day, cost at least 750 minutes a month.',
    ]),
  ]
}

function nextSteps({ stale, hasLabeler }: Survey): string[] {
  const steps = ['Preview a sweep: plimsoll sweep OWNER/REPO']
  if (stale) {
    const when = stale.isEnabled ? 'Delete' : 'When you set lifecycle.enabled, delete'
    steps.push(`${when} ${allOf(stale.paths)}, or just the actions/stale steps, so that only one bot sweeps.`)
  }
  if (hasLabeler) steps.push('Remove actions/labeler, unless you need a rule that was left behind.')
  return [
    ...steps,
    'Commit both files to the default branch, then comment /plimsoll help on an issue.',
    `Once ${MERGE_GATE} has run on a pull request, make it a required status check.`,
  ]
}

function located({ path, line, text }: InitNote): string {
  return `${path}:${line}: ${text}`
}

function section(title: string, entries: readonly (string | false | undefined)[]): string[] {
  const lines = entries.filter(Boolean)
  return lines.length > 0 ? ['', `${title}:`, ...lines.map((line) => `  ${line}`)] : []
}
