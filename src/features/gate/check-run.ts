import { type CheckRun, MERGE_GATE, type Target } from '../../core/check.js'
import { messageOf, Postponed } from '../../core/errors.js'
import { allOf, code, shorten } from '../../core/text.js'
import type { OwnersProblem } from '../review/owners/ownership.js'
import type { Obstacle } from './requirements.js'

/** With the longest of them, still under GitHub's 65,535 bytes. */
const MOST_LISTED = 30

export interface GateVerdict {
  readonly obstacles: readonly Obstacle[]
  readonly breakage?: readonly OwnersProblem[]
}

/** Never `neutral`, which branch protection lets through. It names its pull request, since others may show it too. */
export function gateRun(target: Target, { obstacles, breakage = [] }: GateVerdict): CheckRun {
  const subject = target.subject.pull === undefined ? 'This merge group' : `#${target.subject.pull}`
  const briefs = [...new Set(obstacles.map(({ brief }) => brief))]
  const details = obstacles.slice(0, MOST_LISTED).map(({ detail }) => `- ${detail}`)
  const verdict =
    obstacles.length === 0
      ? ({ conclusion: 'success', title: 'Ready to merge', summary: `Nothing holds ${subject} back.` } as const)
      : ({
          conclusion: 'failure',
          title: shorten(`${subject} ${allOf(briefs)}`, 200),
          summary: `${subject} cannot merge yet.\n\n${details.join('\n')}`,
        } as const)
  const annotations = breakage
    .slice(0, MOST_LISTED)
    .map((problem) => ({ ...problem, level: 'failure', title: 'Broken OWNERS file' }) as const)
  return { name: MERGE_GATE, statusName: MERGE_GATE, ...target, ...verdict, annotations }
}

/** For `.catch`. Whatever goes wrong shuts the gate, since leaving it alone could leave it open. */
export function unjudged(error: unknown): GateVerdict & { readonly isUnjudged: true } {
  if (error instanceof Postponed) throw error
  const detail = `It could not be judged: ${code(messageOf(error), 500)}. Re-run this check to try again.`
  return { obstacles: [{ brief: 'could not be judged', detail }], isUnjudged: true }
}
