import type { Feature } from '../../framework/feature.js'
import { burndown, burndownReport } from './command.js'

/** Reports what is in the way of a milestone. */
export default { commands: [burndown], handlers: [burndownReport] } satisfies Feature
