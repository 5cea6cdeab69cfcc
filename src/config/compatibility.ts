import { z } from 'zod'

export const compatibilitySection = z
  .union([z.literal(false), z.strictObject({})])
  .prefault({})
  .describe('Compatibility warnings on pull requests. `false` turns them off.')
