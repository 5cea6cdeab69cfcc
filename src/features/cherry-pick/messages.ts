import type { TokenKind } from '../../core/actor.js'
import type { CherryPickEffect, PickOutcome } from '../../core/cherry-pick.js'
import { allOf, code } from '../../core/text.js'
import { MAX_BRANCHES } from './requests.js'
import type { Picks } from './series.js'

type Lack = Extract<PickOutcome, { kind: 'forbidden' }>['lacks']

const appGrant = (permission: string): string =>
  `The App's owner can set **${permission}** to **Read and write** under its **Permissions & events**, and an admin of this account then accepts the change on the App's installation.`

const TOKEN_GRANT = "Grant that to the token in the Action's `token` input."

const ALLOW_PULLS =
  'An admin can turn on **Allow GitHub Actions to create and approve pull requests** under **Settings → Actions → General**.'

const NEEDS: Record<Lack, { readonly what: string; readonly app: string; readonly action: string }> = {
  contents: {
    what: 'needs `contents: write`',
    app: appGrant('Contents'),
    action: `Add it to the workflow's \`permissions\`. Workflows must also be allowed to open pull requests. ${ALLOW_PULLS}`,
  },
  workflows: {
    what: 'changes a workflow file, which needs `workflows: write`',
    app: appGrant('Workflows'),
    action: "A workflow's own token can never have that, so set the Action's `token` input to one that does.",
  },
  'pull-creation': { what: 'needs the right to open a pull request', app: ALLOW_PULLS, action: ALLOW_PULLS },
}

const listed = (targets: readonly string[]): string => allOf(targets.map((target) => code(target)))
const again = (target: string): string => `say ${code(`/cherry-pick ${target}`, 250)} again`

export const TOO_MANY = `At most ${MAX_BRANCHES} branches are picked at a time.`

export const PROMISE = 'Once this merges, I will cherry-pick it to'

export function promised(targets: readonly string[]): string {
  return `${PROMISE} ${listed(targets)}.`
}

/** A burndown looks for these words in old replies too, so they must not change. */
export function alreadyThere(target: string): string {
  return `${code(target)} already has this change, so there is nothing to pick.`
}

export function editedRequestMessage(targets: readonly string[]): string {
  return `The request for ${listed(targets)} does not count, because someone other than its author edited that post. Ask in a new comment.`
}

export function tooManyMessage(targets: readonly string[]): string {
  return `${TOO_MANY} Ask again for ${listed(targets)}.`
}

export function failed(targets: readonly string[], cause: string): string {
  return `The cherry-pick to ${listed(targets)} failed: ${code(cause, 300)}. Ask again to retry.`
}

export function outcomeMessage(
  outcome: PickOutcome,
  pick: CherryPickEffect,
  picks: Picks,
  tokenKind: TokenKind,
): string {
  const subject = `The cherry-pick to ${code(pick.target)}`
  switch (outcome.kind) {
    case 'pull':
      return `${subject} is #${outcome.pull.number}${outcome.pull.state === 'merged' ? ', which has merged' : ''}.`
    case 'empty':
      return alreadyThere(pick.target)
    case 'conflict':
      return `${subject} has conflicts. To make it by hand:\n\n${byHand(pick, picks)}`
    case 'taken':
      return `${subject} needs the branch ${code(outcome.branch, 255)}, which holds someone else's commits, so I left it alone. Rename or delete it, then ${again(pick.target)}.`
    case 'forbidden': {
      const { what, app, action } = NEEDS[outcome.lacks]
      const grant = { workflow: action, app, user: TOKEN_GRANT }[tokenKind]
      return `${subject} ${what}. ${grant} Then ${again(pick.target)}, or make it by hand:\n\n${byHand(pick, picks)}`
    }
  }
}

/** A branch's name may hold `$`, `;`, quotes and backticks. */
export function shellWord(word: string): string {
  return /^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`
}

function byHand({ target, branch }: CherryPickEffect, { revisions }: Picks): string {
  return [
    '```sh',
    'git fetch origin',
    `git switch --no-track -c ${shellWord(branch)} ${shellWord(`origin/${target}`)}`,
    `git cherry-pick -x ${revisions}`,
    '# After a conflict: mend the files, git add them, and git cherry-pick --continue',
    `git push -u origin ${shellWord(branch)}`,
    '```',
  ].join('\n')
}
