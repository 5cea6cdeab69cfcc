import { code, count, printableJson } from '../../../core/text.js'
import type { Finding } from '../../../policy/report.js'
import { creditFor, entryFor, foldedEntries, referenceTo } from './entries.js'
import type { Changelog } from './gather.js'
import type { Risks } from './risks.js'
import { ACTION_REQUIRED, BREAKING, CHORES, DEPENDENCIES, OTHER, type Section, sectionsOf } from './sections.js'

/** A longer list of dependencies is folded away too. */
const MAX_OPEN_UPDATES = 10

export function changelogAsMarkdown(changelog: Changelog, risks: Risks): string {
  return `${changelogSections(changelog, risks).join('\n\n')}\n`
}

/** Each is whole by itself, and the least needed come last. */
function changelogSections({ changes, newcomers }: Changelog, risks: Risks): string[] {
  const sections = sectionsOf(changes)
  const under = (heading: string): Changelog['changes'] =>
    sections.find((each) => each.heading === heading)?.entries ?? []
  const main = sections.filter(({ heading }) => heading !== DEPENDENCIES && heading !== CHORES)
  const [updates, chores] = [foldedEntries(under(DEPENDENCIES)), foldedEntries(under(CHORES))]
  const nothing = changes.length > 0 ? `${count(changes.length, 'change')}, with no need of a note.` : 'No changes.'
  const announced = [...under(ACTION_REQUIRED), ...under(BREAKING)].flatMap(({ breaks = [] }) => breaks)
  const isUrgent = ({ heading }: Section): boolean => heading === ACTION_REQUIRED || heading === BREAKING
  const listed = (some: readonly Section[]): string[] =>
    some.flatMap(({ heading, entries }) =>
      section(heading === OTHER && main.length === 1 ? 'Changes' : heading, entries.map(entryFor)),
    )
  return [
    ...(sections.length === 0 ? [nothing] : []),
    ...listed(main.filter(isUrgent)),
    ...section('Upgrade risks', riskLines(risks, announced)),
    ...listed(main.filter((each) => !isUrgent(each))),
    ...section(
      'New contributors',
      newcomers.length > 0
        ? [
            'Thank you for your first contribution!',
            '',
            ...newcomers.map((change) => `- ${creditFor(change)} (${referenceTo(change)})`),
          ]
        : [],
    ),
    ...section(
      DEPENDENCIES,
      updates.length > MAX_OPEN_UPDATES ? folded(count(under(DEPENDENCIES).length, 'update'), updates) : updates,
    ),
    ...section(
      CHORES,
      folded(`${count(under(CHORES).length, 'change')} to tests, docs, tooling and internals`, chores),
    ),
  ]
}

/** For those who upgrade, so without the advice to authors, and without what the notes above have announced. */
function riskLines(risks: Risks, announced: readonly string[]): string[] {
  if (risks.kind !== 'checked') return risks.kind === 'off' ? [] : [`**Not checked:** ${code(risks.reason, 500)}`]
  const { findings, skipped } = risks.report
  const isSaid = ({ rule, message }: Finding): boolean =>
    rule === 'announced' && announced.some((text) => message.endsWith(code(text, 400)))
  const lines = (severity: Finding['severity']): string[] =>
    findings
      .filter((finding) => finding.severity === severity && !isSaid(finding))
      .map(({ rule, path, message }) => `- ${message}${rule === 'announced' ? '' : ` (${code(path, 300)})`}`)
  const [breaking, notices] = [lines('breaking'), lines('notice')]
  const unread = skipped.map(({ path, reason }) => `- ${code(path, 300)}: ${reason}`)
  const blocks = [
    breaking,
    folded(count(notices.length, 'smaller risk'), notices),
    folded(`${count(unread.length, 'file')} could not be checked`, unread),
  ]
  return blocks.filter((block) => block.length > 0).flatMap((block, at) => (at > 0 ? ['', ...block] : block))
}

export function changelogAsJson({ changes }: Changelog, risks: Risks): string {
  return printableJson({
    notes: sectionsOf(changes)
      .flatMap(({ entries }) => entries)
      .flatMap(({ pull, commit, kinds, note }) =>
        note.kind === 'note' ? [{ pull, commit, text: note.text, kinds, actionRequired: note.actionRequired }] : [],
      ),
    missing: changes
      .filter(({ note }) => note.kind === 'missing')
      .map(({ pull, commit, title, kinds }) => ({ pull, commit, title, kinds })),
    upgradeRisks:
      risks.kind === 'checked'
        ? { checked: true, findings: risks.report.findings, skipped: risks.report.skipped }
        : { checked: false, reason: risks.reason, findings: [], skipped: [] },
  })
}

function section(heading: string, lines: readonly string[]): string[] {
  return lines.length > 0 ? [[`## ${heading}`, '', ...lines].join('\n')] : []
}

function folded(summary: string, lines: readonly string[]): string[] {
  return lines.length > 0 ? ['<details>', `<summary>${summary}</summary>`, '', ...lines, '', '</details>'] : []
}
