import { labelFamily } from '../../framework/commands/label-family.js'

export const kind = labelFamily({
  name: 'kind',
  summary: "Adds or removes `kind/*` labels: the repository's own, or standard ones such as `bug` and `feature`.",
  examples: ['/kind bug regression', '/remove-kind feature'],
  audience: ['anyone'],
})
