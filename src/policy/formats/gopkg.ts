import { parseTable, parseToml } from './toml.js'

// The manifest and the lock file of dep, which Go projects used before modules.

export interface DepPin {
  /** A tag in a lock file, and a constraint in a manifest. */
  readonly version: string
  readonly line: number
}

/** Undefined for a project that is not listed, or that follows a branch. An override wins over a constraint. */
export function depPin(text: string, project: string): DepPin | undefined {
  const lookup = parseToml(text)
  const tables = parseTable(text)
  for (const table of ['override', 'constraint', 'projects']) {
    const entries = tables[table]
    const index = Array.isArray(entries) ? entries.findIndex(({ name }: { name?: unknown }) => name === project) : -1
    if (index < 0) continue
    const version = lookup(table, String(index), 'version')
    return version && { version: version.text, line: version.line }
  }
  return undefined
}
