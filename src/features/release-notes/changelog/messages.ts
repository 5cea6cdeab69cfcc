// What a commit's message, or a pull request's own text, says about the change.

import type { LabelNames } from '../../../core/label-names.js'
import { NOTE_ACTION_REQUIRED, NOTE_NONE } from '../../../core/labels.js'
import { markerOf } from '../../../core/marker.js'
import { commitMessage } from '../../../core/messages.js'
import type { LoggedCommit, MergedPull } from '../../../core/range.js'
import type { ChangeMessage } from '../../../core/source.js'
import { callsIn } from '../../../framework/commands/parse.js'
import { announcementsIn } from '../../../policy/announcements.js'
import { type Note, noteIn } from '../note.js'
import type { ChangelogChange, Origin } from './change.js'
import { revertedBy } from './revert-text.js'
import { versionsIn } from './title.js'

const MERGE = /^Merge pull request #(\d{1,9})\b/
const SQUASH = /\(#(\d{1,9})\)$/
/** Bors merges several at once, and gives each a section that starts `12: Title r=reviewer a=author`. */
const BATCH = /^Merge(?: #\d{1,9})+$/
/** What Kubernetes' submit queue put above the title. The pull requests that it lists have merges of their own. */
const QUEUE_REMARK = /^Automatic merge\b/
/** Ours, Kubernetes' script's and Prow's. At the start of a line, since a revert quotes it. */
const PICK =
  /^(?:\[[^\]\n]{1,99}\] ?)?(?:this is an? )?(?:automated |manual )?cherry[- ]?pick of (#\d{1,9}(?:(?:,? and |, | )#\d{1,9})*)(.*)/gim
const PICK_BRANCH = /^Merge pull request .*cherry-pick-of-((?:#\d{1,9}-)+)/
const PICKED_COMMIT = /^\(cherry picked from commit ([\da-f]{40})\)/gm

const numbersIn = (text = ''): number[] => Array.from(text.matchAll(/#(\d{1,9})/g), ([, digits]) => Number(digits))
export const subjectOf = (message: string): string => (message.split('\n', 1)[0] ?? '').trim()

export function pullsNamedBy({ message }: Pick<LoggedCommit, 'message'>): number[] {
  const subject = subjectOf(message)
  return numbersIn((MERGE.exec(subject) ?? SQUASH.exec(subject) ?? BATCH.exec(subject))?.[0])
}

/** One change, or one for each pull request of a batch. */
export function changesInMessage(commit: LoggedCommit, names: LabelNames): ChangelogChange[] {
  const [subject = '', ...body] = commit.message.split(/\r\n?|\n/).map((line) => line.trimEnd())
  const pulls = pullsNamedBy(commit)
  const change = (pull: number | null, title: string, lines: readonly string[]): ChangelogChange => {
    const text = lines.join('\n')
    const origins = originsIn(text).filter((origin) => origin !== pull)
    return {
      pull,
      commit: commit.sha,
      title: title.trim(),
      author: commit.parents.length > 1 ? undefined : commit.author,
      coAuthor: commit.coAuthor,
      breaks: breaksIn(pulls.length > 1 ? { title, body: text } : commitMessage(commit)),
      note: noteIn(text),
      versions: versionsIn(text),
      kinds: commandedKinds(text, names),
      origins,
      reverts: revertedBy(title, text),
    }
  }

  if (BATCH.test(subject)) {
    const starts = pulls.map((pull) => body.findIndex((line) => line.startsWith(`${pull}: `)))
    return pulls.map((pull, index) => {
      const start = starts[index] ?? -1
      if (start < 0) return change(pull, subject, [])
      const [heading = '', ...rest] = body.slice(start, Math.min(...starts.filter((other) => other > start)))
      const title = heading.replace(/^\d+: | r=\S+ a=\S+$/g, '')
      return change(pull, title, [title, ...rest])
    })
  }
  const title = MERGE.test(subject)
    ? (body.find((line) => line !== '' && !QUEUE_REMARK.test(line)) ?? subject)
    : subject.replace(SQUASH, '')
  return [change(pulls[0] ?? null, title, [subject, ...body])]
}

/** `message` is that of its merge commit, which for a squash or a rebase may say what it was picked from. */
export function changeInPull(pull: MergedPull, message: string, names: LabelNames): ChangelogChange {
  const { number, title, body, labels } = pull
  const marker = markerOf(body)
  const marked = marker?.kind === 'cherry-pick' ? numbersIn(`#${marker.fields.of}`) : []
  const origins = marked.length > 0 ? marked : originsIn([subjectOf(message), title, body, message].join('\n'))
  return {
    pull: number,
    commit: pull.mergeCommit,
    title,
    author: pull.author,
    breaks: breaksIn({ title, body }, commitMessage({ sha: pull.mergeCommit, message })),
    note: labelledNote(pull, names),
    versions: versionsIn(body),
    kinds: kindsAmong(labels, names),
    origins: origins.filter((origin) => origin !== number),
    reverts: [message, body].flatMap((text) => revertedBy(title, text)),
  }
}

function breaksIn(...messages: ChangeMessage[]): string[] {
  return announcementsIn(messages).map(({ text }) => text)
}

function labelledNote({ body, labels }: MergedPull, names: LabelNames): Note {
  const note = noteIn(body)
  if (note.kind === 'note') return names.has(labels, NOTE_ACTION_REQUIRED) ? { ...note, actionRequired: true } : note
  return names.has(labels, NOTE_NONE) ? { kind: 'none' } : note
}

/** From the surest source that names any. A title that lists several is cut short, and its branch's name is not. */
function originsIn(text: string): Origin[] {
  const branch = numbersIn(PICK_BRANCH.exec(text)?.[1])
  const said = [...text.matchAll(PICK)].flatMap(([, list, rest = '']) =>
    numbersIn([list, ...(rest.match(/#\d+: /g) ?? [])].join()),
  )
  const commits = [...text.matchAll(PICKED_COMMIT)].flatMap(([, sha]) => sha ?? [])
  return [...new Set<Origin>([branch, said, commits].find((found) => found.length > 0))]
}

function kindsAmong(labels: readonly string[], names: LabelNames): string[] {
  const keys = labels.filter((label) => names.isUnder(label, 'kind/')).map((label) => names.key(label))
  return [...new Set(keys.map((key) => key.slice('kind/'.length)))]
}

function commandedKinds(text: string, names: LabelNames): string[] {
  const kinds = new Set<string>()
  for (const { name, args } of callsIn({ body: text })) {
    const labels = (args.match(/[^\s,]+/g) ?? []).map((word) => (names.isUnder(word, 'kind/') ? word : `kind/${word}`))
    for (const kind of kindsAmong(labels, names)) {
      if (name === 'kind') kinds.add(kind)
      if (name === 'remove-kind') kinds.delete(kind)
    }
  }
  return [...kinds]
}
