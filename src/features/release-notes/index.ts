import type { Feature } from '../../framework/feature.js'
import { noteLabels } from './labels.js'
import { releaseNoteNone } from './none-command.js'

/** Release notes in pull requests' descriptions, and the changelog made of them. */
export default { commands: [releaseNoteNone], handlers: [noteLabels] } satisfies Feature
