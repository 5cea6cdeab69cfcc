import { code } from '../../../core/text.js'
import { KUBEADM, SERVED_APIS, type ServedApi } from '../../data/served-apis.js'
import type { Severity } from '../../report.js'
import type { ClusterMinors } from '../../settings.js'
import { release } from '../../wording.js'

/** The clusters that one file is for. */
export interface Supported extends ClusterMinors {
  /** `oldest` is the floor of the chart's `kubeVersion`, since the settings have none. */
  readonly isFromChart?: boolean
}

export interface ApiSupport {
  readonly severity: Severity
  /** Follows "This adopts the API, ". */
  readonly reason: string
  readonly advice: string
}

/** kubeadm's config is read by a program, where the rest are served by a cluster. */
const WORDS = {
  cluster: {
    serves: 'Kubernetes serves',
    stops: 'Kubernetes stops serving',
    served: 'served',
    failure: 'Installs and upgrades fail on clusters that do not serve it.',
    choose: 'Choose or guard it by `.Capabilities.APIVersions.Has` in a chart',
    last: 'No other version replaces it, so guard it by `.Capabilities.APIVersions.Has` or do without it',
  },
  kubeadm: {
    serves: 'kubeadm reads',
    stops: 'kubeadm stops reading',
    served: 'read',
    failure: 'The kubeadm of that release refuses the file.',
    choose: 'Keep a config for each version of kubeadm',
    last: 'Convert it with `kubeadm config migrate`',
  },
}

/** What is wrong with using an API on these clusters, if anything. */
export function supportOf(api: ServedApi, range: Supported): ApiSupport | undefined {
  const { oldest, newest } = range
  const unserved = [oldest, newest].find((minor) => minor !== undefined && !serves(api, minor))
  const words = api.apiVersion.startsWith(`${KUBEADM}/`) ? WORDS.kubeadm : WORDS.cluster
  // An alpha is no advice, since clusters do not serve one unless told to.
  const versions = SERVED_APIS.filter(({ kind, apiVersion }) => kind === api.kind && !apiVersion.includes('alpha'))
  const servesAll = (other: ServedApi): boolean =>
    [oldest, newest].every((end) => end === undefined || serves(other, end))

  if (unserved !== undefined) {
    const span =
      unserved < api.since
        ? `${words.serves} only from ${release(api.since)}`
        : `${words.stops} in ${release(api.gone)}`
    const source =
      range.isFromChart && unserved === oldest ? "the chart's `kubeVersion` admits" : 'the project supports'
    const alternative = versions.findLast(servesAll)
    return {
      severity: 'breaking',
      reason: `which ${span}, but ${source} ${release(unserved)}. ${words.failure}`,
      advice: alternative
        ? `Use ${code(alternative.apiVersion)} instead.`
        : `${words.choose}, or narrow the supported range and update it where the project documents it.`,
    }
  }

  if (api.gone === undefined) return undefined
  const replacement = versions.find(({ apiVersion }) => apiVersion === api.replacement)
  // Where the range is closed, a project that has no better choice yet is left in peace.
  if (newest !== undefined && !(replacement && servesAll(replacement))) return undefined
  const move = replacement
    ? `Move to ${code(replacement.apiVersion)}, ${words.served} from ${release(replacement.since)}`
    : words.last
  return {
    severity: 'notice',
    reason: `which ${words.stops} in ${release(api.gone)}. Users on that release or a later one cannot install it.`,
    advice:
      newest === undefined
        ? `${move}, or declare \`compatibility.kubernetes.newest\` if they are not supported.`
        : `${move}.`,
  }
}

function serves({ since, gone = Infinity }: ServedApi, minor: number): boolean {
  return since <= minor && minor < gone
}
