import type { Feature } from '../../framework/feature.js'
import { releasedJob } from './job.js'

/** Tells pull requests, and the issues that they closed, which release has them. */
export default { jobs: [releasedJob] } satisfies Feature
