import { UsageError } from '../../core/errors.js'
import { code } from '../../core/text.js'
import type { ComponentVersion } from './instance.js'

/** Reads `NAME=VERSION` words as people type them: with commas or backticks, or spaces around the sign. */
export function versionsIn(text: string): ComponentVersion[] {
  const words = text
    .replace(/[\s,;`]+/g, ' ')
    .replace(/ ?= ?/g, '=')
    .split(' ')
  return words.filter(Boolean).map((word) => {
    const sign = word.indexOf('=')
    if (sign < 1) throw new UsageError(`Write ${code(word, 60)} as NAME=VERSION, such as \`kubelet=1.30\`.`)
    return { name: word.slice(0, sign), version: word.slice(sign + 1) }
  })
}
