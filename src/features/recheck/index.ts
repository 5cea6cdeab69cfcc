import type { Feature } from '../../framework/feature.js'
import { recheckJob } from './job.js'
import { leftHead } from './left-head.js'

/** Runs a check again when it is missing, or its inputs have changed. */
export default { handlers: [leftHead], jobs: [recheckJob] } satisfies Feature
