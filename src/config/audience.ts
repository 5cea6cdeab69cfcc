import { z } from 'zod'
import { anyOf } from '../core/text.js'
import { listOf } from './values.js'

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

const audience = audienceOf(FIXED)
export const triagerAudience = audienceOf(['member'])

export type CommandSetting = false | { readonly allow: readonly Audience[] }

const setting = z.union([
  z.literal(false),
  z.strictObject({
    allow: listOf(audience).describe(
      'Who may run it, in place of the default: `anyone`, `author`, `triage`, `write`, `maintain`, `admin`, `member`, `robots`, `team:SLUG`, `user:LOGIN`.',
    ),
  }),
])

/** The names are checked once `labels.prefixes` is known, since each prefix is a command too. */
export const commandsSection = z
  .union([z.literal(false), z.record(z.string(), setting)])
  .default({})
  .describe(
    'Settings for each command, such as `allow` for who may run it. `false` turns off one command, or all of them.',
  )
