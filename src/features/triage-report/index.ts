import type { Feature } from '../../framework/feature.js'
import { dashboardJob } from './dashboard.js'

/** Reports what waits for the team, and whether it is keeping up. */
export default { jobs: [dashboardJob] } satisfies Feature
