import { expect } from 'vitest'
import type { Settings } from '../../src/policy/index.js'
import { reportOn } from './change.js'

type Files = Record<string, string>

/** The findings for edits to some files, where null deletes one. No file may be skipped. */
export async function findingsFor(base: Files, edits: Record<string, string | null>, settings?: Settings) {
  const head = Object.fromEntries(Object.entries({ ...base, ...edits }).filter(([, text]) => text !== null))
  const { findings, skipped } = await reportOn(base, head, settings)
  expect(skipped).toEqual([])
  return findings.map(({ rule, id, severity, path, line, message, advice }) => ({
    rule,
    id,
    text: `${severity} ${path}:${line} ${message} ${advice}`,
  }))
}

/** Matches findings of a rule, each by a pattern for "severity path:line message advice". */
export function matching(rule: string, patterns: readonly RegExp[]) {
  return patterns.map((pattern) => expect.objectContaining({ rule, text: expect.stringMatching(pattern) }))
}
