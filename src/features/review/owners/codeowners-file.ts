import type { FileContent } from '../../../core/source.js'
import { shorten } from '../../../core/text.js'
import { compilePattern, type Pattern, patternProblem } from './codeowners-pattern.js'
import type { OwnersProblem } from './fields.js'

/** GitHub uses the first of these that exists. */
export const CODEOWNERS_PATHS = ['.github/CODEOWNERS', 'CODEOWNERS', 'docs/CODEOWNERS'] as const

const MAX_BYTES = 3 * 1024 * 1024
const HANDLE = /^@[a-z\d][\w-]*(\/[\w.-]+)?$/i
const ADDRESS = /^[^@\s,;<>]+@[a-z\d-]+(\.[a-z\d-]+)+$/i

export interface CodeOwnersRule {
  readonly line: number
  /** `@login`, `@org/team` or an address, in lower case. With none, the path has no owner. */
  readonly owners: readonly string[]
  /** Its owners could not be made out. */
  readonly isSkipped: boolean
}

export interface CodeOwnersFile {
  readonly path: string
  readonly rules: readonly CodeOwnersRule[]
  /** The lines that are skipped, or why the whole file is. */
  readonly problems: readonly OwnersProblem[]
  readonly isBroken: boolean
  /** The last rule that matches. A skipped one is given only where the path would otherwise have no owner. */
  ruleFor(path: string): CodeOwnersRule | undefined
}

type Rule = CodeOwnersRule & { readonly pattern: Pattern }

/** The file that GitHub would use, if there is one. */
export function findCodeOwners(contentOf: (path: string) => FileContent): CodeOwnersFile | undefined {
  for (const path of CODEOWNERS_PATHS) {
    const content = contentOf(path)
    if (content !== null) return readCodeOwners(path, content)
  }
  return undefined
}

export function readCodeOwners(path: string, content: NonNullable<FileContent>): CodeOwnersFile {
  const broken = (message: string): CodeOwnersFile => {
    return { path, rules: [], problems: [{ path, line: 1, message }], isBroken: true, ruleFor: () => undefined }
  }
  if (typeof content !== 'string') return broken(content.unreadable)
  if (Buffer.byteLength(content) >= MAX_BYTES) return broken("the file is over GitHub's limit of 3 MB")
  if (content.includes('\0')) return broken('it is not UTF-8 text')

  const rules: Rule[] = []
  const problems: OwnersProblem[] = []
  for (const [index, text] of content.split(/\r\n?|\n/).entries()) {
    // A byte order mark counts as white space.
    const [pattern, ...owners] = wordsOf(text.trim())
    if (pattern === undefined) continue
    const line = index + 1
    const ofPattern = patternProblem(pattern)
    const message = ofPattern ?? ownersProblem(pattern, owners)
    if (message) problems.push({ path, line, message })
    if (ofPattern) continue
    const named = message ? [] : [...new Set(owners.map((owner) => owner.toLowerCase()))]
    rules.push({ line, owners: named, isSkipped: message !== undefined, pattern: compilePattern(pattern) })
  }
  return { path, rules, problems, isBroken: false, ruleFor: matcherOf(rules) }
}

/** Up to a comment. A backslash keeps a space in its word. */
function wordsOf(line: string): string[] {
  const words = line.replace(/\\./gs, '__').matchAll(/\S+/g)
  const found = Array.from(words, ({ index, 0: { length } }) => line.slice(index, index + length))
  const comment = found.findIndex((word, at) => (at === 0 ? word.startsWith('#') : word.includes('#')))
  if (comment < 0) return found
  return [...found.slice(0, comment), found[comment]?.split('#')[0] ?? ''].filter(Boolean)
}

function ownersProblem(pattern: string, owners: readonly string[]): string | undefined {
  const invalid = owners.find((owner) => !HANDLE.test(owner) && !ADDRESS.test(owner))
  if (invalid !== undefined) return `"${shorten(invalid, 60)}" is not @login, @org/team or an email address`
  return owners.length === 0 && HANDLE.test(pattern) ? 'an owner needs a pattern before it, such as *' : undefined
}

function matcherOf(rules: readonly Rule[]): CodeOwnersFile['ruleFor'] {
  const byKey = new Map<string | undefined, Rule[]>()
  for (const rule of rules) {
    const sharing = byKey.get(rule.pattern.key) ?? []
    byKey.set(rule.pattern.key, sharing)
    sharing.push(rule)
  }
  return (path) => {
    const last = (isSkipped: boolean): Rule | undefined =>
      [undefined, ...new Set(path.split('/'))]
        .flatMap((key) => byKey.get(key)?.findLast((r) => r.isSkipped === isSkipped && r.pattern.matches(path)) ?? [])
        .sort((a, b) => b.line - a.line)[0]
    const rule = last(false)
    const skipped = rule?.owners.length ? undefined : last(true)
    return skipped && skipped.line > (rule?.line ?? 0) ? skipped : rule
  }
}
