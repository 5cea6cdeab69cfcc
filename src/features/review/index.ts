import type { Feature } from '../../framework/feature.js'
import { approve, lgtm } from './commands.js'
import { review } from './handler.js'
import { requestReviewers } from './request.js'

/** Review by the owners of the changed files, with the Approve button or by comment. */
export default { commands: [lgtm, approve], handlers: [review, requestReviewers] } satisfies Feature
