import { z } from 'zod'
import { labelName, listOf } from './values.js'

export const lifecycleSection = z
  .strictObject({
    exempt: z
      .strictObject({ labels: listOf(labelName).default([]).describe('Labels that keep an item out of sweeps.') })
      .prefault({}),
  })
  .prefault({})
  .describe('Sweeps of idle issues and pull requests.')
