import { z } from 'zod'
import { globs, labelName, listOf, text } from './values.js'

const prefix = text
  .transform((name) => name.toLowerCase().replace(/\/$/, ''))
  .refine((name) => /^[a-z][a-z0-9-]{0,29}$/.test(name), 'must be one word, such as kind')

const names = z
  .record(
    z.string(),
    listOf(labelName).refine((own) => own.length > 0, 'needs at least one name'),
  )
  .superRefine((mapping, context) => {
    const owners = new Map(Object.keys(mapping).map((standard) => [standard.toLowerCase(), standard]))
    for (const [standard, own] of Object.entries(mapping)) {
      for (const name of own) {
        const owner = owners.get(name.toLowerCase()) ?? standard
        if (owner !== standard) {
          context.addIssue({ code: 'custom', path: [standard], message: `uses "${name}", which stands for ${owner}` })
        }
        owners.set(name.toLowerCase(), owner)
      }
    }
  })

const labelKey = z.string().min(1).max(50, "is over GitHub's limit of 50 characters")

const nonEmpty = z.string().min(1).max(500)

export const DEFAULT_TYPES: Readonly<Record<string, string[]>> = { Bug: ['kind/bug'], Feature: ['kind/feature'] }

export const labelsSection = z
  .strictObject({
    names: names
      .default({})
      .describe(
        "Maps a standard label to this repository's own name for it. Given a list, Plimsoll adds the first name and recognises all of them.",
      ),
    prefixes: listOf(prefix)
      .default([])
      .describe(
        'Adds commands that work like `/area`. For example, `wg` adds `/wg` and `/remove-wg` for the existing `wg/*` labels.',
      ),
    paths: z
      .record(labelKey, globs)
      .default({})
      .describe('Maps a label to globs. A pull request gets the label if it changes a file that matches.'),
    titles: z
      .record(labelKey, listOf(text))
      .default({})
      .describe(
        'Maps a label to words. A pull request gets the label if its title starts with one of them, as in `feat: …` or `feat(cli): …`.',
      ),
    forms: z
      .record(nonEmpty, z.record(nonEmpty, listOf(labelName)))
      .default({})
      .describe(
        'Maps a question of an issue form, and then an answer, to a label, as in `Component: { API: area/api }`. It may not name a blocker label.',
      ),
    types: z
      .record(nonEmpty, listOf(labelName))
      .optional()
      .meta({ default: { Bug: 'kind/bug', Feature: 'kind/feature' } })
      .describe(
        'Maps an issue type to the label that it stands for in `require`, reports and release notes. Setting it replaces the default. It may not name a blocker label.',
      ),
    require: listOf(prefix)
      .default([])
      .describe(
        'Label prefixes that every item needs. With `kind` here, an item has `needs-kind` until it gets a `kind/*` label.',
      ),
    size: z
      .boolean()
      .default(false)
      .describe('Labels each pull request from `size/XS` to `size/XXL`, by the number of lines that it changes.'),
  })
  .prefault({})
  .describe('Label names and automatic labels.')
