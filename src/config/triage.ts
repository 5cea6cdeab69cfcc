import { z } from 'zod'

export const triageSection = z
  .strictObject({
    dashboard: z
      .boolean()
      .default(false)
      .describe('Keeps the triage report in one issue, and updates it daily. Closing that issue stops the updates.'),
  })
  .prefault({})
  .describe('The triage report. `plimsoll triage` works without this.')
