import { count } from '../../core/text.js'
import type { SkewVerdict } from './check.js'

/** A verdict in words that suit both a terminal and a comment. Each list shows at most `limit` entries. */
export function verdictText({ supported, violations, steps }: SkewVerdict, limit = Infinity): string {
  const list = (entries: readonly { message: string }[], bullet: (index: number) => string): string => {
    const lines = entries.slice(0, limit).map(({ message }, index) => `${bullet(index)} ${message}`)
    return lines.join('\n') + (entries.length > limit ? `\n\nAnd ${entries.length - limit} more.` : '')
  }

  if (!supported) {
    const advice = steps ? '\n\nNo upgrade is safe until that is put right.' : ''
    return `These versions are not supported together:\n\n${list(violations, () => '-')}${advice}`
  }
  if (!steps) return 'These versions are supported together.'
  if (steps.length === 0) return 'These versions are supported together, and there is nothing to upgrade.'
  const numbered = list(steps, (index) => `${index + 1}.`)
  return `The upgrade takes ${count(steps.length, 'step')}, and is within the skew policy throughout:\n\n${numbered}`
}
