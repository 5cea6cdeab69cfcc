import { createHash } from 'node:crypto'
import { groupBy } from '../core/grouping.js'
import { oneLine } from '../core/text.js'
import type { Finding, Inspection } from './report.js'
import type { RuleFinding } from './rule.js'
import type { Settings } from './settings.js'
import { codeList, withJobs } from './wording.js'

export interface FindingWithParts {
  readonly finding: Finding
  readonly parts: readonly string[]
}

/** Ids are stored by code scanning, and parts in acceptances, so neither formula nor the rules' keys may change. */
export function withId(rule: string, stated: RuleFinding, isCapped: boolean, jobs: Settings['jobs']): FindingWithParts {
  const { key, path, line, parts = [key] } = stated
  const severity = isCapped ? 'notice' : stated.severity
  return {
    finding: {
      rule,
      id: `${rule}-${createHash('sha256').update(JSON.stringify(key)).digest('hex').slice(0, 20)}`,
      severity,
      path,
      line,
      message: oneLine(stated.message),
      advice: oneLine(severity === 'breaking' ? withJobs(stated.advice, jobs) : stated.advice),
    },
    parts: parts.map((part) => JSON.stringify([rule, stated.isAboutWholeChange ? '' : path, ...part])),
  }
}

/** Copies of one problem become one finding, which names the other files. */
export function merged(found: readonly FindingWithParts[]): Pick<Inspection, 'findings' | 'parts'> {
  const sorted = found.toSorted((a, b) => byUrgency(a.finding, b.finding))
  const copies = groupBy(sorted, ({ finding }) => finding.id)
  const findings = Array.from(copies.values(), ([{ finding }, ...rest]) => {
    const others = [...new Set(rest.map((copy) => copy.finding.path))].filter((path) => path !== finding.path)
    if (others.length === 0) return finding
    return { ...finding, advice: `${finding.advice} The same goes for ${codeList(others, 3)}.` }
  })
  return { findings, parts: new Map(Array.from(copies, ([id, all]) => [id, all.flatMap(({ parts }) => parts)])) }
}

export function byUrgency(a: Finding, b: Finding): number {
  return Number(b.severity === 'breaking') - Number(a.severity === 'breaking') || byPath(a, b) || a.line - b.line
}

export function byPath(a: { readonly path: string }, b: { readonly path: string }): number {
  return Number(a.path > b.path) - Number(a.path < b.path)
}
