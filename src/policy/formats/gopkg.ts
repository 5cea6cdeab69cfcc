import { parse, TomlError } from 'smol-toml'
import { FormatError } from './format-error.js'

// The manifest and the lock file of dep, which Go projects used before modules.

export interface DepProject {
  /** A tag in a lock file, a constraint in a manifest, and undefined for a branch or a revision. */
  readonly version: string | undefined
  readonly line: number
}

/** What a Gopkg.toml or a Gopkg.lock says of one project. An override wins over a constraint. */
export function depProject(text: string, name: string): DepProject | undefined {
  const document = parseToml(text)
  for (const table of ['override', 'constraint', 'projects']) {
    const entries = document[table]
    const projects = Array.isArray(entries) ? (entries as { name?: unknown; version?: unknown }[]) : []
    const index = projects.findIndex((project) => project.name === name)
    if (index < 0) continue
    const version = projects[index]?.version
    return { version: typeof version === 'string' ? version : undefined, line: versionLine(text, table, index) }
  }
  return undefined
}

function parseToml(text: string): Record<string, unknown> {
  try {
    return parse(text)
  } catch (error) {
    if (error instanceof TomlError) throw new FormatError(error.message.split('\n')[0] ?? '', error.line)
    throw error
  }
}

/** The parser gives no lines, so this counts the tables' headers. */
function versionLine(text: string, table: string, index: number): number {
  const header = new RegExp(`^\\s*\\[\\[\\s*${table}\\s*\\]\\]`)
  let seen = 0
  const found = text.split('\n').findIndex((line) => {
    if (header.test(line)) seen++
    return seen === index + 1 && /^\s*version\s*=/.test(line)
  })
  return Math.max(found, 0) + 1
}
