import type { Feature } from '../../framework/feature.js'
import { skew } from './command.js'
import { kubectlHint } from './kubectl-hint.js'

/** Says whether versions of components are supported together. */
export default { commands: [skew], handlers: [kubectlHint] } satisfies Feature
