import { type CheckRun, MERGE_GATE, type Target } from '../../core/check.js'
import { messageOf, Postponed } from '../../core/errors.js'
import { allOf, code, shorten } from '../../core/text.js'
import type { OwnersProblem } from '../review/owners/fields.js'
import type { UnmetRequirement } from './requirements.js'

/** With the longest of them, still under GitHub's 65,535 bytes. */
const MAX_LISTED = 30

export interface GateVerdict {
  readonly unmet: readonly UnmetRequirement[]
  readonly ownersProblems?: readonly OwnersProblem[]
  /** A verdict without one is out of date from the start, so that a scheduled run tries again. */
  readonly inputsHash?: string
}

/** Never `neutral`, which branch protection lets through. It names its pull request, since others may show it too. */
export function gateRun(target: Target, { unmet, ownersProblems = [] }: GateVerdict): CheckRun {
  const subject = target.subject.pull === undefined ? 'This merge group' : `#${target.subject.pull}`
  const briefs = [...new Set(unmet.map(({ brief }) => brief))]
  const details = unmet.slice(0, MAX_LISTED).map(({ detail }) => `- ${detail}`)
  const verdict =
    unmet.length === 0
      ? ({ conclusion: 'success', title: 'Ready to merge', summary: `Nothing holds ${subject} back.` } as const)
      : ({
          conclusion: 'failure',
          title: shorten(`${subject} ${allOf(briefs)}`, 200),
          summary: `${subject} cannot merge yet.\n\n${details.join('\n')}`,
        } as const)
  const annotations = ownersProblems
    .slice(0, MAX_LISTED)
    .map((problem) => ({ ...problem, level: 'failure', title: 'Broken OWNERS file' }) as const)
  return { name: MERGE_GATE, statusName: MERGE_GATE, ...target, ...verdict, annotations }
}

/** For `.catch`. Whatever goes wrong fails the gate, since leaving it alone could leave it passing. */
export function failedVerdict(error: unknown): GateVerdict {
  if (error instanceof Postponed) throw error
  const detail = `It could not be judged: ${code(messageOf(error), 500)}. Re-run this check to try again.`
  return { unmet: [{ brief: 'could not be judged', detail }] }
}
