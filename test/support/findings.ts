import { expect } from 'vitest'
import type { Settings } from '../../src/policy/index.js'
import { reportOn } from './change.js'

type Files = Record<string, string>

/** The findings for edits to some files, where null deletes one. No file may be skipped. */
export async function findingsFor(base: Files, edits: Record<string, string | null>, settings?: Settings) {
  const head = Object.fromEntries(Object.entries({ ...base, ...edits }).filter(([, text]) => text !== null))
  const { findings, skipped } = await reportOn(base, head, settings)
  expect(skipped).toEqual([])
  return findings
}

/** Each finding is of the rule, and matches its pattern as "severity path:line message advice". */
export function expectFindings(findings, rule: string, patterns: readonly RegExp[]) {
  const lines = findings.map(
    ({ severity, path, line, message, advice }) => `${severity} ${path}:${line} ${message} ${advice}`,
  )
  expect(lines).toEqual(patterns.map((pattern) => expect.stringMatching(pattern)))
  expect(findings.map((finding) => finding.rule)).toEqual(patterns.map(() => rule))
}
