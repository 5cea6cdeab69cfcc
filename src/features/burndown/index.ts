import type { Feature } from '../../framework/feature.js'
import { burndown } from './command.js'
import { burndownReport } from './handler.js'

/** Reports what is in the way of a milestone. */
export default { commands: [burndown], handlers: [burndownReport] } satisfies Feature
