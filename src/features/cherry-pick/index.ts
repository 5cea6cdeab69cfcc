import type { Feature } from '../../framework/feature.js'
import { cherryPick } from './command.js'
import { cherryPicks } from './handler.js'
import { cherryPickLabel } from './label-handler.js'

/** Backports a merged pull request to other branches. */
export default { commands: [cherryPick], handlers: [cherryPicks, cherryPickLabel] } satisfies Feature
