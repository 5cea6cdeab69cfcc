const TOKEN =
  /\/\/.*|\/\*[^]*?(?:\*\/|$)|`[^`]*`?|"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|'[^'\\\n]*(?:\\.[^'\\\n]*)*'?|\b(?:struct|interface)\s*\{|[{}]|(?<![^\n])<{7} /g

/**
 * The same lines, with nothing between the braces of functions and of composite literals, which are most of a file.
 * A body that is never closed, or holds a merge conflict, stays for the parser to refuse.
 */
export function withoutBodies(source: string): string {
  const kept: string[] = []
  let [depth, from, opened] = [0, 0, 0]
  for (const { 0: token, index } of source.matchAll(TOKEN)) {
    if (token.startsWith('<')) break
    if (depth === 0) {
      if (token === '{') [depth, opened] = [1, index + 1]
    } else if (/^(\{|struct|interface)/.test(token)) depth++
    else if (token === '}' && --depth === 0) {
      kept.push(source.slice(from, opened), source.slice(opened, index).replace(/[^\n]+/g, ''))
      from = index
    }
  }
  return [...kept, source.slice(from)].join('')
}
