import type { YamlNode } from '../policy/formats/yaml.js'
import type { ConfigProblem } from './problems.js'

type Problem = Omit<ConfigProblem, 'file'>

/** They look like a space, or like nothing, and YAML takes them for letters. */
const ODD_SPACE = /(?! )[\p{Zs}\u200b\u2060\ufeff]/u
/** Keys that hold sentences, in which such a space may be meant. */
const PROSE = ['messages', 'advice', 'name']

/**
 * What a copy from a web page or a chat left behind. It replaces or leads the `problems` that it may have caused, and
 * is one even without them where it would silently change a key, a label or a glob.
 */
export function explainPasting(text: string, root: YamlNode | undefined, problems: readonly Problem[]): Problem[] {
  const lines = text.replace(/^\ufeff/, '').split(/\r\n?|\n/)
  const fence = problems.length > 0 ? fenceIn(lines) : undefined
  if (fence) return [fence]

  const oddSpaceIn = (isSuspect: (line: number) => boolean): Problem[] => {
    const index = lines.findIndex((line, at) => isSuspect(at + 1) && ODD_SPACE.test(line.replace(/(^|[ \t])#.*/, '')))
    return index < 0 ? [] : [oddSpaceProblem(lines[index] ?? '', index + 1)]
  }
  const from = root && lineOfOddSpace(root, lines)
  const certain = from === undefined ? [] : oddSpaceIn((line) => line >= from)
  if (certain.length > 0 || problems.length === 0) return certain
  // YAML that does not parse is often blamed on another line than the one at fault.
  const blamed = new Set(problems.map(({ line }) => line))
  return [...oddSpaceIn((line) => !root || blamed.has(line)), ...problems]
}

/** One that is indented past the file's first line may be part of a message. */
function fenceIn(lines: readonly string[]): Problem | undefined {
  const margin = lines.find((line) => line.trim())?.search(/\S/)
  const index = lines.findIndex((line) => /^\s*(```|~~~)/.test(line) && line.search(/\S/) <= (margin ?? 0))
  if (index < 0) return undefined
  return { line: index + 1, message: 'this line is a Markdown code fence (```), not YAML: delete it, and any other' }
}

/** In an unquoted key or value. One at the end of a value is trimmed like any other space. */
function lineOfOddSpace(node: YamlNode, lines: readonly string[]): number | undefined {
  if (node.kind === 'scalar') return node.isPlain && ODD_SPACE.test(node.text.trimEnd()) ? node.line : undefined
  if (node.kind === 'list') return node.items.map((item) => lineOfOddSpace(item, lines)).find(Boolean)
  return Array.from(node.entries, ([key, { line, value }]) => {
    const isQuoted = (quote: string): boolean => lines[line - 1]?.includes(quote + key + quote) ?? false
    if (ODD_SPACE.test(key) && !['"', "'"].some(isQuoted)) return line
    return PROSE.includes(key) ? undefined : lineOfOddSpace(value, lines)
  }).find(Boolean)
}

function oddSpaceProblem(text: string, line: number): Problem {
  const column = text.search(ODD_SPACE)
  const character = text.charAt(column)
  const name = /[\u00a0\u2007\u202f]/.test(character) ? 'a no-break space' : 'an unusual or invisible space'
  const codePoint = character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')
  return {
    line,
    message: `column ${column + 1} holds ${name} (U+${codePoint}), which YAML takes for a letter: retype each such space, or quote a name that needs one`,
  }
}
