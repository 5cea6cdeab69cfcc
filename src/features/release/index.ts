import type { Feature } from '../../framework/feature.js'
import { draftAfterMerge } from './draft-handler.js'
import { draftJob } from './draft-job.js'
import { mergeMilestone } from './merge-milestone.js'

/** A branch's milestone for what merges into it, the next version and its draft, and the rollover to the next milestone. */
export default { handlers: [mergeMilestone, draftAfterMerge], jobs: [draftJob] } satisfies Feature
