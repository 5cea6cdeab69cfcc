import type { Feature } from '../../framework/feature.js'
import { automaticLabels } from './automatic.js'
import { requiredLabels } from './required.js'

/** Labels that follow from paths, titles, size, and labels that are missing. */
export default { handlers: [automaticLabels, requiredLabels] } satisfies Feature
