// How git, GitHub and people say that a change undoes another.

import { markdownBlocksOf } from '../markdown-blocks.js'
import type { Reference } from './change.js'

/** Such as `[release-1.2]` or `fix(api):`. */
const TAGS = /^(?:\[[^\]]{1,99}\]:? ?|(?!revert|re-?apply|re-?land)[\w-]{1,30}(?:\([^()]{1,40}\))?!?: ){1,4}/i
const PULL = /(?:(?:https:\/\/[\w.-]+\/)?([\w.-]+\/[\w.-]+)(?:#|\/pull\/)|#)(\d{1,9})\b/g
const PULLS = `(?:PRs? |pull requests? )?((?:${PULL.source}(?:,? and |,? & |, | )?)+)`
/** Anything else after the numbers may narrow them, as in "Reverts #7 for Windows". */
const WHOLLY = String.raw`(?=$|(?<= )[-–—("]|[.,:;]|(?<= )(?:because|since|as|due|which|until|for now)\b)`
const IN_TITLE = new RegExp(`^reverts?:? ${PULLS}${WHOLLY}`, 'i')
const IN_BODY = new RegExp(
  `^(?:[-*] )?(?:this (?:pr |pull request |change |commit )?)?reverts:? ${PULLS}${WHOLLY}`,
  'i',
)
const COMMIT = /^(?:this )?reverts commit ([\da-f]{7,40})(?=$|[.,]| \(| because| since)/i
/** The branch that GitHub's Revert button makes. */
const BRANCH = /^Merge pull request #\d+ from [\w.-]+\/revert-(\d{1,9})-/
const PARTLY = /\bpart(?:ial(?:ly)?|ly|s? of)\b/i

const untagged = (title: string): string => title.trim().replace(TAGS, '')
const unquoted = (title: string): string => untagged(title).replace(/".*"/, '""')

/** What a title and its message or description say is undone, whole. */
export function revertedBy(title: string, text: string): Reference[] {
  if (!/revert/i.test(title + text) || PARTLY.test(unquoted(title))) return []
  const lines = markdownBlocksOf(text).flatMap((block) => block.lines.map((line) => line.trim()))
  const lists = [
    IN_TITLE.exec(untagged(title)),
    ...lines.map((line) => (PARTLY.test(line) ? null : IN_BODY.exec(line))),
  ]
  const pulls = lists.flatMap((list) => [...(list?.[1] ?? '').matchAll(PULL)])
  const branch = BRANCH.exec(text)?.[1]
  return [
    ...pulls.map(([, repo, number]) => ({ pull: Number(number), repo })),
    ...(branch ? [{ pull: Number(branch) }] : []),
    ...lines.flatMap((line) => COMMIT.exec(line)?.[1]?.toLowerCase() ?? []).map((commit) => ({ commit })),
  ]
}

/** Whether the title tells of a revert and of nothing more. */
export function isRevertTitle(title: string): boolean {
  const words = unquoted(title)
  return /^(?:revert(?:s|ed)?|reapply)\b/i.test(words) && !/ (?:and|but) (?!#)/i.test(words) && !PARTLY.test(words)
}

/** The title that a revert quotes. Since 2.43, git writes `Reapply "X"` for `Revert "Revert "X""`. */
export function revertedTitle(title: string): string | undefined {
  const [, verb, quoted, plain] = /^(revert|reapply)(?::? "(.+)"|: (.+))$/i.exec(untagged(title)) ?? []
  return verb?.toLowerCase() === 'reapply' ? `Revert "${quoted ?? plain}"` : (quoted ?? plain)
}

/** The title that a change had when it first landed, if this is its second time. */
export function firstTitle(title: string): string {
  return /^re-?(?:land|apply):? "?(.+?)"?$/i.exec(title)?.[1] ?? title
}
