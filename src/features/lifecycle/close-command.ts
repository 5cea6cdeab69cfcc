import { fullName, nounFor, type Repo } from '../../core/item.js'
import { ROTTEN, STALE } from '../../core/labels.js'
import type { CloseReason } from '../../core/plan.js'
import { defineCommand } from '../../framework/commands/command.js'

const REASONS = new Map<string, CloseReason>([
  ['', 'completed'],
  ['completed', 'completed'],
  ['not-planned', 'not_planned'],
  ['duplicate', 'duplicate'],
])

const WORDING = { completed: 'as completed', not_planned: 'as not planned', duplicate: 'as a duplicate' }

const DUPLICATE_OF = /^duplicate:?(?: of)? (\S+)$/i
/** `#12`, `acme/ship#12`, or the address that a browser shows. */
const REFERENCE =
  /^(?:([\w-]+\/[\w.-]+)?#|https?:\/\/[^/]+\/([\w-]+\/[\w.-]+)\/(?:issues|pull)\/)([1-9]\d{0,8})(?:\/|#[\w-]+)?$/

/** The item that a duplicate's command names, if it names one. */
function originalIn(args: string, repo: Repo): { number: number; isHere: boolean } | undefined {
  const [, short, linked, number] = REFERENCE.exec(DUPLICATE_OF.exec(args)?.[1] ?? '') ?? []
  const name = (short ?? linked ?? fullName(repo)).toLowerCase()
  return number ? { number: Number(number), isHere: name === fullName(repo).toLowerCase() } : undefined
}

export const close = defineCommand({
  name: 'close',
  usage: ['/close [not-planned|duplicate [#NUMBER]]'],
  summary:
    'Closes the item with that reason, or else as completed. A number links a duplicate to its original. If you may close it only because it is stale, the reason is not planned.',
  examples: ['/close', '/close not-planned'],
  audience: ['author', 'triage'],
  aspect: 'state',
  exception: {
    who: 'anyone if it is stale or rotten',
    applies: ({ item, config }) => config.labelNames.has(item.labels, STALE, ROTTEN),
  },
  needsFreshItem: true,
  async gather({ args }, { event, reader }) {
    const named = originalIn(args, event.repo)
    return named && { ...named, found: named.isHere ? await reader.originalOf(named.number) : undefined }
  },
  decide({ args, item, isException }, original) {
    // "/close once the fix ships" must not close anything.
    const asked = original ? 'duplicate' : REASONS.get(args.toLowerCase().replace(/[ _]/, '-'))
    if (!asked) return { problem: 'It takes `not-planned`, `duplicate`, `duplicate #NUMBER` or nothing after it.' }
    if (item.state !== 'open') return { answer: `This ${nounFor(item)} is already ${item.state}.` }

    if (original && !isException) {
      const { number, isHere, found } = original
      if (!isHere) return { problem: 'It can link only an original in this repository. Use `/close duplicate` alone.' }
      if (number === item.number) return { problem: `This ${nounFor(item)} cannot be a duplicate of itself.` }
      if (!found) return { problem: `There is no \`#${number}\` in this repository.` }
      return {
        effects: [{ kind: 'close', reason: 'duplicate', originalId: found.issueId }],
        // Where GitHub has no link to make, as for a pull request, this mention is one.
        answer: `Closed this ${nounFor(item)} as a duplicate of #${number}.`,
      }
    }
    const reason = isException ? 'not_planned' : asked
    return {
      effects: [{ kind: 'close', reason }],
      answer: item.isPull ? 'Closed this pull request.' : `Closed this issue ${WORDING[reason]}.`,
    }
  },
})
