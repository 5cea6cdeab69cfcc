import type { Feature } from '../../framework/feature.js'
import { approve } from './approve-command.js'
import { review } from './handler.js'
import { lgtm } from './lgtm-command.js'

/** Review by comment, with OWNERS files. */
export default { commands: [lgtm, approve], handlers: [review] } satisfies Feature
