import type { SemVer } from 'semver'
import { code } from '../../core/text.js'
import { FormatError } from '../formats/format-error.js'
import { parseRange, parseTolerantVersion } from '../formats/go-range.js'
import { itemsAt, parseYaml, scalarAt, type YamlNode } from '../formats/yaml.js'
import type { Change, RuleFinding } from '../rule.js'

export const title = "A release channel's recommendations disagree"
export const page = 'versions'

/** Each default is tried against each range, so both are bounded. Real channels have a few dozen entries. */
const MAX_ENTRIES = 300
const MAX_RANGE_LENGTH = 200

interface VersionAt {
  readonly version: SemVer
  readonly line: number
}

/** A default from `kopsVersions`, and what `kubernetesVersions` recommends to a cluster created with it. */
interface Recommendation {
  readonly initial: VersionAt
  readonly recommended: VersionAt | undefined
}

/** A kops channel whose default for new clusters newly differs from what it recommends for them. */
export async function check(change: Change): Promise<RuleFinding[]> {
  const present = change.files.filter(({ status }) => status !== 'removed')
  return (await change.versions(present, parseChannel)).flatMap(({ path, base = [], head = [] }) => {
    const inherited = new Set(base.map(nameOf))
    const oldDefaults = new Set(base.map(({ initial }) => initial.version.version))
    return head.flatMap((pair): RuleFinding[] => {
      const { initial, recommended } = pair
      if (!recommended || !disagree(initial.version, recommended.version) || inherited.has(nameOf(pair))) return []
      const [from, to] = [code(initial.version.version), code(recommended.version.version)]
      return [
        {
          key: [path, nameOf(pair)],
          severity: 'breaking',
          path,
          // Point at the side that was edited, which is the one that a diff shows.
          line: oldDefaults.has(initial.version.version) ? recommended.line : initial.line,
          message:
            `The channel recommends Kubernetes ${to} on line ${recommended.line}, but its default for kops is ${from} on line ${initial.line}. ` +
            'Released kops reads this file live, so its users get conflicting versions when they create, update and upgrade clusters.',
          advice: `Give \`recommendedVersion\` on line ${recommended.line} and \`kubernetesVersion\` on line ${initial.line} the same version.`,
        },
      ]
    })
  })
}

/** A default of a later minor is how a coming release is staged. */
function disagree(initial: SemVer, recommended: SemVer): boolean {
  const isStaged = (initial.major - recommended.major || initial.minor - recommended.minor) > 0
  return !isStaged && initial.compare(recommended) !== 0
}

function nameOf({ initial, recommended }: Recommendation): string {
  return `${initial.version.version} ${recommended?.version.version}`
}

function parseChannel(text: string): Recommendation[] {
  if (!text.includes('kopsVersions')) return []
  const [root] = parseYaml(text)
  const recommendations = entries(root, 'kubernetesVersions').map((entry) => {
    const range = scalarAt(entry, 'range')
    if (range && range.text.length > MAX_RANGE_LENGTH) {
      throw new FormatError(`a range is over the limit of ${MAX_RANGE_LENGTH} characters`, range.line)
    }
    return {
      matches: range?.text ? parseRange(range.text) : () => true,
      versionAt: versionAt(entry, 'recommendedVersion'),
    }
  })
  return entries(root, 'kopsVersions').flatMap((entry) => {
    const initial = versionAt(entry, 'kubernetesVersion')
    if (!initial) return []
    // As in kops, the first range that matches wins, and one that is not valid is passed over.
    return [{ initial, recommended: recommendations.find(({ matches }) => matches?.(initial.version))?.versionAt }]
  })
}

function entries(root: YamlNode | undefined, list: string): readonly YamlNode[] {
  const items = itemsAt(root, 'spec', list)
  const excess = items[MAX_ENTRIES]
  if (excess) throw new FormatError(`${list} is over the limit of ${MAX_ENTRIES} entries`, excess.line)
  return items
}

function versionAt(entry: YamlNode, key: string): VersionAt | undefined {
  const scalar = scalarAt(entry, key)
  const version = scalar && parseTolerantVersion(scalar.text)
  return version && { version, line: scalar.line }
}
