import type { ChangeMessage } from '../../core/source.js'
import { allOf, code } from '../../core/text.js'
import { announcementsIn } from '../../policy/announcements.js'
import type { Finding } from '../../policy/report.js'
import type { ClassifiedChange } from '../release-notes/changelog/classify.js'
import { BUMPS, type Bump } from './version.js'

export interface Reason {
  readonly bump: Bump
  readonly pull: number | null
  readonly commit: string | null
  /** Null unless it is a finding. */
  readonly rule: string | null
  /** Markdown, with users' text in code spans. */
  readonly text: string
  /** A break that the rules found, and that no author's announcement names. */
  readonly isUnannounced?: boolean
}

export interface Evidence {
  readonly changes: readonly ClassifiedChange[]
  readonly messages: readonly ChangeMessage[]
  readonly findings: readonly Finding[]
  /** The names that users gain, as Markdown. */
  readonly additions: readonly string[]
}

const NAMED_ADDITIONS = 3
const MAX_QUOTED = 400

/** A change that says nothing of itself may be a fix, and a patch too many costs less than one too few. */
const BY_CATEGORY: Readonly<Record<ClassifiedChange['category'], readonly [Bump, string]>> = {
  breaking: ['major', 'An announced break'],
  feature: ['minor', 'A feature'],
  fix: ['patch', 'A fix'],
  other: ['patch', 'A change'],
  dependency: ['patch', 'An update'],
  chore: ['none', ''],
}

/** Largest first. Before 1.0, a break asks only for a minor. Where only patches go, so does all that breaks nobody. */
export function reasonsFor(evidence: Evidence, isStable: boolean, takesOnlyPatches = false): Reason[] {
  const harmless = (bump: Bump): Bump => (bump === 'minor' && takesOnlyPatches ? 'patch' : bump)
  const { changes, messages, findings, additions } = evidence
  const byPull = new Map(changes.map((change) => [change.pull, change]))
  const byCommit = new Map(changes.map((change) => [change.commit, change]))
  const announced = announcementsIn(messages).map(({ text, message: { pull, commit } }): Reason => {
    const change = (pull === undefined ? undefined : byPull.get(pull)) ?? byCommit.get(commit ?? '')
    const source = { pull: pull ?? change?.pull ?? null, commit: change?.commit ?? commit ?? null }
    return { bump: 'major', ...source, rule: 'announced', text: `An announced break: ${code(text, MAX_QUOTED)}` }
  })
  const quoted = new Set(announced.map(({ commit }) => commit))
  const declared = changes.flatMap(({ category, type, note, pull, commit, summary, isShipped }): Reason[] => {
    // As in `chore(deps):`. Whoever installs a library chooses its dependencies anew, unlike those of a chart.
    const isChore =
      category === 'dependency' && type !== undefined && type !== 'deps' && note.kind !== 'note' && !isShipped
    const [bump, what] = BY_CATEGORY[isChore ? 'chore' : category]
    if (bump === 'none' || quoted.has(commit)) return []
    return [{ bump: harmless(bump), pull, commit, rule: null, text: `${what}: ${code(summary)}` }]
  })

  const said = wordsIn([
    ...announced.map(({ text }) => text),
    ...changes.flatMap(({ category, title, note }) =>
      category === 'breaking' ? [title, note.kind === 'note' ? note.text : ''] : [],
    ),
  ])
  const found = findings.flatMap(({ rule, severity, message }): Reason[] => {
    const reason = { pull: null, commit: null, rule, text: message }
    if (rule === 'version-floor' && (severity === 'breaking' || raisesLine(message)))
      return [{ bump: severity === 'breaking' ? 'minor' : harmless('minor'), ...reason }]
    if (severity !== 'breaking' || rule === 'announced') return []
    return [{ bump: 'major', ...reason, isUnannounced: !isNamed(message, said) }]
  })

  return [...found, ...announced, ...declared, ...added(additions, harmless('minor'))]
    .map((reason): Reason => (reason.bump === 'major' && !isStable ? { ...reason, bump: 'minor' } : reason))
    .sort((a, b) => BUMPS.indexOf(b.bump) - BUMPS.indexOf(a.bump))
}

function added(additions: readonly string[], bump: Bump): Reason[] {
  if (additions.length === 0) return []
  const rest = additions.length > NAMED_ADDITIONS ? [`${additions.length - NAMED_ADDITIONS} more`] : []
  const text = `Users gain ${allOf([...additions.slice(0, NAMED_ADDITIONS), ...rest])}.`
  return [{ bump, pull: null, commit: null, rule: null, text }]
}

/** A newer toolchain is only a notice. Its next patch, as in Go 1.24.0 to 1.24.6, is routine in a patch release. */
function raisesLine(message: string): boolean {
  const [, from, to] = /raises the minimum .* from `(\d+(?:\.\d+)?)[\d.]*` to `(\d+(?:\.\d+)?)/.exec(message) ?? []
  return from !== to
}

function wordsIn(texts: readonly string[]): Set<string> {
  return new Set(texts.flatMap((text) => text.toLowerCase().match(/\w+(?:-\w+)*/g) ?? []))
}

/** A finding opens with its subject, such as `ship.Hull.paint` or `--keel`, of which an author writes the last part. */
function isNamed(message: string, said: ReadonlySet<string>): boolean {
  const name = /`([^`]+)`/
    .exec(message)?.[1]
    ?.toLowerCase()
    .match(/\w+(?:-\w+)*/g)
    ?.at(-1)
  return name !== undefined && said.has(name)
}
