import { z } from 'zod'
import { globs } from './values.js'

const someGlobs = globs.refine((paths) => paths.length > 0, 'needs at least one glob')

export const apiDocs = z
  .strictObject({
    api: someGlobs.describe('Globs of the files that define the API.'),
    docs: someGlobs.describe('Globs of the files that document it.'),
  })
  .optional()
  .describe('A change to the API that leaves its docs alone gets a notice.')
