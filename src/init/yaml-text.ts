import { unicodeEscape } from '../core/text.js'

export type YamlValue = string | number | boolean | undefined | readonly string[] | Mapping
export type Mapping = { readonly [key: string]: YamlValue }

const LINE_WIDTH = 100

/** Lines of YAML. A key whose value is absent or empty is left out. */
export function yamlLines(mapping: Mapping, indent = ''): string[] {
  return Object.entries(mapping).flatMap(([key, value]) => {
    const head = `${indent}${scalar(key)}:`
    if (value === undefined) return []
    if (typeof value !== 'object') return [`${head} ${typeof value === 'string' ? scalar(value) : value}`]
    if (isList(value)) {
      const items = value.map(scalar)
      const flow = `${head} [${items.join(', ')}]`
      if (items.length === 0) return []
      return flow.length <= LINE_WIDTH ? [flow] : [head, ...items.map((item) => `${indent}  - ${item}`)]
    }
    const nested = yamlLines(value, `${indent}  `)
    return nested.length > 0 ? [head, ...nested] : []
  })
}

function isList(value: readonly string[] | Mapping): value is readonly string[] {
  return Array.isArray(value)
}

/** JSON's strings are YAML's too, once the characters that YAML forbids or takes for line breaks are escaped. */
function scalar(text: string): string {
  if (/^[a-z][\w/-]*$/i.test(text) && !/^(true|false|null|yes|no|on|off|y|n|infinity)$/i.test(text)) return text
  return JSON.stringify(text).replace(/[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}\ufeff\ufffe\uffff]/gu, unicodeEscape)
}
