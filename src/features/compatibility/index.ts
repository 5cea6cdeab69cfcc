import type { Feature } from '../../framework/feature.js'
import { skewAccept } from './accept-command.js'
import { configCheck } from './config-check.js'
import { compatibility } from './handler.js'
import { compatibilityInQueue } from './merge-group.js'
import { noteFollowUp } from './note-follow-up.js'

/** Warns of what a pull request would break, and checks a change to the config. */
export default {
  commands: [skewAccept],
  handlers: [configCheck, compatibility, noteFollowUp],
  mergeGroup: compatibilityInQueue,
} satisfies Feature
