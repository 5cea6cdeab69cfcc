import type { Feature } from '../../framework/feature.js'
import { waitingForChecks } from './checks-finished.js'
import { merge } from './handler.js'
import { mergeJob } from './job.js'

/** Merges what is approved and green. */
export default { handlers: [merge], jobs: [mergeJob], checksFinished: waitingForChecks } satisfies Feature
