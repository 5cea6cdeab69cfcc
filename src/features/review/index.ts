import type { Feature } from '../../framework/feature.js'
import { approve, lgtm } from './commands.js'
import { review } from './handler.js'

/** Review by comment, with OWNERS files. */
export default { commands: [lgtm, approve], handlers: [review] } satisfies Feature
