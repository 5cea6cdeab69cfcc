import { z } from 'zod'
import { anyOf } from '../core/text.js'

const FIXED = ['anyone', 'author', 'triage', 'write', 'maintain', 'admin', 'member', 'robots'] as const

/** Who may do something. A role includes those above it. */
export type Audience = (typeof FIXED)[number] | `team:${string}` | `user:${string}`

function audienceOf(fixed: readonly string[]): z.ZodType<Audience> {
  const choices = [...fixed, 'team:SLUG', 'user:LOGIN']
  const isAudience = (value: unknown): boolean =>
    typeof value === 'string' && (fixed.includes(value) || /^(team:[\w.-]+|user:[\w-]+(\[bot\])?)$/.test(value))
  return z
    .string({ error: `must be ${anyOf(choices)}, with no space after the colon` })
    .transform((value) =>
      value
        .trim()
        .toLowerCase()
        .replace(/:\s*@?/, ':'),
    )
    .pipe(z.custom<Audience>(isAudience, `must be ${anyOf(choices)}`))
}

export const audience = audienceOf(FIXED)
export const triagerAudience = audienceOf(['member'])
