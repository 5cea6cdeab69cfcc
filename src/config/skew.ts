import { z } from 'zod'
import { text } from './values.js'

const MAX_WINDOWS = 50

const name = text.refine(
  (value) => /^[a-z0-9][\w.-]{0,62}$/i.test(value),
  'must be one word of up to 63 letters, digits, dots, dashes and underscores',
)

const minors = z.int().min(0).max(100).default(0)

const component = z
  .strictObject({
    name: name.describe('The NAME in `NAME=VERSION`. To compare it with several components, write one entry for each.'),
    against: name.describe(
      'The component to compare it with. Give its own name to limit the difference between its replicas.',
    ),
    older: minors.describe('How many minor versions older it may be.'),
    newer: minors.describe('How many minor versions newer it may be.'),
  })
  .refine(({ name, against, older, newer }) => name.toLowerCase() !== against.toLowerCase() || newer <= older, {
    path: ['newer'],
    message: 'has no meaning between replicas: give their greatest gap as "older"',
  })

/** The keys of `compatibility` that answer for a mix of versions. No branch overrides them. */
export const skewKeys = {
  components: z
    .array(component)
    .max(MAX_WINDOWS, `is over the limit of ${MAX_WINDOWS} entries`)
    .optional()
    .describe("The project's own components and their skew windows, for `plimsoll skew` and `/skew`."),
  kubectlHints: z
    .boolean()
    .default(true)
    .describe(
      'Comments, at most once on each issue, when pasted `kubectl version` output shows versions that are not supported together.',
    ),
}
