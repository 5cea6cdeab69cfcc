import { z } from 'zod'
import { globProblem } from '../core/glob.js'

/** Text. A bare number, such as the milestone `2026`, is text too. */
export const text = z
  .union([z.string().trim().min(1), z.number()], { error: 'must be text' })
  .transform((value) => String(value))

/** A list; one value may be written without the brackets. */
export function listOf<Element extends z.ZodType>(element: Element): z.ZodType<z.output<Element>[]> {
  return z.union([z.array(element), element.transform((value): z.output<Element>[] => [value])])
}

export const labelName = text.refine((name) => Array.from(name).length <= 50, "is over GitHub's limit of 50 characters")

export const login = text
  .transform((name) => name.replace(/^@/, ''))
  .refine((name) => /^[\w-]+(\[bot\])?$/i.test(name), 'must be a GitHub login')

export const globs = listOf(
  text.superRefine((glob, context) => {
    const message = globProblem(glob)
    if (message) context.addIssue({ code: 'custom', message })
  }),
)

export const someGlobs = globs.refine((paths) => paths.length > 0, 'needs at least one glob')
