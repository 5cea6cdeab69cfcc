/**
 * Marks a field, with its selection, that GitHub Enterprise Server may lack. One unknown field fails a whole query, so
 * a connection that meets the refusal asks again without it, and leaves it out from then on. It may use no variable.
 */
export function optional(field: string): string {
  return `\n#optional ${/^\w+/.exec(field)?.[0]}\n${field}\n#end\n`
}

export const ISSUE_TYPE = optional('issueType { name }')

export function withoutFields(query: string, missing: ReadonlySet<string>): string {
  if (missing.size === 0) return query
  return query.replace(/#optional (\w+)\n.*?\n#end/gs, (marked, name: string) => (missing.has(name) ? '' : marked))
}

/** The optional fields of the query that GitHub's errors say it does not know. */
export function refusedFields(query: string, errors: readonly { message: string }[]): string[] {
  const names = errors.flatMap(({ message }) => /^Field '(\w+)' doesn't exist on type/.exec(message)?.[1] ?? [])
  return names.filter((name) => query.includes(`#optional ${name}\n`))
}
