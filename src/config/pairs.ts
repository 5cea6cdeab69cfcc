import { z } from 'zod'
import { text } from './values.js'

const file = text
  .transform((path) => path.replace(/^\.?\//, ''))
  .refine(
    (path) => path.length <= 1000 && !/[*\p{Cc}]|(^|\/)\.{0,2}(\/|$)/u.test(path),
    "must be one file's path from the repository's root, with no * or ..",
  )

const value = z.strictObject({
  file: file.describe('The path of the file. With neither `key` nor `after`, its whole text is the value.'),
  key: z
    .union([text, z.array(text).refine((keys) => keys.length > 0, 'needs at least one key')])
    .optional()
    .describe('A path in YAML, JSON or TOML, such as `image.tag`. Write a list if a key has a dot in it.'),
  after: z
    .string()
    .refine((prefix) => /^.{1,200}$/.test(prefix) && prefix.trim() !== '', 'must be one line of 1 to 200 characters')
    .optional()
    .describe('Literal text, such as `const Version =`. The value is the word or quoted string that follows it.'),
})

const pair = z.strictObject({
  name: text.describe('What findings call this value.'),
  values: z
    .array(value)
    .refine(({ length }) => length >= 2 && length <= 10, 'needs from 2 to 10 values')
    .describe('The places that must agree: from 2 to 10.'),
  advice: text.optional().describe('What the author should do, in a sentence or two.'),
})

export const pairs = z
  .array(pair)
  .refine(({ length }) => length <= 50, 'is over the limit of 50 pairs')
  .refine((all) => new Set(all.map(({ name }) => name)).size === all.length, 'has two pairs with the same name')
  .optional()
  .describe('Values that must agree across files. A change that makes them differ is breaking.')
