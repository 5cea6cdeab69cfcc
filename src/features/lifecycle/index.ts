import type { Feature } from '../../framework/feature.js'
import { close } from './close-command.js'
import { lifecycle } from './lifecycle-command.js'
import { reopen } from './reopen-command.js'
import { revival } from './revival.js'
import { sweepJob } from './sweep-job.js'

/** Closing and reopening, and the sweeps that age idle items. */
export default { commands: [close, reopen, lifecycle], handlers: [revival], jobs: [sweepJob] } satisfies Feature
