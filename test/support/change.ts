import { type ChangedFile, checkCompatibility, type FileContent, type Settings } from '../../src/policy/index.js'

type Files = Record<string, FileContent>

/** A change held in memory. `rounds` records what was asked for; `renames` maps a new path to its old one. */
export function changeOf(base: Files, head: Files, renames: Record<string, string> = {}) {
  const rounds: string[][] = []
  const files = Object.keys({ ...base, ...head })
    .filter((path) => base[path] !== head[path] && !Object.values(renames).includes(path))
    .map((path): ChangedFile => {
      if (renames[path]) return { path, status: 'renamed', previousPath: renames[path] }
      return { path, status: !(path in base) ? 'added' : path in head ? 'modified' : 'removed' }
    })
  const read = async (requests: readonly { side: 'base' | 'head'; path: string }[]) => {
    rounds.push(requests.map(({ side, path }) => `${side}:${path}`))
    return requests.map(({ side, path }) => ({ base, head })[side][path] ?? null)
  }
  return { files, read, rounds, list: async () => Object.keys(head) }
}

export function reportOn(base: Files, head: Files, settings?: Settings) {
  return checkCompatibility(changeOf(base, head), settings)
}

/** A kops channel with its recommendation on line 4 and its default on line 7. */
export function channelFile(recommended: string, initial: string, range = '>=1.20.0') {
  return `spec:
  kubernetesVersions:
    - range: "${range}"
      recommendedVersion: ${recommended}
  kopsVersions:
    - range: ">=1.20.0"
      kubernetesVersion: ${initial}
`
}

/** A go.mod that requires these k8s.io modules, from line 4 on. */
export function goModFile(modules: Record<string, string>, rest = '') {
  const lines = Object.entries(modules).map(([name, version]) => `\tk8s.io/${name} ${version}\n`)
  return `module example.org/widget\n\nrequire (\n${lines.join('')})\n${rest}`
}
