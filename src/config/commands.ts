import { z } from 'zod'
import { type Audience, audience } from './audience.js'
import { listOf } from './values.js'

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
  .describe('Settings by command name. `false` silences one command, or all of them.')
