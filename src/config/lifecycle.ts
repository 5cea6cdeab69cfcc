import { z } from 'zod'
import { DAY, HOUR, MINUTE } from '../core/clock.js'
import { labelName, listOf, login } from './values.js'

export const SHORTEST_INTERVAL = HOUR

const UNITS: Readonly<Record<string, number>> = { m: MINUTE, h: HOUR, d: DAY }
const INTERVAL = 'must be a number with m, h or d, such as 24h'

/** In milliseconds. */
const interval = z
  .string({ error: INTERVAL })
  .trim()
  .regex(/^\d{1,6} ?[mhdMHD]$/, INTERVAL)
  .transform((text) => Number.parseInt(text, 10) * (UNITS[text.slice(-1).toLowerCase()] ?? 0))
  .refine((ms) => ms >= SHORTEST_INTERVAL, 'must be at least 1h')

const days = z.union([z.int().min(1).max(36_500), z.literal(false)], {
  error: 'must be a whole number of days, or false',
})

const only = z
  .strictObject({
    labels: listOf(labelName).default([]).describe('Sweep only the items that have all of these labels.'),
    anyLabels: listOf(labelName).default([]).describe('Sweep only the items that have at least one of these labels.'),
  })
  .prefault({})
  .describe('Narrows sweeps to some items. The rest are not touched at all.')

const exempt = z
  .strictObject({
    labels: listOf(labelName)
      .default([])
      .describe(
        'Labels that keep an item from ageing, besides `lifecycle/frozen`, `release-blocker`, `help wanted`, `good first issue`, `triage/accepted` and the top three priorities.',
      ),
    milestones: z.boolean().default(true).describe('Spare the items in an open milestone.'),
    assignees: z.boolean().default(false).describe('Spare the items that are assigned to someone.'),
    drafts: z.boolean().default(false).describe('Spare draft pull requests.'),
    authors: listOf(login).default([]).describe('Spare the items that these logins opened.'),
  })
  .prefault({})
  .describe('Items that never go stale, rot or close.')

export const lifecycleSection = z
  .strictObject({
    enabled: z
      .boolean()
      .default(false)
      .describe('Let the server sweep this repository on a schedule. `plimsoll sweep` works either way.'),
    every: interval.prefault('24h').describe('The time between scheduled sweeps, such as `6h` or `7d`. At least `1h`.'),
    staleAfter: days
      .default(90)
      .describe('Idle days until an item is marked stale. `false` marks none, and ages only what others have marked.'),
    rottenAfter: days.default(30).describe('Days from the stale label to the rotten one. `false` skips that stage.'),
    closeAfter: days.default(30).describe('Days from the last of those labels to closing. `false` never closes.'),
    limit: z
      .int()
      .min(0)
      .default(50)
      .describe('The most items that one sweep ages. Revivals do not count, and 0 lifts the ceiling.'),
    only,
    exempt,
  })
  .prefault({})
  .describe('Sweeps of idle issues and pull requests.')

export type LifecycleSettings = z.output<typeof lifecycleSection>
