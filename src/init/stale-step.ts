import { lifecycleSection } from '../config/lifecycle.js'
import { FROZEN, ROTTEN } from '../core/labels.js'
import { nodeAt, scalarAt } from '../policy/formats/yaml.js'
import { type InitNote, isLabelName } from './checkout.js'
import { StaleInputs } from './stale-inputs.js'
import type { WorkflowStep } from './steps.js'

export const USUAL_LABEL = 'Stale'

/** What one step does to issues, or to pull requests. */
export interface StaleSettings {
  readonly step: WorkflowStep
  readonly label: string
  readonly staleAfter: number | false
  readonly closeAfter: number | false
  readonly only: { readonly labels: string[]; readonly anyLabels: string[] }
  readonly exempt: {
    readonly labels: string[]
    readonly milestones: boolean
    readonly assignees: boolean
    readonly drafts: boolean
  }
  readonly messages: { readonly stale: string | undefined; readonly close: string | undefined }
}

const OFF = /^false$/i

/** Inputs with no counterpart: why, the value that needs no word, and whether the input narrows a sweep. */
const LEFT_BEHIND: readonly (readonly [names: string, why: string, usual?: RegExp | undefined, narrows?: true])[] = [
  ['start-date', 'Plimsoll sweeps items of any age', undefined, true],
  ['only-issue-types', 'Plimsoll sweeps issues of every type', undefined, true],
  ['include-only-assigned', 'Plimsoll sweeps unassigned items too', OFF, true],
  ['debug-only', 'Plimsoll previews until lifecycle.enabled is set', OFF, true],
  ['delete-branch', 'Plimsoll deletes no branch', OFF],
  ['close-issue-label close-pr-label', 'Plimsoll adds no label on closing'],
  ['close-issue-reason', 'Plimsoll closes an issue as not planned', /^not_planned$/],
  ['ignore-updates ignore-issue-updates ignore-pr-updates', 'Plimsoll counts from the last activity', OFF],
  [
    'remove-stale-when-updated remove-issue-stale-when-updated remove-pr-stale-when-updated',
    'activity always takes the label off',
    /^true$/i,
  ],
  [
    'labels-to-remove-when-stale labels-to-add-when-unstale labels-to-remove-when-unstale',
    'a sweep changes no other label',
  ],
  ['skip-stale-issue-message skip-stale-pr-message', 'every step comes with a comment', OFF],
  ['operations-per-run', 'lifecycle.limit counts items instead, 50 a sweep'],
  ['sort-by ascending', 'the item that has waited longest goes first'],
  ['enable-statistics', 'every sweep prints its totals', /^true$/i],
  ['repo-token', 'the new workflow uses its own token', /^\$\{\{\s*(secrets\.GITHUB_TOKEN|github\.token)\s*\}\}$/i],
]

