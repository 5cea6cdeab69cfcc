import { FormatError } from '../../formats/format-error.js'
import { isTemplated, maskTemplate } from '../../formats/helm.js'
import { parseToml } from '../../formats/toml.js'
import { nodeAt, parseYaml, scalarAt, type YamlNode } from '../../formats/yaml.js'
import type { PairValue } from '../../settings.js'

export interface ValueAt {
  readonly text: string
  readonly line: number
}

const MAX_WHOLE_FILE = 4096

/** The declared value in its file's text, if it is there. */
export function findValue(text: string, { file, key, after }: PairValue): ValueAt | undefined {
  const scope =
    key === undefined ? { text, line: 1 } : atKey(text, file, typeof key === 'string' ? key.split('.') : key)
  if (!scope) return undefined
  if (after !== undefined) return afterPrefix(scope, after)
  if (key === undefined && text.length > MAX_WHOLE_FILE) {
    throw new FormatError(
      `a file compared whole is over the limit of ${MAX_WHOLE_FILE} characters: give its pair a key or an after`,
      1,
    )
  }
  const value = scope.text.trim().replace(/\r\n?/g, '\n')
  return value === '' ? undefined : { text: value, line: scope.line }
}

function atKey(text: string, file: string, keys: readonly string[]): ValueAt | undefined {
  if (/\.toml$/i.test(file)) return parseToml(text)(...keys)
  const step = (node: YamlNode | undefined, key: string): YamlNode | undefined =>
    node?.kind === 'list' && /^\d+$/.test(key) ? node.items[Number(key)] : nodeAt(node, key)
  return parseYaml(maskTemplate(text))
    .map((document) => scalarAt(keys.reduce(step, document)))
    .find((scalar) => scalar && !isTemplated(scalar.text))
}

/** What follows the prefix where it first has a value. A comment counts only if nothing else does. */
function afterPrefix(scope: ValueAt, prefix: string): ValueAt | undefined {
  // Formatters realign code, so the amount of space never matters.
  const squeeze = (text: string): string => text.replace(/\s+/g, ' ')
  const literal = squeeze(prefix).replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
  const pattern = new RegExp(`${/^\w/.test(prefix) ? '\\b' : ''}${literal} ?${VALUE}`)
  let inComment: ValueAt | undefined
  for (const [index, line] of scope.text.split(/\r\n?|\n/).entries()) {
    const [, , quoted, bare] = pattern.exec(squeeze(line)) ?? []
    const text = quoted ?? bare?.replace(/\.$/, '')
    if (!text) continue
    const found = { text, line: scope.line + index }
    if (!/^\s*(#|\/\/|\/?\*)/.test(line)) return found
    inComment ??= found
  }
  return inComment
}

/** A quoted string, or a word that ends at a space or at punctuation. */
const VALUE = `(?:(["'\`])([^"'\`]{1,256})\\1|([^\\s"'\`,;()[\\]{}<>]{1,256}))`
