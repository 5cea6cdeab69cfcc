import { lifecycleFor, type WaitingSettings } from '../../config/lifecycle.js'
import type { Config } from '../../config/schema.js'
import { type Actor, sameLogin } from '../../core/actor.js'
import type { HistoryEvent, OpenItem } from '../../core/backlog.js'
import { trustedRecordIn } from './steps.js'

/** The author's answer. A push that shows only as a new head has no date, and takes the reminder's. */
export type AuthorReply = HistoryEvent | { readonly kind: 'new-head'; readonly at: number }

/** An item's wait for its author. */
export interface Wait {
  /** When the label came, or the item was last reopened with it, if the history says. */
  since?: number
  reminder?: { readonly at: number; readonly head: string | undefined }
  /** Whether a sweep has announced the close. */
  isClosing?: boolean
  answer?: AuthorReply
}

export interface Waits {
  /** Meaningful only while the label is on. */
  readonly current: Wait
  /** The label's removals that followed an answer, as a sweep's do. */
  readonly answeredRemovals: ReadonlyMap<HistoryEvent, AuthorReply>
}

/** The settings of the wait that the item is in, if it is in one. */
export function waitingOf(item: Pick<OpenItem, 'isPull' | 'labels'>, config: Config): WaitingSettings | undefined {
  const { waiting } = lifecycleFor(config, item.isPull)
  return waiting && config.labelNames.has(item.labels, waiting.label) ? waiting : undefined
}

/** The acts that put the waiting label on or took it off. */
export function waitingChanges({ isPull, history }: OpenItem, config: Config): HistoryEvent[] {
  const { waiting } = lifecycleFor(config, isPull)
  return waiting ? history.filter((act) => 'label' in act && config.labelNames.has([act.label], waiting.label)) : []
}

export function waitsOf(item: OpenItem, sweepers: readonly string[], config: Config): Waits {
  const changes = new Set(waitingChanges(item, config))
  const answeredRemovals = new Map<HistoryEvent, AuthorReply>()
  let wait: Wait = {}
  for (const act of item.history) {
    const record = trustedRecordIn(act, sweepers)
    if (changes.has(act)) {
      const answer = act.kind === 'unlabeled' && (wait.answer ?? undatedPush(wait, item))
      if (answer) answeredRemovals.set(act, answer)
      wait = act.kind === 'labeled' ? { since: act.at } : {}
    } else if (act.kind === 'reopened') {
      // Whoever reopens it buys the author a new reminder and both waits.
      if (isBegun(wait)) wait = { since: act.at, answer: wait.answer ?? undatedPush(wait, item) }
    } else if (record?.step === 'remind') {
      wait.reminder ??= { at: act.at, head: record.head }
    } else if (record) {
      wait.isClosing ||= record.step === 'closeWaiting'
    } else if (isBegun(wait) && isAnswer(act, wait, item)) {
      wait.answer = act
    }
  }
  return { current: { ...wait, answer: wait.answer ?? undatedPush(wait, item) }, answeredRemovals }
}

function isBegun({ since, reminder }: Wait): boolean {
  return since !== undefined || reminder !== undefined
}

function isAnswer(act: HistoryEvent, { since, reminder }: Wait, item: OpenItem): boolean {
  if (!sameLogin(act.actor.login, item.author.login)) return false
  // GitHub's times have whole seconds, so a command can be listed after the label that it asked for.
  if ('body' in act) return act.at !== since || !/^\s*\//m.test(act.body)
  if (act.kind === 'commit') return reminder?.head === undefined || reminder.head !== item.head
  return act.kind === 'force-push' || act.kind === 'ready' || act.kind === 'review-request'
}

/** A head that has moved since the reminder is the author's doing, unless the last push is plainly another's. */
function undatedPush({ reminder }: Wait, { head, history, author }: OpenItem): AuthorReply | undefined {
  if (reminder?.head === undefined || reminder.head === head) return undefined
  const push = history.findLast(({ kind, at }) => (kind === 'commit' || kind === 'force-push') && at >= reminder.at)
  // A commit may be signed with a bare name, which could be the author's.
  const isAccount = ({ login, isBot }: Actor): boolean =>
    isBot || history.some(({ kind, actor }) => kind !== 'commit' && sameLogin(actor.login, login))
  const isAnothers = push !== undefined && !sameLogin(push.actor.login, author.login) && isAccount(push.actor)
  return isAnothers ? undefined : { kind: 'new-head', at: reminder.at }
}
