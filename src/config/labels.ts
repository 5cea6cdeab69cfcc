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

export const labelsSection = z
  .strictObject({
    names: names
      .default({})
      .describe("This repository's own name for a standard label. Of a list, the first is written and all are read."),
    prefixes: listOf(prefix)
      .default([])
      .describe('More commands like `/area`: `wg` gives `/wg` and `/remove-wg`, for the `wg/*` labels that exist.'),
    paths: z
      .record(labelKey, globs)
      .default({})
      .describe('A label for pull requests that change a file matching these globs.'),
    titles: z
      .record(labelKey, listOf(text))
      .default({})
      .describe('A label for pull requests whose title starts with one of these words: `feat: …` or `feat(cli): …`.'),
    require: listOf(prefix)
      .default([])
      .describe('With `kind` here, an item carries `needs-kind` until it has some `kind/*` label.'),
    size: z.boolean().default(false).describe('Label pull requests `size/XS` to `size/XXL` by the lines they change.'),
  })
  .prefault({})
  .describe('Label names and automatic labels.')
