import type { LoggedCommit } from './range.js'
import type { ChangeMessage } from './source.js'

export function commitMessage({ sha, message }: Pick<LoggedCommit, 'sha' | 'message'>): ChangeMessage {
  const [title = '', ...body] = message.split(/\r\n?|\n/)
  return { title, body: body.join('\n'), commit: sha }
}

/** A cheap test, which is true of every text that announces a breaking change. */
export function mayAnnounce(text: string): boolean {
  return /!:|!\([^()]*\):|BREAKING[ -]CHANGE/.test(text)
}
