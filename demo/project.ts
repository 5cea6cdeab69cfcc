// The made-up project that the demo's story happens in.
import type { RepositorySeed } from '../sandbox/repository.js'

export const PROJECT = 'acme/ship'
export const CHANNEL_PATH = 'channels/stable'

/** A kops release channel, which names a Kubernetes version in two places. */
export function channel({ recommended, initial }: { recommended: string; initial: string }): string {
  return `spec:
  kubernetesVersions:
  - range: ">=1.30.0"
    recommendedVersion: ${recommended}
  kopsVersions:
  - range: ">=1.30.0"
    kubernetesVersion: ${initial}
`
}

const CONFIG = `compatibility:
  jobs: [e2e-upgrade]
`

export const SEED: RepositorySeed = {
  roles: { maya: 'write', tom: 'triage' },
  labels: ['area/storage', 'area/network', 'sig/node'],
  milestones: ['v1.13', 'v1.14'],
  files: { '.github/plimsoll.yml': CONFIG, [CHANNEL_PATH]: channel({ recommended: '1.30.2', initial: '1.30.2' }) },
}

/** The commit that turns on review and merging. */
export const MERGING = {
  '.github/plimsoll.yml': `${CONFIG}review: { enabled: true }\nmerge: { enabled: true, method: squash }\n`,
  '.github/CODEOWNERS': '/channels/ @maya\n',
}
