import { Minimatch } from 'minimatch'

/** Tests a path or a branch name against globs. The last one that matches decides, and `!` excludes. */
export function globMatcher(globs: readonly string[]): (path: string) => boolean {
  const patterns = globs.map((glob) => {
    const excludes = glob.startsWith('!')
    // `/docs/` and `./docs/` are how CODEOWNERS and shells spell `docs/**`.
    const body = glob
      .slice(excludes ? 1 : 0)
      .replace(/^\.?\//, '')
      .replace(/\/$/, '/**')
    return { excludes, pattern: new Minimatch(body, { dot: true, nocomment: true, nonegate: true, noext: true }) }
  })
  return (path) => patterns.findLast(({ pattern }) => pattern.match(path))?.excludes === false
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
  return path.replace(/[\\*?[\]{}!]/g, '\\$&')
}
