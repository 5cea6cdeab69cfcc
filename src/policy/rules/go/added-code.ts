import type { GoVersions } from './sources.js'

const QUOTED = /"([\w./:-]+)"/g

/** The lines that a change adds to these files, less comments and lines that are only aligned anew. */
export function addedCode(texts: readonly GoVersions<string>[]): string {
  const linesOf = (text = ''): string[] => text.split('\n').map((line) => line.trim().replace(/\s+/g, ' '))
  const added = texts.flatMap(({ base, head }) => {
    const old = new Set(linesOf(base))
    return linesOf(head).filter((line) => !old.has(line) && !line.startsWith('//'))
  })
  return added.join('\n')
}

/** The strings in some code that could be names or import paths. */
export function quotedIn(code = ''): string[] {
  return Array.from(code.matchAll(QUOTED), ([, text = '']) => text)
}
