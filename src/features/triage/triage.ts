import { labelFamily } from '../../framework/commands/label-family.js'

export const triage = labelFamily({
  name: 'triage',
  summary:
    "Adds or removes `triage/*` labels: the repository's own, or `accepted`, `duplicate`, `needs-information`, `not-reproducible` or `unresolved`.",
  examples: ['/triage accepted', '/remove-triage needs-information'],
  audience: ['triage'],
})
