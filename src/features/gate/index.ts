import type { Feature } from '../../framework/feature.js'
import { gate, stackAbove } from './handler.js'
import { hold } from './hold-command.js'
import { gateInQueue } from './merge-group.js'

/** The one check that says whether a pull request may merge, and holds. */
export default { commands: [hold], handlers: [gate, stackAbove], mergeGroup: gateInQueue } satisfies Feature
