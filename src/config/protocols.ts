import { z } from 'zod'
import { text } from './values.js'

const series = text.refine(
  (value) => /^v?\d{1,9}(\.\d{1,9})?$/.test(value),
  'must be a major version or a major and a minor, such as 2 or 0.3',
)

const protocol = z.strictObject({
  name: text.describe('What findings call this protocol.'),
  module: text
    .refine((path) => /^[\w.~-]+(\/[\w.~-]+)*$/.test(path), 'must be a Go module path, such as example.org/plugin-api')
    .describe('The Go module that defines it. Its major versions, such as `/v2`, are the same protocol.'),
  overlaps: z
    .array(z.array(series).min(2, 'needs at least two versions'))
    .optional()
    .describe('Groups of versions that one peer can speak together, such as `[[1, 2], [2, 3]]`.'),
})

export const protocols = z
  .array(protocol)
  .optional()
  .describe('Wire protocols besides CSI. A move between two versions that do not overlap is breaking.')
