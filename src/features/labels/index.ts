import type { Feature } from '../../framework/feature.js'
import { automaticLabels } from './automatic.js'
import { labelsFromForms } from './forms.js'
import { requiredLabels } from './required.js'

/** Labels that follow from paths, titles, size, forms, and labels that are missing. */
export default { handlers: [automaticLabels, labelsFromForms, requiredLabels] } satisfies Feature
