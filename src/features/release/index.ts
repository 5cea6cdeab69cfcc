import type { Feature } from '../../framework/feature.js'
import { mergeMilestone } from './merge-milestone.js'

/** Milestones: a branch's for what merges into it, and the rollover to the next. */
export default { handlers: [mergeMilestone] } satisfies Feature
