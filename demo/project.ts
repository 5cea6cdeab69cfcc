// The made-up project that the demo's story happens in.
import type { RepositorySeed } from '../sandbox/repository.js'

export const PROJECT = 'acme/ship'
export const LIBRARY_PATH = 'ship/__init__.py'

/** A Python library that exports one function. */
export function library(parameters: string): string {
  return `def hoist(${parameters}):\n    sail.up = True\n`
}

const CONFIG = `compatibility:
  jobs: [e2e-upgrade]
`

export const SEED: RepositorySeed = {
  roles: { maya: 'write', tom: 'triage' },
  labels: ['area/storage', 'area/network', 'sig/node'],
  milestones: ['v1.13', 'v1.14'],
  files: {
    '.github/plimsoll.yml': CONFIG,
    'pyproject.toml': '[project]\nname = "ship"\n',
    [LIBRARY_PATH]: library('sail, slowly=False'),
  },
}

/** The commit that turns on review and merging. */
export const MERGING = {
  '.github/plimsoll.yml': `${CONFIG}review: { enabled: true }\nmerge: { enabled: true, method: squash }\n`,
  '.github/CODEOWNERS': '/ship/ @maya\n',
}
