import { CLOSING } from '../../core/closing.js'
import { BACKPORT_BRANCH } from '../../framework/authors.js'

/** The words, and the list of references that follows them on the line. */
const STATEMENT =
  /\b(?:cherry[- ]?pick|back[- ]?port)(?:s|ed|ing)?\b[^\n#]{0,40}?((?:(?:(?<![\w./-])(?:[\w.-]+\/[\w.-]+)?#|https?:\/\/[^\s/]+\/[\w.-]+\/[\w.-]+\/pull\/)\d+(?:,? (?:and )?)?)+)/gi
const REFERENCE = /(?:([\w.-]+\/[\w.-]+)(?:#|\/(?:pull|issues)\/)|#|GH-)(\d+)/gi
const TAGS = /^(?:\s*\[[^\]]*\]:?)+/
const REVERT = /^\s*revert\b/i

interface Described {
  readonly title: string
  readonly body: string
  readonly headRef?: string
}

function numbersIn(text: string, repository: string): number[] {
  return [...text.matchAll(REFERENCE)].flatMap(([, from = repository, number]) =>
    from.toLowerCase() === repository.toLowerCase() ? [Number(number)] : [],
  )
}

export function withoutTags(title: string): string {
  return title.replace(TAGS, '').trim()
}

export function isRevert({ title }: Described): boolean {
  return REVERT.test(withoutTags(title))
}

/** The pull requests that this one says it is a backport of, whoever made it. */
export function originalsOf({ title, body, headRef = '' }: Described, repository: string): number[] {
  const stated = [...`${title}\n${body}`.matchAll(STATEMENT)].flatMap(([, list = '']) => numbersIn(list, repository))
  const named = BACKPORT_BRANCH.exec(headRef)?.[1]?.split('-#').map(Number) ?? []
  return [...new Set([...stated, ...named])]
}

/** The pull requests whose squashed commits a title or a commit's subject copies. */
export function squashedIn(subject: string): number[] {
  return [...subject.matchAll(/\((?:#|GH-)(\d+)\)/g)].map(([, number]) => Number(number))
}

/** GitHub links these only for a pull request into the default branch. */
export function issuesFixedBy({ title, body }: Described, repository: string): number[] {
  return [...`${title}\n${body}`.matchAll(CLOSING)].flatMap(([, , reference = '']) => numbersIn(reference, repository))
}

/** As GitHub's Revert button words it. */
export function revertedBy({ body }: Described, repository: string): number[] {
  return [...body.matchAll(/^Reverts (\S+)/gim)].flatMap(([, reference = '']) => numbersIn(reference, repository))
}
