import type { Feature } from '../../framework/feature.js'
import { label } from './label.js'
import { milestone } from './milestone.js'
import { assign, cc } from './people.js'
import { plimsoll } from './plimsoll.js'
import { retitle } from './retitle.js'
import { goodFirstIssue, help, kind, prefixCommand, priority, triage } from './standard-labels.js'

const area = prefixCommand('area', 'storage')
const sig = prefixCommand('sig', 'node')

/** The commands that label, assign, retitle and schedule an item. */
export default {
  commands: [plimsoll, priority, milestone, kind, area, sig, triage, label, help, goodFirstIssue, assign, cc, retitle],
  commandsFor: ({ labels }) => labels.prefixes.map((prefix) => prefixCommand(prefix)),
} satisfies Feature
