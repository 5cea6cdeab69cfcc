import { z } from 'zod'
import { DAY, HOUR, MINUTE } from '../core/clock.js'
import { labelName, listOf, login } from './values.js'

const MIN_INTERVAL = HOUR

const UNITS: Readonly<Record<string, number>> = { m: MINUTE, h: HOUR, d: DAY }
const INTERVAL = 'must be a number with m, h or d, such as 24h'

/** In milliseconds. */
const interval = z
  .string({ error: INTERVAL })
  .trim()
  .regex(/^\d{1,6} ?[mhdMHD]$/, INTERVAL)
  .transform((text) => Number.parseInt(text, 10) * (UNITS[text.slice(-1).toLowerCase()] ?? 0))
  .refine((ms) => ms >= MIN_INTERVAL, 'must be at least 1h')

const wholeDays = z.int().min(1).max(36_500)
const days = z.union([wholeDays, z.literal(false)], { error: 'must be a whole number of days, or false' })

const message = z
  .string()
  .trim()
  .min(1)
  .refine((text) => text.length <= 10_000, 'is over the limit of 10,000 characters')
  .refine((text) => !/^\s*\//m.test(text), 'has a line that starts with a slash, which a bot would take for a command')
  .optional()

const messages = z
  .strictObject({
    stale: message.describe('The comment that comes with the stale label.'),
    rotten: message.describe('The comment that comes with the rotten label.'),
    close: message.describe('The comment on closing an idle item.'),
    remind: message.describe('The reminder to an author who has not answered.'),
    closeWaiting: message.describe('The comment on closing an item whose author never answered.'),
  })
  .prefault({})
  .describe('Your own Markdown in place of the standard comments. No line may start with a slash.')

const waiting = z.strictObject({
  label: labelName
    .default('triage/needs-information')
    .describe('The label of an item that waits for its author: `triage/needs-information` unless set.'),
  remindAfter: wholeDays.default(14).describe('Days from adding the waiting label to the reminder.'),
  closeAfter: days.default(14).describe('Days from the reminder to closing. `false` never closes.'),
})

const only = z
  .strictObject({
    labels: listOf(labelName).default([]).describe('Sweep only the items that have all of these labels.'),
    anyLabels: listOf(labelName).default([]).describe('Sweep only the items that have at least one of these labels.'),
  })
  .prefault({})
  .describe('Limits sweeps to some items. A sweep never touches the others.')

const exempt = z
  .strictObject({
    labels: listOf(labelName)
      .default([])
      .describe(
        'More labels that exempt an item. These always do: `lifecycle/frozen`, `release-blocker`, `help wanted`, `good first issue`, `triage/accepted` and the top three priorities.',
      ),
    milestones: z
      .literal([true, false, 'all'])
      .default(true)
      .describe('Exempts the items in an open milestone. `all` also exempts those in a closed milestone.'),
    assignees: z.boolean().default(false).describe('Exempts the items that are assigned to someone.'),
    drafts: z.boolean().default(false).describe('Exempts draft pull requests.'),
    authors: listOf(login).default([]).describe('Exempts the items that these people opened.'),
  })
  .prefault({})
  .describe('Items that never go stale, rot or close.')

type Undefaulted<Shape extends Record<string, z.ZodDefault>> = {
  [Key in keyof Shape]: z.ZodOptional<ReturnType<Shape[Key]['unwrap']>>
}

function withoutDefaults<Shape extends Record<string, z.ZodDefault>>(shape: Shape): Undefaulted<Shape> {
  const keys = Object.entries(shape).map(([key, value]) => [key, z.optional(value.unwrap())])
  return Object.fromEntries(keys) as Undefaulted<Shape>
}

/** A key that an override leaves out must stay out, so none of them has a default. */
const overridden = z.strictObject({
  enabled: z.boolean(),
  staleAfter: days,
  rottenAfter: days,
  closeAfter: days,
  spareUnanswered: z.boolean(),
  waiting: z.union([z.literal(false), z.strictObject(withoutDefaults(waiting.shape))]),
  only: z.strictObject(withoutDefaults(only.unwrap().shape)),
  exempt: z.strictObject(withoutDefaults(exempt.unwrap().shape)),
  messages: messages.unwrap(),
})
const override = z.union([z.literal(false), overridden.partial()]).optional()

export const lifecycleSection = z
  .strictObject({
    enabled: z
      .boolean()
      .default(false)
      .describe(
        'Sweeps on a schedule, and removes the stale label as soon as a person acts. `plimsoll sweep` works without this.',
      ),
    every: interval.prefault('24h').describe('The time between scheduled sweeps, such as `6h` or `7d`. At least `1h`.'),
    staleAfter: days
      .default(90)
      .describe(
        'Idle days until an item is marked stale. With `false`, a sweep marks nothing, but carries on with items that someone else marked.',
      ),
    rottenAfter: days.default(30).describe('Days from the stale label to the rotten one. `false` skips that stage.'),
    closeAfter: days
      .default(30)
      .describe(
        'Days from the rotten label to closing, or from the stale label if there is no rotten stage. `false` never closes.',
      ),
    limit: z
      .int()
      .min(0)
      .default(50)
      .describe(
        'The most items that one sweep marks or closes. Removing a stale label does not count. 0 means no limit.',
      ),
    spareUnanswered: z
      .boolean()
      .default(false)
      .describe(
        'Leaves an item alone until someone with triage access, other than its author, has commented on it or reviewed it.',
      ),
    waiting: z
      .union([z.literal(false), waiting])
      .default(false)
      .describe('Reminds the author of an item that is waiting for their answer, and closes the item if none comes.'),
    only,
    exempt,
    messages,
    issues: override.describe(
      'Overrides the keys above for issues, except `every` and `limit`. With `false`, issues are never swept.',
    ),
    pulls: override.describe('Overrides the same keys for pull requests. With `false`, pull requests are never swept.'),
  })
  // Once parsed, `enabled` says whether the repository has scheduled sweeps at all, and `lifecycleFor` for which kind.
  .overwrite((section) => {
    const { enabled, issues, pulls } = section
    if (enabled || ![issues, pulls].some((own) => own && own.enabled)) return section
    const offUnlessSet = (own: typeof issues): typeof issues => own !== false && { enabled: false, ...own }
    return { ...section, enabled: true, issues: offUnlessSet(issues), pulls: offUnlessSet(pulls) }
  })
  .prefault({})
  .describe('Sweeps of idle issues and pull requests.')

type LifecycleSection = z.output<typeof lifecycleSection>
export type WaitingSettings = z.output<typeof waiting>

/** What holds for issues, or for pull requests. */
export interface LifecycleSettings extends Omit<LifecycleSection, 'issues' | 'pulls'> {
  readonly isLeftAlone: boolean
}

export const WAITING_DEFAULTS = waiting.parse({})

export function lifecycleFor(
  { lifecycle }: { readonly lifecycle: LifecycleSection },
  isPull: boolean,
): LifecycleSettings {
  const { issues, pulls, ...shared } = lifecycle
  const own = isPull ? pulls : issues
  if (!own) return { ...shared, isLeftAlone: own === false }
  return {
    ...shared,
    ...own,
    waiting: own.waiting
      ? { ...(shared.waiting || WAITING_DEFAULTS), ...own.waiting }
      : (own.waiting ?? shared.waiting),
    only: { ...shared.only, ...own.only },
    exempt: { ...shared.exempt, ...own.exempt },
    messages: { ...shared.messages, ...own.messages },
    isLeftAlone: false,
  }
}
