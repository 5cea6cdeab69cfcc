import type { Feature } from '../../framework/feature.js'
import { assign } from './assign.js'
import { cc } from './cc.js'
import { goodFirstIssue, help } from './help-wanted.js'
import { kind } from './kind.js'
import { label } from './label.js'
import { milestone } from './milestone.js'
import { plimsoll } from './plimsoll.js'
import { prefixCommand } from './prefix.js'
import { priority } from './priority.js'
import { retitle } from './retitle.js'
import { triage } from './triage.js'

/** The commands that label, assign, retitle and schedule an item. */
export default {
  commands: [
    plimsoll,
    priority,
    milestone,
    kind,
    prefixCommand('area', 'storage'),
    prefixCommand('sig', 'node'),
    triage,
    label,
    help,
    goodFirstIssue,
    assign,
    cc,
    retitle,
  ],
  commandsFor: ({ labels }) => labels.prefixes.map((prefix) => prefixCommand(prefix)),
} satisfies Feature