/** Such a condition only keeps the workflow from running in forks. */
const NOT_IN_FORKS = /^(\$\{\{)?\s*github\.repository(_owner)?\s*==\s*'[^']*'\s*(\}\})?$/

/** A kind of item that the step neither marks nor closes has no sweep. */
export function readStaleStep(
  step: WorkflowStep,
  notes: InitNote[],
): Record<'issues' | 'pulls', StaleSettings | undefined> {
  const inputs = new StaleInputs(step, notes)
  // Such a version skipped a kind of item that had no stale message.
  const needsMessage = isBeforeVersion4(step)
  const [issues, pulls] = (['issue', 'pr'] as const).map((kind) => {
    const sweep = readSweep(step, inputs, kind)
    if (!sweep.staleAfter && !sweep.closeAfter) return undefined
    const message = `stale-${kind}-message`
    if (needsMessage === false || inputs.differs(message)) return sweep
    if (needsMessage === undefined) {
      inputs.note(
        'actions/stale',
        'is pinned to a commit that is no release before version 4, and is read as a later one',
      )
      return sweep
    }
    inputs.note(message, 'is not set, so this version of actions/stale left such items alone, as Plimsoll will')
    return undefined
  })
  for (const [names, why, usual, narrows] of LEFT_BEHIND) {
    for (const name of names.split(' ')) {
      if (inputs.differs(name, usual)) inputs.note(name, `is not carried over: ${why}`, narrows)
    }
  }
  for (const name of inputs.unasked()) inputs.hold(name, 'is not an input that Plimsoll knows, and may spare items')

  if (!nodeAt(step.workflow, 'on', 'schedule')) inputs.hold('actions/stale', 'runs on no schedule here')
  for (const condition of [scalarAt(step.job, 'if'), scalarAt(step.node, 'if')]) {
    if (!condition || NOT_IN_FORKS.test(condition.text.trim())) continue
    notes.push({ path: step.path, line: condition.line, text: 'this condition is not carried over', holdsSweeps: true })
  }
  return { issues, pulls }
}

function readSweep(step: WorkflowStep, inputs: StaleInputs, kind: 'issue' | 'pr'): StaleSettings {
  const choose = (pattern: string): string => inputs.choose(pattern.replace('*', kind), pattern.replace('*-', ''))

  const someMilestones = choose('exempt-*-milestones')
  if (inputs.differs(someMilestones)) inputs.note(someMilestones, 'now spares every item that has a milestone')

  const someAssignees = choose('exempt-*-assignees')
  if (inputs.differs(someAssignees)) inputs.note(someAssignees, 'now spares every assigned item')

  const allLabels = choose('only-*-labels')
  if (/(^|,)\s*(,|$)/.test(inputs.text(allLabels) ?? 'unset')) {
    inputs.hold(allLabels, 'has a stray comma, with which no item matched')
  }

  return {
    step,
    label: readLabel(inputs, `stale-${kind}-label`),
    staleAfter: inputs.days(choose('days-before-*-stale'), 60, Math.ceil),
    // actions/stale drops this one's fraction.
    closeAfter: inputs.days(choose('days-before-*-close'), 7, Math.trunc),
    only: { labels: inputs.labels(allLabels), anyLabels: inputs.labels(choose('any-of-*-labels')) },
    exempt: {
      labels: inputs.labels(`exempt-${kind}-labels`),
      milestones: inputs.isOn(choose('exempt-all-*-milestones')) || inputs.differs(someMilestones),
      assignees: inputs.isOn(choose('exempt-all-*-assignees')) || inputs.differs(someAssignees),
      drafts: kind === 'pr' && inputs.isOn('exempt-draft-pr'),
    },
    messages: {
      stale: readMessage(inputs, `stale-${kind}-message`),
      close: readMessage(inputs, `close-${kind}-message`),
    },
  }
}

function readLabel(inputs: StaleInputs, name: string): string {
  const label = inputs.text(name) ?? USUAL_LABEL
  if (isLabelName(label) && ![ROTTEN, FROZEN].includes(label.toLowerCase())) return label
  inputs.hold(name, `is not carried over: "${label}" cannot be Plimsoll's stale label`)
  return USUAL_LABEL
}

function readMessage(inputs: StaleInputs, name: string): string | undefined {
  const message = inputs.text(name, { decidesWhatIsSwept: false })
  const [problem] = lifecycleSection.safeParse({ messages: { stale: message } }).error?.issues ?? []
  if (!problem) return message
  inputs.note(name, `is not carried over: it ${problem.message}`)
  return undefined
}

/** The commits and annotated tags of actions/stale's releases 1.0.0 to 3.0.19. */
const BEFORE_VERSION_4 = `
  0649bd8 12a070b 1849651 19f4e99 1e5e734 3250717 39d106a 3b3c3f0 44f9eae 5ce6b77 71d46bf 8656146 87c2b79 96a48c5
  96b682d 98ed4cb 996798e 9d6f465 a23bda3 af40726 b6f9559 c201d45 cc7f350 ccf6390 d746811 db0a205 e169e4e e611bf9
  e976731 f6b1c03`
  .trim()
  .split(/\s+/)

/** As in `@v3`, `@releases/v1`, `# v3.0.19`, `# tag=v3.0.19`, `# pin@v3` and `# 3.0.19`. */
const MAJOR = /(?:^|[\s@=/#(])(?:v(\d+)\b|(\d+)\.\d)/i

/** Undefined for a hash that is no old release's, and has no comment to give its version. */
function isBeforeVersion4({ node, lines }: WorkflowStep): boolean | undefined {
  const uses = scalarAt(node, 'uses')
  const ref = uses?.text.trim().split('@')[1]?.toLowerCase() ?? ''
  const isHash = /^[\da-f]{7,40}$/.test(ref)
  if (isHash && BEFORE_VERSION_4.includes(ref.slice(0, 7))) return true
  const comment = /\s(#.*)/.exec(lines[(uses?.line ?? 0) - 1] ?? '')?.[1] ?? ''
  const [, tagged, bare] = MAJOR.exec(isHash ? comment : ref) ?? []
  const major = tagged ?? bare
  if (major === undefined) return isHash ? undefined : false
  return Number(major) < 4
}
