import type { FileContent } from '../../../core/source.js'
import { oneLine } from '../../../core/text.js'
import { FormatError } from '../../../policy/formats/format-error.js'
import { type Aliases, aliasesOfBrokenFile, NO_ALIASES, parseAliases } from './aliases.js'
import { type CompiledRule, compileRules } from './filters.js'
import { parseOwners, seemsToShutOutParents } from './owners-file.js'

export const OWNERS = 'OWNERS'
export const OWNERS_ALIASES = 'OWNERS_ALIASES'

export interface OwnersProblem {
  readonly path: string
  readonly line: number
  /** Plain text, which may quote the file. */
  readonly message: string
}

/** An OWNERS file as it applies. A broken one has a problem and no rules. */
export interface Level {
  readonly path: string
  readonly rules: readonly CompiledRule[]
  readonly noParentOwners: boolean
  readonly problem?: OwnersProblem
}

/** Vendored packages bring their own OWNERS files, and those people have no say here. The pattern is Prow's. */
export function isOwnersFile(path: string): boolean {
  if (path !== OWNERS && !path.endsWith(`/${OWNERS}`)) return false
  const vendor = path.indexOf('vendor/')
  return vendor < 0 || !path.slice(vendor + 'vendor/'.length, -`/${OWNERS}`.length).includes('/')
}

export async function readLevel(path: string, content: FileContent): Promise<Level | undefined> {
  if (content === null) return undefined
  try {
    const { rules, noParentOwners } = parseOwners(textOf(content))
    return { path, noParentOwners, rules: await compileRules(rules) }
  } catch (error) {
    const noParentOwners = typeof content === 'string' && seemsToShutOutParents(content)
    return { path, noParentOwners, rules: [], problem: problemOf(path, error) }
  }
}

export function readAliases(content: FileContent): { readonly aliases: Aliases; readonly problem?: OwnersProblem } {
  try {
    return { aliases: content === null ? NO_ALIASES : parseAliases(textOf(content)) }
  } catch (error) {
    const aliases = aliasesOfBrokenFile(typeof content === 'string' ? content : undefined)
    return { aliases, problem: problemOf(OWNERS_ALIASES, error) }
  }
}

function textOf(content: NonNullable<FileContent>): string {
  if (typeof content !== 'string') throw new FormatError(content.unreadable, 1)
  return content
}

function problemOf(path: string, error: unknown): OwnersProblem {
  if (!(error instanceof FormatError)) throw error
  return { path, line: error.line, message: oneLine(error.message) }
}
