import type { GoSyntax } from './syntax.js'

/** A method with which a type decodes itself. */
export interface Decoder {
  /** As in `Config.UnmarshalJSON`. */
  readonly name: string
  /** The strings in it that could be keys, those in tags included. */
  readonly strings: ReadonlySet<string>
}

const DECODER = /^func\s*\(\s*(?:\w+\s*)?\*\s*(\w+)[^()]*\)\s*(Unmarshal(?:JSON|YAML|TOML))\b/
const KEY = /"([\w./-]+)(?=[",])/g

/** By the name of the type. */
export function decodersOf(go: GoSyntax): Map<string, Decoder[]> {
  const decoders = new Map<string, Decoder[]>()
  for (const method of go.root.getChildren('MethodDecl')) {
    const text = go.text(method)
    const [, type, name] = DECODER.exec(text.slice(0, 300)) ?? []
    if (!type) continue
    const decoder = { name: `${type}.${name}`, strings: new Set(Array.from(text.matchAll(KEY), ([, key = '']) => key)) }
    if (!decoders.get(type)?.push(decoder)) decoders.set(type, [decoder])
  }
  return decoders
}
