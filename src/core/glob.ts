import { braceExpand, Minimatch } from 'minimatch'

/** Minimatch does not backtrack, but each path costs time for every alternative and every group. */
const MAX_ALTERNATIVES = 256
const MAX_GROUPS = 8
const OPTIONS = { dot: true, nocomment: true, nonegate: true, braceExpandMax: MAX_ALTERNATIVES }

/** Tests a path or a branch name against globs. The last one that matches decides, and `!` excludes. */
export function globMatcher(globs: readonly string[]): (path: string) => boolean {
  const patterns = globs.map((glob) => {
    // `!(docs)/**` opens an extended group.
    const excludes = /^!(?!\()/.test(glob)
    // `/docs/` and `./docs/` are how CODEOWNERS and shells spell `docs/**`.
    const body = glob
      .slice(excludes ? 1 : 0)
      .replace(/^\.?\//, '')
      .replace(/\/$/, '/**')
    return { excludes, pattern: new Minimatch(body, OPTIONS) }
  })
  return (path) => patterns.findLast(({ pattern }) => pattern.match(path))?.excludes === false
}

/** Why a glob cannot be matched as it was meant, in words that read on from its name. */
export function globProblem(glob: string): string | undefined {
  if (glob.length > 1000) return 'is over the limit of 1,000 characters'
  const bare = glob.replace(/\\./g, '_')
  if ((bare.match(/[?*+@!]\(/g) ?? []).length > MAX_GROUPS) {
    return `is over the limit of ${MAX_GROUPS} extended groups, such as +(a|b)`
  }
  if (hasSlashInGroup(bare))
    return 'has a slash inside an extended group, which never matches: write {a/b,c} for @(a/b|c)'
  if (braceExpand(glob, { braceExpandMax: MAX_ALTERNATIVES + 1 }).length > MAX_ALTERNATIVES) {
    return `has braces that stand for more than ${MAX_ALTERNATIVES} patterns`
  }
  return undefined
}

function hasSlashInGroup(glob: string): boolean {
  const open: string[] = []
  for (const [token] of glob.matchAll(/[?*+@!]?\(|[)/]/g)) {
    if (token === ')') open.pop()
    else if (token !== '/') open.push(token)
    else if (open.some((opener) => opener !== '(')) return true
  }
  return false
}

/** The values whose key is the branch or a glob for it, in order, except that the exact name comes last. */
export function forBranch<Value>(byBranch: Readonly<Record<string, Value>>, branch: string): Value[] {
  return Object.entries(byBranch)
    .filter(([name]) => name === branch || globMatcher([name])(branch))
    .sort(([a], [b]) => Number(a === branch) - Number(b === branch))
    .map(([, value]) => value)
}

/** The glob that matches this path and no other. */
export function literalGlob(path: string): string {
  return path.replace(/[\\*?[\]{}!]|(?<=[\\*?+@!])\(/g, '\\$&')
}
