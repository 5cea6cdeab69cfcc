import type { ChangedFile, ChangeMessage } from '../../core/source.js'
import { code } from '../../core/text.js'
import { announcementsIn } from '../announcements.js'
import type { Change, RuleFinding } from '../rule.js'
import { NOT_SHIPPED } from '../scope.js'

export const title = 'The author announces a breaking change'
export const page = 'announced'

const MAX_QUOTED = 400
const ASIDE = /(^|\/)(\.|docs?\/)|\.(md|rst|txt|lock|sum)$|-lock\.|\.(test|spec)\./i

/** A `!` or a `BREAKING CHANGE:` footer in a title, a description or a commit. */
export function check({ files, messages }: Change): RuleFinding[] {
  const ranked = files.toSorted((a, b) => rank(a) - rank(b))
  return announcementsIn(messages).map(({ text, key, scope, message }) => ({
    key: [key],
    isAboutWholeChange: true,
    severity: 'breaking',
    path: (ranked.find(({ path }) => scope && path.split(/[/.]/).includes(scope)) ?? ranked[0])?.path ?? '',
    line: 1,
    message: `${authorOf(message)} announces a breaking change: ${code(text, MAX_QUOTED)}`,
    advice:
      'Say in the release notes what users must do. If nothing breaks, take out the `!` or the `BREAKING CHANGE` footer.',
  }))
}

/** The words name no file, so the finding goes on the one that is likeliest to be code. */
function rank({ path, status }: ChangedFile): number {
  return Number(NOT_SHIPPED.test(path) || ASIDE.test(path)) * 2 + Number(status === 'removed')
}

function authorOf({ pull, commit }: ChangeMessage): string {
  if (pull !== undefined) return `The author of ${code(`#${pull}`)}`
  return commit === undefined ? 'The author' : `The author of commit ${code(commit.slice(0, 12))}`
}
