import type { PickOutcome } from '../../core/cherry-pick.js'
import { allOf, code } from '../../core/text.js'
import type { Applied } from '../../framework/executor.js'

/** A write in a few words of Markdown, or '' for none. With no default, a new kind must be worded before it compiles. */
export function describe(applied: Applied): string {
  switch (applied.kind) {
    case 'labels':
      return changes(['added', applied.add], ['took off', applied.remove])
    case 'create-label':
      return `created the label ${code(applied.name)}`
    case 'people':
      return applied.roster === 'assignees'
        ? changes(['assigned', applied.add], ['unassigned', applied.remove])
        : changes(['requested a review from', applied.add], ['withdrew the review request to', applied.remove])
    case 'title':
      return `set the title to ${code(applied.title, 256)}`
    case 'milestone':
      return applied.milestone ? `set the milestone ${code(applied.milestone.title)}` : 'cleared the milestone'
    case 'close':
      return 'closed'
    case 'reopen':
      return 'reopened'
    case 'comment':
      return 'commented'
    case 'edit-comment':
      return 'updated its comment'
    case 'check':
      return `${applied.run.name} is ${applied.run.conclusion}`
    case 'status':
      return `set the commit status ${applied.name} to ${applied.conclusion === 'failure' ? 'failure' : 'success'}`
    case 'picked':
      return `the cherry-pick to ${code(applied.target)} ${describePick(applied.outcome)}`
    case 'merged':
      return { merged: 'merged', queued: 'added it to the merge queue', unknown: 'asked for a merge' }[applied.outcome]
    case 'dequeue':
      return 'took it out of the merge queue'
    case 'log':
      return `${applied.message}: ${code(Object.values(applied.fields).join(', '))}`
    // These write nothing, or are told of by their parts.
    case 'cherry-pick':
    case 'merge':
    case 'confirm-head':
    case 'restart-jobs':
    case 'revisit':
    case 'sequence':
      return ''
  }
}

function changes(...lists: readonly (readonly [verb: string, names: readonly string[]])[]): string {
  return lists
    .filter(([, names]) => names.length > 0)
    .map(([verb, names]) => `${verb} ${allOf(names.map((name) => code(name)))}`)
    .join('; ')
}

function describePick(outcome: PickOutcome): string {
  switch (outcome.kind) {
    case 'pull':
      return `is #${outcome.pull.number}`
    case 'conflict':
      return 'has conflicts'
    case 'empty':
      return 'would change nothing'
    case 'taken':
      return `needs the branch ${code(outcome.branch)}, which holds other work`
    case 'forbidden':
      return `lacks the permission ${outcome.lacks}`
  }
}
